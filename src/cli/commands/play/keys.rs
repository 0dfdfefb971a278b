//! Playing by single keys, on the whole screen.

use super::game::{Action, Game};
use crate::cli::terminal::{self, DIM};
use crate::error::Result;
use crate::picture::CELL;
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal::{
    Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{cursor, execute, queue};
use std::io::{self, Write};

const HELP: &str = "arrows or a number: move · h: hint · u: undo · r: restart · q: quit";

/// Puts the terminal back as it was, however the game ends.
struct Screen;

impl Screen {
    fn enter() -> io::Result<Screen> {
        crossterm::terminal::enable_raw_mode()?;
        let screen = Screen;
        execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, cursor::Hide)?;
        Ok(screen)
    }

    fn show(&self, lines: &[String]) -> io::Result<()> {
        for (row, line) in (0..).zip(lines) {
            queue!(io::stdout(), cursor::MoveTo(0, row), Clear(ClearType::UntilNewLine))?;
            write!(anstream::stdout(), " {line}")?;
        }
        execute!(io::stdout(), Clear(ClearType::FromCursorDown))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), cursor::Show, EnableLineWrap, LeaveAlternateScreen);
        let _ = crossterm::terminal::disable_raw_mode();
    }
}

/// The lines of the screen. A board that is too tall shows the part where the moves are.
fn compose(game: &mut Game, status: &[String], typed: &str) -> Vec<String> {
    let size = crossterm::terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0);
    let (width, height) = size.map_or((80, 24), |(columns, rows)| (usize::from(columns), usize::from(rows)));
    let (mut picture, mut menu) = (game.picture(super::has_colour()), game.menu(width - 1));
    let room = height.saturating_sub(6 + status.len());
    let menu_room = room.saturating_sub(picture.len()).max(room / 4).max(2);
    if menu.len() > menu_room {
        menu.truncate(menu_room - 1);
        menu.push(format!("{DIM}… and more; make the window larger, or use --lines{DIM:#}"));
    }
    let picture_room = room.saturating_sub(menu.len());
    if let Some(mosaic) = super::has_colour().then(|| game.mosaic(width - 1, picture_room.saturating_sub(1))).flatten()
    {
        picture = [mosaic, vec![picture.join("   ")]].concat();
    }
    if picture.len() > picture_room {
        let rows = game.scene.grid.as_ref().map_or(1, |grid| grid.shape.height) as f64;
        let action =
            game.controls().0.iter().find_map(|gesture| gesture.grabs.first()).map_or(0.0, |grab| grab.centre().y);
        let middle = (action / CELL / rows * picture.len() as f64) as usize;
        picture.drain(..middle.saturating_sub(picture_room / 2).min(picture.len() - picture_room));
        picture.truncate(picture_room);
    }
    let prompt = if typed.is_empty() { game.message.clone() } else { format!("Move {typed}_  {DIM}(Enter){DIM:#}") };
    let (head, gap) = (vec![game.heading(), String::new()], vec![String::new()]);
    [head, picture, gap, status.to_vec(), menu, vec![prompt, format!("{DIM}{HELP}{DIM:#}")]].concat()
}

pub(super) fn play(game: &mut Game) -> Result<()> {
    terminal::clear_progress();
    let (screen, mut typed) = (Screen::enter()?, String::new());
    let thinking = [format!("{DIM}Thinking…{DIM:#}")];
    loop {
        if game.looks_ahead() {
            screen.show(&compose(game, &thinking, &typed))?;
        }
        let status = game.status()?;
        screen.show(&compose(game, &status, &typed))?;
        let Event::Key(key) = event::read()? else { continue };
        if key.kind == KeyEventKind::Release {
            continue;
        }
        let number = std::mem::take(&mut typed);
        let action = match key.code {
            KeyCode::Char('c' | 'd') if key.modifiers.contains(KeyModifiers::CONTROL) => return Ok(()),
            KeyCode::Char('q') => return Ok(()),
            KeyCode::Up => Action::Arrow(0),
            KeyCode::Down => Action::Arrow(1),
            KeyCode::Left => Action::Arrow(2),
            KeyCode::Right => Action::Arrow(3),
            KeyCode::Char(digit @ '0'..='9') => {
                typed = format!("{number}{digit}");
                // A number that starts a longer one waits for Enter.
                if game.numbers.iter().any(|other| other.len() > typed.len() && other.starts_with(&typed)) {
                    continue;
                }
                game.read(&std::mem::take(&mut typed))
            }
            KeyCode::Enter if !number.is_empty() => game.read(&number),
            KeyCode::Enter | KeyCode::Char(' ') if let Some(choice) = game.hinted => Action::Move(choice),
            KeyCode::Backspace if !number.is_empty() => continue,
            KeyCode::Char('u' | 'z') | KeyCode::Backspace => Action::Undo,
            KeyCode::Char('r') => Action::Restart,
            KeyCode::Char('h' | '?') => {
                screen.show(&compose(game, &thinking, ""))?;
                game.act(Action::Hint)?;
                if game.hinted.is_some() {
                    game.message += &format!("  {DIM}(Enter plays it){DIM:#}");
                }
                continue;
            }
            KeyCode::Esc => {
                game.narrowed.clear();
                game.message.clear();
                continue;
            }
            _ => continue,
        };
        game.act(action)?;
    }
}
