//! `unmaze draw`

mod book;

use crate::cli::args::{LimitArgs, PuzzleArgs};
use crate::cli::destination::{Destination, number_between};
use crate::cli::job::{Outcome, stopped_by};
use crate::cli::{Exit, interrupt, load, terminal};
use book::{BookArgs, Job};
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};
use unmaze_core::text::unproved_length;
use unmaze_core::{Error, Extent, MapOptions, Move, Puzzle, Result, Status, Want, gracefully};
use unmaze_limits::{Scope, time_left};
use unmaze_render::diagrams::{census, move_map, route};

const EXAMPLES: &str = "\
Examples:
  unmaze draw klotski -o klotski.png
  unmaze draw doomsday --moves \"+7 /2\" -o walk.svg
  unmaze draw cast-disk --storyboard -o steps.png
  unmaze draw rush-hour --animate -o solution.svg
  unmaze draw peg-solitaire --animate --any -o pegs.svg
  unmaze draw cast-disk --map -o map.svg
  unmaze draw pancakes --census -o layers.svg
  unmaze draw cast-disk -o cast-disk.html      a page to play offline
  unmaze draw klotski -o solution.gif
  unmaze draw tilt levels.txt -o book.pdf      a book, with answers at the back";

/// A search that has a route leaves a quarter of `--time` for its picture, up to this much.
const MAX_DRAWING_TIME: Duration = Duration::from_secs(3);
const DEFAULT_SPEED: f64 = 1.5;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group(clap::ArgGroup::new("subject").args(["storyboard", "animate", "map", "census"])))]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    destination: Destination,
    /// Draw the state after these moves, written as for `verify`
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["map", "census"])]
    moves: Option<String>,
    /// Draw each state of a shortest solution, or of --moves
    #[arg(long, visible_alias = "solution")]
    storyboard: bool,
    /// Play a shortest solution, or --moves, as an animated SVG
    #[arg(long)]
    animate: bool,
    /// Draw the first route that is found, without proving it shortest
    #[arg(long, conflicts_with_all = ["moves", "store"])]
    any: bool,
    /// Draw only every Nth state of the route
    #[arg(long, value_name = "N")]
    every: Option<NonZeroUsize>,
    /// The moves a second of an animation [default: 1.5]
    #[arg(long, value_name = "N",  value_parser = |text: &str| number_between(text, 0.05, 100.0))]
    speed: Option<f64>,
    /// Draw the move map and its route, as `map` does
    #[arg(long)]
    map: bool,
    /// The variable down the side of the map
    #[arg(long, value_name = "VARIABLE", requires = "map")]
    rows: Option<String>,
    /// The variable along the top of the map
    #[arg(long, value_name = "VARIABLE", requires = "map")]
    columns: Option<String>,
    /// Draw the number of states at each distance, as `explore` counts them
    #[arg(long)]
    census: bool,
    /// Give the census a logarithmic scale
    #[arg(long, requires = "census")]
    log: bool,
    /// Show the level as it was read
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    book: BookArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let format = args.destination.extension(&["svg", "png", "gif", "pdf", "html"])?;
    args.book.check_for(format)?;
    if let Some(format @ ("pdf" | "html")) = format {
        return args.book(format);
    }
    let (_limits, moves_in_time) = (args.limits.enforce(), args.animate || args.is_gif());
    let shows_route = args.storyboard || moves_in_time;
    if args.is_gif() && (args.storyboard || args.map || args.census) {
        return Err(Error::input("a GIF animates a route").hint("write an .svg or a .png file for a still picture"));
    } else if !shows_route && (args.any || args.every.is_some()) {
        return Err(Error::input("`--any` and `--every` are for a route")
            .hint("add `--storyboard` or `--animate`, or write a .gif file"));
    } else if !moves_in_time && args.speed.is_some() {
        return Err(Error::input("`--speed` is for an animation").hint("add `--animate`, or write a .gif file"));
    }
    if format == Some("png") && args.animate {
        return Err(Error::input("a PNG cannot move").hint("write an .svg or a .gif file, or use `--storyboard`"));
    }
    let puzzle = load::one_puzzle(&args.puzzle, &args.limits, args.verbose)?;
    if args.census || args.map {
        let (picture, extent) = if args.census { args.census(&puzzle)? } else { args.move_map(&puzzle)? };
        args.destination.write_picture(&picture)?;
        let Extent::Limit(limit) = extent else { return Ok(Exit::Answered) };
        terminal::note(&format!("the picture is not complete: {}", stopped_by(limit)));
        return Ok(Exit::Limit);
    }

    let route = match &args.moves {
        Some(moves) => given_route(&puzzle, moves)?,
        None if shows_route => return args.solution(&puzzle),
        None => Vec::new(),
    };
    if shows_route {
        args.write_route(&puzzle, &route, None)?;
    } else {
        args.destination.write_picture(&crate::draw(route.last().map_or(&puzzle.start(), |last| &last.to))?)?;
    }
    Ok(Exit::Answered)
}

