//! `unmaze explore`

use crate::cli::args::{CheckpointArgs, LimitArgs, OutputArgs, PuzzleArgs};
use crate::cli::cluster::ClusterArgs;
use crate::cli::job::{Job, Outcome, Task, stopped_by};
use crate::cli::terminal::{GOOD, UNSURE};
use crate::cli::{Exit, batch};
use crate::error::Result;
use crate::explore::{Census, Counting};
use crate::text::Table;
use crate::text::{clean, counted, shortened, thousands};
use serde_json::json;
use std::io::Write;
use std::path::Path;
use unmaze_search::{Extent, Layer};

const EXAMPLES: &str = "\
Examples:
  unmaze explore cast-disk
  unmaze explore hanoi --set discs=12
  unmaze explore doomsday --max-moves 40
  unmaze explore peg-solitaire --symmetry";

const BAR_WIDTH: u128 = 40;
/// With more layers than this, each row of the table sums several.
const MOST_ROWS: usize = 200;
const GROUPED_ROWS: usize = 50;
const MOST_FARTHEST: usize = 4;
const LONGEST_STATE: usize = 400;
/// The most empty layers that JSON spells out, where moves have costs.
const MOST_GAPS: u64 = 1 << 20;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Count symmetric states once
    #[arg(long)]
    symmetry: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    saving: CheckpointArgs,
    #[command(flatten)]
    cluster: ClusterArgs,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    args.cluster.check(&args.puzzle)?;
    batch::run(args, &args.puzzle, &args.limits, args.output)
}

impl Task for Args {
    const FIELDS: &[&str] = &["states", "radius", "unit", "layers", "distances", "farthest"];

    fn checkpoint(&self) -> Option<&Path> {
        self.saving.checkpoint.as_deref()
    }

    fn run(&self, job: &Job, out: &mut dyn Write) -> Result<Outcome> {
        let counting = if self.symmetry { Counting::Classes } else { Counting::States };
        let census = match self.cluster.join(job, &format!("explore {counting:?}"))? {
            Some(mut member) => job.puzzle.explore_across(&mut member.cluster, counting, &member.options)?,
            None => job.puzzle.explore_with(counting, job.options)?,
        };
        job.explain(&census.notes);
        let outcome = Outcome::of_extent(census.extent);
        if job.output.json {
            writeln!(out, "{}", job.json(outcome, fields(job, &census)))?;
        } else {
            self.write_text(job, &census, out)?;
        }
        Ok(outcome)
    }
}

fn fields(job: &Job, census: &Census) -> serde_json::Value {
    let is_sparse = census.radius > census.layers.len() as u64 + MOST_GAPS;
    let mut layers = Vec::new();
    for layer in &census.layers {
        if !is_sparse {
            layers.resize(layer.distance as usize, 0);
        }
        layers.push(layer.states);
    }
    json!({
        "states": census.states,
        "radius": census.radius,
        "unit": job.puzzle.unit(),
        "layers": layers,
        "distances": is_sparse.then(|| census.layers.iter().map(|layer| layer.distance).collect::<Vec<_>>()),
        "farthest": census.farthest,
    })
}

impl Args {
    fn write_text(&self, job: &Job, census: &Census, out: &mut dyn Write) -> Result<()> {
        let states = counted(census.states, "states") + if self.symmetry { " up to symmetry" } else { "" };
        let radius = counted(census.radius, job.puzzle.unit());
        let verdict = match census.extent {
            Extent::Complete => format!("{GOOD}{states}{GOOD:#}, the farthest {radius} from the start"),
            Extent::Partial => format!("{GOOD}{states}{GOOD:#} within {radius} of the start; there may be more beyond"),
            Extent::Limit(limit) => {
                format!("{UNSURE}{}{UNSURE:#}: {states} within {radius} of the start", stopped_by(limit))
            }
        };
        writeln!(out, "{}: {verdict}", job.heading())?;
        if job.is_one_of_many {
            return Ok(());
        }
        writeln!(out)?;
        chart(&census.layers, job.puzzle.unit()).write(out)?;
        let (shown, all) =
            (census.farthest.len().min(MOST_FARTHEST), census.layers.last().map_or(0, |last| last.states));
        if shown > 0 {
            let some = if shown as u64 == all { String::new() } else { format!(" ({shown} of {})", thousands(all)) };
            writeln!(out, "\nAt {radius}{some}:")?;
        }
        for state in &census.farthest[..shown] {
            writeln!(out, "  {}", clean(&shortened(state, LONGEST_STATE)))?;
        }
        Ok(())
    }
}

fn chart(layers: &[Layer], unit: &str) -> Table {
    let per_row = if layers.len() <= MOST_ROWS { 1 } else { layers.len().div_ceil(GROUPED_ROWS) };
    let sum = |group: &[Layer]| group.iter().map(|layer| layer.states).sum::<u64>();
    let most = layers.chunks(per_row).map(sum).max().unwrap_or(1);
    let mut table = Table::new([unit, "states", ""]);
    for group in layers.chunks(per_row) {
        let (first, last) = (group[0].distance, group[group.len() - 1].distance);
        let distances = if first == last { first.to_string() } else { format!("{first}..{last}") };
        table.push([distances, thousands(sum(group)), bar(sum(group), most)]);
    }
    table
}

/// A bar in eighths of a character. It never vanishes, since no layer is empty.
fn bar(states: u64, most: u64) -> String {
    let eighths = (u128::from(states) * BAR_WIDTH * 8).div_ceil(most.max(1).into()) as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
