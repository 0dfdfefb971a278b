//! `unmaze generate`

use crate::cli::args::{LimitArgs, PuzzleArgs};
use crate::cli::job::stopped_by;
use crate::cli::{Exit, interrupt, load, progress, terminal, units};
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};
use std::time::Instant;
use unmaze_core::text::{clean, clean_lines, counted, shortened, thousands};
use unmaze_core::{Error, Extent, GenerateOptions, Generated, Limits, Objective, Observer, Progress, Result, json};

const EXAMPLES: &str = "\
Examples:
  unmaze generate cast-disk --vary disk_a --vary disk_b --where 'count == 1' --maximize length
  unmaze generate rook-jumping --vary board=1..4 --where 'length >= 17 and count == 1' --keep 3 > levels.txt
  unmaze generate tilt --vary board --pin a1 --count walls=20 --where 'traps == 0' --maximize length
  unmaze generate beeline --vary comb --where 'count == 1' --difficulty 15..50 --keep 12 > book.txt

An expression sees the model's params, and these figures of `unmaze analyze`: solvable, length, count, states, radius,
goals, traps, first_loss, choices, dead_ends, reversible, one_way, returns, unused, hardest, walk, pitfalls, detours and
difficulty.

--max-moves and --max-states [default: 200k] limit each candidate; --time and --tries limit the whole search.";

/// A random seed is below this, so that it is short enough to type.
const SEEDS: u64 = 1_000_000;
const MAX_ERROR_LENGTH: usize = 200;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// A param to search, with its values (1..9, or 2,3,5) or the symbols of its grid (".#", or pieces)
    #[arg(long, required = true, value_name = "NAME[=RANGE]")]
    vary: Vec<String>,
    /// Keep some cells as they are (a1,c2..d4 or border), or a part of a table (disk_a[0])
    #[arg(long, value_name = "[NAME:]PART")]
    pin: Vec<String>,
    /// Fix how many of a symbol there are, as in "#=8" or walls=10..20
    #[arg(long, value_name = "[NAME:]SYMBOL=N", allow_hyphen_values = true)]
    count: Vec<String>,
    /// A condition that every find meets
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    conditions: Vec<String>,
    /// Prefer the finds for which this is greatest
    #[arg(long, visible_alias = "maximise", value_name = "EXPR", allow_hyphen_values = true)]
    maximize: Option<String>,
    /// Prefer the finds for which this is least
    #[arg(long, alias = "minimise", value_name = "EXPR", allow_hyphen_values = true, conflicts_with = "maximize")]
    minimize: Option<String>,
    /// Print this many finds
    #[arg(long, value_name = "K", default_value = "1", value_parser = positive)]
    keep: u64,
    /// Keep only finds whose solutions differ; mirror images and relabellings count as the same
    #[arg(long)]
    varied: bool,
    /// Spread the finds over this range of estimated difficulty, easiest first; implies --varied
    #[arg(long, value_name = "LOW..HIGH", value_parser = difficulties)]
    difficulty: Option<RangeInclusive<u64>>,
    /// Remove the walls, symbols and pieces that play no part in a find
    #[arg(long)]
    tidy: bool,
    /// Keep the board symmetric, apart from its marks
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = ["mirror", "flip", "half-turn", "rotation"])]
    symmetric: Vec<String>,
    /// Make a local search repeatable [default: by chance]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print one JSON object for each find, a line each
    #[arg(long)]
    json: bool,
    /// Show the level as it was read, say how the candidates are run, and tell of each better find
    #[arg(short, long)]
    verbose: bool,
    /// Try at most this many candidates, as in 500k [default: some seconds' worth]
    #[arg(long, value_name = "N", value_parser = positive, help_heading = "Limits")]
    tries: Option<u64>,
    #[command(flatten)]
    limits: LimitArgs,
}

fn positive(text: &str) -> Result<u64, String> {
    units::count(text).and_then(|count| if count > 0 { Ok(count) } else { Err("expected 1 or more".to_owned()) })
}

fn difficulties(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let range = low.trim().parse().ok().zip(high.trim().parse().ok()).map(|(low, high)| low..=high);
    range
        .filter(|range| !range.is_empty())
        .ok_or_else(|| "expected a rising range of whole numbers, as in 20..60".to_owned())
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    if args.puzzle.after.is_some() {
        return Err(Error::input("`generate` makes its own starts, so it cannot take `--after`"));
    }
    let _limits = args.limits.enforce();
    let puzzle = load::one_puzzle(&args.puzzle, &args.limits, args.verbose)?;
    let (options, began) = (args.options(puzzle.unit()), Instant::now());
    let generated = puzzle.generate(&options)?;
    generated.notes.iter().filter(|_| args.verbose).chain(&generated.warnings).for_each(|note| terminal::note(note));
    let mut out = terminal::stdout();
    for (position, find) in generated.finds.iter().enumerate() {
        if args.json {
            writeln!(out, "{}", json::line(find))?;
        } else {
            let gap = if position > 0 { "\n" } else { "" };
            writeln!(out, "{gap}; {}\n{}", find.title(), clean_lines(&find.text))?;
        }
    }
    out.flush()?;
    terminal::say(&summary(&generated, options.seed, began));
    Ok(match generated.extent {
        _ if !generated.finds.is_empty() => Exit::Answered,
        Extent::Complete if generated.candidates.too_large == 0 => Exit::Failed,
        _ => Exit::Limit,
    })
}

