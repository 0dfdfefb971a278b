//! `unmaze check`

use crate::cli::args::{LimitArgs, OutputArgs, PuzzleArgs};
use crate::cli::job::{Job, Outcome, Task};
use crate::cli::terminal::GOOD;
use crate::cli::{Exit, batch};
use crate::error::Result;
use crate::explore::Counting;
use crate::solve::Method;
use crate::text::counted;
use serde_json::json;
use std::io::Write;
use unmaze_search::Want;
use unmaze_search::internal::Clock;

const EXAMPLES: &str = "\
Examples:
  unmaze check mine.maze
  unmaze check mine.maze levels.txt

After names and types, it tries the rules on the states nearest the start: 10,000 unless --max-states says otherwise.
It looks for a counterexample to each `bound` and `invariant` among as many, near the start and near the goal.";

const TRIAL_STATES: u64 = 10_000;
/// The sample for bounds and invariants is kept whole, with its moves.
const MOST_SAMPLED: u64 = 1_000_000;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    batch::run(args, &args.puzzle, &args.limits, args.output)
}

impl Task for Args {
    const FIELDS: &[&str] = &["bits", "move_instances", "states"];

    fn run(&self, job: &Job, out: &mut dyn Write) -> Result<Outcome> {
        let (puzzle, model, mut options) = (job.puzzle, job.puzzle.model(), job.options.clone());
        let clock = Clock::start(&options.limits);
        let most = *options.limits.max_states.get_or_insert(TRIAL_STATES);
        // What lies beyond the first goal is no concern of a solution.
        let (states, notes) = if model.goal.is_some() {
            puzzle.solve_by(Method::Layers, Want::One, &options).map(|answer| (answer.states, answer.notes))?
        } else {
            job.remark("the model has no `goal`, so it can be explored but not solved");
            puzzle.explore_with(Counting::States, &options).map(|census| (census.states, census.notes))?
        };
        job.explain(&notes);
        if !model.symmetries.is_empty() {
            puzzle.explore_with(Counting::Classes, &clock.remaining(&options))?;
        }
        puzzle.check_claims(most.min(MOST_SAMPLED) as usize)?.iter().for_each(|tried| job.remark(tried));
        let (outcome, bits, moves) = (Outcome::answered("ok"), puzzle.program().bits(), model.move_count());
        if job.output.json {
            writeln!(out, "{}", job.json(outcome, json!({ "bits": bits, "move_instances": moves, "states": states })))?;
        } else {
            let (bits, moves, states) = (counted(bits, "bits"), counted(moves, "moves"), counted(states, "states"));
            writeln!(out, "{}: {GOOD}ok{GOOD:#}: {moves}, {bits} a state, no error in {states} tried", job.heading())?;
        }
        Ok(outcome)
    }
}
