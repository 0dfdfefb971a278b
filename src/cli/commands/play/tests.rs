//! Playing by keys, with no terminal. `tests/cli/play.rs` plays by lines.

use super::Args;
use super::game::{Action, Game};
use super::keys::{action, compose};
use crate::Rules;
use clap::{Args as _, FromArgMatches};
use crossterm::event::KeyCode::{self, Backspace, Char, Down, Enter, Esc, Left, Right, Up};
use crossterm::event::{KeyEvent, KeyEventKind, KeyModifiers};

const WINDOW: (usize, usize) = (80, 24);
const CORRIDOR: &str = "######/#.$ @#/######";

/// The screen after some keys, without its colours, unless they end the game.
fn screen(rules: Rules, size: (usize, usize), keys: &[impl Into<KeyEvent> + Copy]) -> Option<String> {
    let matches = Args::augment_args(clap::Command::new("play")).get_matches_from(["play", "puzzle"]);
    let (args, puzzle) = (Args::from_arg_matches(&matches).unwrap(), rules.check().unwrap());
    let (mut game, mut typed) = (Game::new(&puzzle, &args, false).unwrap(), String::new());
    for &key in keys {
        match action(&mut game, key.into(), &mut typed) {
            Some(Action::Quit) => return None,
            Some(action) => drop(game.act(action).unwrap()),
            None => {}
        }
    }
    let status = game.status().unwrap();
    Some(anstream::adapter::strip_str(&compose(&mut game, &status, &typed, size).join("\n")).to_string())
}

fn sokoban(board: &str) -> Rules {
    Rules::bundled("sokoban").unwrap().set("board", board)
}

#[track_caller]
fn shows(rules: Rules, keys: &[KeyCode], text: &str) {
    let screen = screen(rules, WINDOW, keys).unwrap();
    assert!(screen.contains(text), "{text:?} is not in:\n{screen}");
}

#[test]
fn the_screen_has_a_heading_a_board_a_menu_and_the_keys() {
    let lines = [
        "Sokoban: 1 move, last l\n",
        "████████████\n██• ■ ● · ██\n████████████\n",
        "1) r: walk right   2) L: push left\n",
        "arrows or a number: move · h: hint · u: undo · r: restart · q: quit",
    ];
    assert_eq!(screen(sokoban(CORRIDOR), WINDOW, &[Left]).unwrap(), lines.join("\n"));
}

#[test]
fn keys_move_hint_undo_restart_and_quit() {
    shows(sokoban(CORRIDOR), &[Left, Char('2')], "Solved!");
    shows(sokoban(CORRIDOR), &[Up], "No move goes up.");
    shows(sokoban(CORRIDOR), &[Enter, Char('h')], "Hint: l: walk left  (Enter plays it)");
    shows(sokoban(CORRIDOR), &[Char('h'), Enter, Enter], "1 move, last l");
    shows(sokoban(CORRIDOR), &[Left, Right, Char('u')], "1 move, last l");
    shows(sokoban(CORRIDOR), &[Left, Right, Char('r')], "0 moves");
    assert_eq!(screen(sokoban(CORRIDOR), WINDOW, &[Char('q')]), None);
    assert_eq!(screen(sokoban(CORRIDOR), WINDOW, &[KeyEvent::new(Char('c'), KeyModifiers::CONTROL)]), None);
    let release = KeyEvent::new_with_kind(Left, KeyModifiers::NONE, KeyEventKind::Release);
    assert!(screen(sokoban(CORRIDOR), WINDOW, &[release]).unwrap().contains("0 moves"));
}

#[test]
fn a_number_that_starts_a_longer_one_waits() {
    let dial = || Rules::parse("dial.maze", "var n = 0\nmove set(to: 1..12) \"to {to}\" { n = to }").unwrap();
    shows(dial(), &[Char('1')], "Move 1_");
    shows(dial(), &[Char('1'), Enter], "n = 1\n");
    shows(dial(), &[Char('1'), Char('2')], "n = 12\n");
    shows(dial(), &[Char('3'), Char('1'), Backspace, Char('2')], "2 moves, last to 2");
}

#[test]
fn an_arrow_narrows_the_menu_and_escape_widens_it() {
    let cars = || Rules::bundled("rush-hour").unwrap().set("board", "..BC/AABC/..../....");
    shows(cars(), &[Down], "Which one?");
    assert!(!screen(cars(), WINDOW, &[Down, Esc]).unwrap().contains("Which one?"));
}

#[test]
fn a_tall_board_shows_the_part_where_the_moves_are() {
    let shaft = format!("###/#.#/#$#/{}#@#/###", "# #/".repeat(40));
    let text = screen(sokoban(&shaft), (40, 16), &[Up]).unwrap();
    assert!(text.lines().count() <= 16 && text.contains('●') && !text.contains('■'), "{text}");
    assert!(screen(sokoban(&shaft), (1, 1), &[Up]).unwrap().starts_with("Sokoban: 1 move"));
}