impl Args {
    fn options(&self, unit: &str) -> GenerateOptions {
        interrupt::listen();
        let observer = GenerateObserver { unit: unit.to_owned(), verbose: self.verbose, last_best: Mutex::default() };
        let (maximize, minimize) = (self.maximize.clone(), self.minimize.clone());
        GenerateOptions {
            vary: self.vary.clone(),
            pins: self.pin.clone(),
            counts: self.count.clone(),
            conditions: self.conditions.clone(),
            objective: maximize.map(Objective::Maximize).or(minimize.map(Objective::Minimize)),
            keep: self.keep.try_into().unwrap_or(usize::MAX),
            seed: self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % SEEDS),
            tries: self.tries,
            varied: self.varied,
            difficulty: self.difficulty.clone(),
            tidy: self.tidy,
            symmetric: self.symmetric.clone(),
            limits: Limits { observer: Some(Arc::new(observer)), ..self.limits.limits() },
            ..GenerateOptions::default()
        }
    }
}

/// Shows the best find so far, and cancels the search on Ctrl-C.
struct GenerateObserver {
    unit: String,
    verbose: bool,
    /// The score and length of the best find at the last report.
    last_best: Mutex<(Option<i64>, Option<u64>)>,
}

impl Observer for GenerateObserver {
    fn progress(&self, progress: &Progress) {
        let Progress { done, total, best_score, best_length, elapsed, .. } = *progress;
        let best = match (best_score, best_length) {
            (_, None) => "no find yet".to_owned(),
            (Some(score), Some(length)) if score != length as i64 => {
                format!("best so far: score {score}, {}", counted(length, &self.unit))
            }
            (_, Some(length)) => format!("best so far: {}", counted(length, &self.unit)),
        };
        let last_best = std::mem::replace(&mut *self.last_best.lock().unwrap(), (best_score, best_length));
        if self.verbose && last_best != (best_score, best_length) {
            terminal::note(&format!("{best}, after {}", counted(done, "candidates")));
        }
        if elapsed >= progress::DELAY {
            let total = total.map_or(String::new(), |total| format!(" of {}", thousands(total)));
            progress::show(&format!("{best} · {}{total} candidates · {} s", thousands(done), elapsed.as_secs()));
        }
    }

    fn is_cancelled(&self) -> bool {
        interrupt::is_set()
    }
}

fn summary(generated: &Generated, seed: u64, began: Instant) -> String {
    let Generated { extent, candidates, finds, .. } = generated;
    let (tried, seconds) = (counted(candidates.tried, "candidates"), began.elapsed().as_secs_f64());
    let mut text = match *extent {
        Extent::Complete => format!("tried all {tried} in {seconds:.2} s: {}", counted(candidates.found, "finds")),
        Extent::Partial => format!("tried {tried} in {seconds:.2} s"),
        Extent::Limit(limit) => format!("{} after {tried} in {seconds:.2} s", stopped_by(limit)),
    };
    if generated.is_local_search {
        text += &format!(", by local search with --seed {seed}");
    }
    if finds.is_empty() && *extent != Extent::Complete {
        text += ": no find; give it more --time or --tries, or ask for less";
    } else if *extent == Extent::Complete && candidates.found > finds.len() as u64 {
        text += &format!(", of which --keep shows {}", thousands(finds.len()));
    }
    let example = match &candidates.sample_error {
        Some(error) => format!(" (as in: {})", shortened(error, MAX_ERROR_LENGTH)),
        None => String::new(),
    };
    let skipped = [
        (candidates.ruled_out, "ruled out by their params".to_owned()),
        (candidates.unsolved, "without a solution".to_owned()),
        (candidates.too_large, "too large for --max-states".to_owned()),
        (candidates.invalid, format!("invalid{}", clean(&example))),
    ];
    let parts =
        skipped.iter().filter(|(count, _)| *count > 0).map(|(count, why)| format!("{} {why}", thousands(count)));
    match parts.collect::<Vec<_>>().join(", ") {
        skipped if skipped.is_empty() => text,
        skipped => format!("{text}\nskipped: {skipped}"),
    }
}