impl Args {
    fn book(&self, format: &str) -> Result<Exit> {
        let is_for_route = self.any || self.every.is_some() || self.speed.is_some();
        if is_for_route || self.storyboard || self.animate || self.map || self.census || self.moves.is_some() {
            let what = if format == "pdf" {
                "a .pdf file is a book of puzzles"
            } else {
                "an .html file is the puzzle itself, to play from its start"
            };
            return Err(Error::input(what).hint("write an .svg or a .png file for a picture"));
        }
        let Args { book, puzzle, limits, destination, verbose, .. } = self;
        let job = Job { book, puzzle, limits, destination, verbose: *verbose };
        if format == "pdf" { job.pdf() } else { job.page() }
    }

    fn is_gif(&self) -> bool {
        self.destination.extension(&["gif"]).is_ok_and(|found| found.is_some())
    }

    fn census(&self, puzzle: &Puzzle) -> Result<(String, Extent)> {
        let census = puzzle.explore(&self.limits.observed())?;
        Ok((gracefully(|| Ok(census::svg(puzzle, &census, self.log)))?, census.extent))
    }

    fn move_map(&self, puzzle: &Puzzle) -> Result<(String, Extent)> {
        let (rows, columns, limits) = (self.rows.clone(), self.columns.clone(), self.limits.observed());
        let map = puzzle.map(&MapOptions { rows, columns, limits, ..Default::default() })?;
        map.caveat().iter().for_each(|caveat| terminal::note(caveat));
        Ok((gracefully(|| Ok(move_map::svg(puzzle, &map)))?, map.extent))
    }

    /// Draws a shortest solution, or else the best route that was found, or says why there is none.
    fn solution(&self, puzzle: &Puzzle) -> Result<Exit> {
        let (began, time) = (Instant::now(), time_left());
        let proof_time = time.map_or(Duration::MAX, |time| time - MAX_DRAWING_TIME.min(time / 4));
        let (start, limits) = (puzzle.start(), self.limits.observed());
        let answer =
            if self.any { start.solve(Want::Any, &limits)? } else { start.solve_promptly(proof_time, &limits)? };
        let Some(route) = &answer.route else {
            let (reason, exit) = match answer.status {
                Status::Limit(limit) => (stopped_by(limit), Exit::Limit),
                _ => ("no route reaches a goal".to_owned(), Exit::Failed),
            };
            terminal::note(&format!("there is no solution to draw: {reason}"));
            return Ok(exit);
        };
        // The first Ctrl-C only ends the search. A second one ends the process.
        let _after_ctrl_c = interrupt::is_set().then(|| {
            Scope::of_process(time.map(|time| time.saturating_sub(began.elapsed())), self.limits.memory, None).enter()
        });
        let lower_bound = (answer.status != Status::Solved).then(|| answer.lower_bound());
        let moves: Vec<Move> = gracefully(|| start.follow(&route.moves).collect())?;
        self.write_route(puzzle, &moves, lower_bound)?;
        if let (Status::Limit(limit), Some(lower_bound)) = (answer.status, lower_bound) {
            let length = unproved_length(route.length, lower_bound, puzzle.unit());
            terminal::note(&format!("{}: the route that is drawn takes {length}", stopped_by(limit)));
        }
        Ok(Outcome::of(answer.status).exit)
    }

    fn write_route(&self, puzzle: &Puzzle, moves: &[Move], lower_bound: Option<u64>) -> Result<()> {
        let moves_per_second = self.speed.unwrap_or(DEFAULT_SPEED);
        let style = match (self.is_gif(), self.animate) {
            (true, _) => route::Style::Film { moves_per_second },
            (_, true) => route::Style::Animation { moves_per_second },
            _ => route::Style::Storyboard,
        };
        let step = gracefully(|| self.every.map_or_else(|| route::default_step(puzzle, moves, style), Ok))?;
        if self.every.is_none() && step.get() > 1 {
            terminal::note(&format!("this draws one move in {step}; `--every 1` draws them all"));
        }
        if self.is_gif() {
            let bytes = gracefully(|| {
                route::gif(puzzle, moves, lower_bound, moves_per_second, step, self.destination.scale as f32)
            })?;
            return self.destination.write(|out| out.write_all(&bytes));
        }
        self.destination.write_picture(&gracefully(|| route::svg(puzzle, moves, lower_bound, style, step))?)
    }
}

/// The moves that a text names. Where moves share labels, they are those that end where `verify` does.
fn given_route(puzzle: &Puzzle, text: &str) -> Result<Vec<Move>> {
    puzzle.start().follow(&puzzle.verify_from("--moves", text)?.legal()?.ids).collect()
}
