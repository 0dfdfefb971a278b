//! `unmaze analyze`

use crate::cli::args::{LimitArgs, OutputArgs, PuzzleArgs};
use crate::cli::job::{Job, Outcome, Task, stopped_by};
use crate::cli::terminal::{BAD, GOOD, UNSURE};
use crate::cli::{Exit, batch};
use std::io::Write;
use unmaze_core::text::{clean, clean_lines, counted, shortened};
use unmaze_core::{Analysis, Extent, Result};
use unmaze_render::formats::terminal::Table;

const EXAMPLES: &str = "\
Examples:
  unmaze analyze cast-disk
  unmaze analyze doomsday --max-moves 30
  unmaze analyze rush-hour boards.txt              a line for each level
  unmaze analyze theseus --hardest > harder.txt    a level that starts where it is hardest";

const MAX_VALUE_CHARS: usize = 40;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Print only the hardest start, as a level
    #[arg(long, conflicts_with = "json")]
    hardest: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    batch::run(args, &args.puzzle, &args.limits, args.output)
}

impl Task for Args {
    const FIELDS: &[&str] = &[
        "states",
        "radius",
        "unit",
        "goals",
        "length",
        "count",
        "moves",
        "traps",
        "first_loss",
        "first_loss_moves",
        "choices",
        "dead_ends",
        "reversible",
        "one_way",
        "returns",
        "unused",
        "unused_moves",
        "hardest",
        "hardest_state",
        "hardest_level",
        "walk",
        "pitfalls",
        "detours",
        "difficulty",
    ];

    fn run(&self, job: &Job, out: &mut dyn Write) -> Result<Outcome> {
        let report = job.puzzle.analyze(job.limits)?;
        job.explain(&report.notes);
        let mut outcome = Outcome::of(report.extent);
        if report.is_complete() && report.goals == Some(0) {
            outcome.exit = Exit::Failed;
        }
        if job.output.json {
            job.write_json(&report, out)?;
        } else if self.hardest {
            report.caveat().iter().for_each(|caveat| job.remark(caveat));
            match report.hardest.zip(report.hardest_level) {
                Some((length, level)) => {
                    writeln!(out, "; {}\n{}\n", counted(length, &report.unit), clean_lines(&level))?
                }
                None => job.remark("no solved state was reached, so there is no hardest start"),
            }
        } else {
            write_text(job, &report, out)?;
        }
        Ok(outcome)
    }
}

fn verdict(report: &Analysis) -> String {
    let radius = counted(report.radius, &report.unit);
    let verdict = match report.length.zip(report.count.as_ref()) {
        Some((length, count)) => {
            let ways = shortened(&counted(count, "ways"), MAX_VALUE_CHARS).into_owned();
            format!("{GOOD}{}{GOOD:#}, in {ways}", counted(length, &report.unit))
        }
        None if report.goals.is_none() => "no goal".to_owned(),
        None if report.is_complete() => format!("{BAD}unsolvable{BAD:#}"),
        None => format!("{UNSURE}no solution so far{UNSURE:#}"),
    };
    match report.extent {
        Extent::Complete => verdict,
        Extent::Partial => format!("{verdict}; measured to {radius}"),
        Extent::Limit(limit) => format!("{verdict}; {UNSURE}{}{UNSURE:#}, after {radius}", stopped_by(limit)),
    }
}

fn write_text(job: &Job, report: &Analysis, out: &mut dyn Write) -> Result<()> {
    write!(out, "{}: {}", job.heading(), verdict(report))?;
    let shows_level = report.length == Some(0) || report.is_complete() && report.goals == Some(0);
    if job.is_one_of_many {
        let mut parts = vec![counted(report.states, "states")];
        if let Some(hardest) = report.hardest {
            let counts = [(report.traps, "traps"), (report.choices, "choices"), (report.dead_ends, "dead ends")];
            parts.extend(counts.map(|(count, plural)| counted(count.unwrap_or(0), plural)));
            parts.push(format!("hardest start {hardest}"));
            parts.extend(report.walk.map(|walk| format!("random walk {walk:.0}")));
        }
        let level = if shows_level { job.inline_level() } else { String::new() };
        return Ok(writeln!(out, "; {}{level}", parts.join(", "))?);
    }
    writeln!(out, "\n")?;
    let mut table = Table::new(["", "", ""]);
    for figure in report.figures() {
        table.push([figure.name, &shortened(&figure.value, MAX_VALUE_CHARS), &figure.meaning]);
    }
    table.write(out)?;
    if let Some(caveat) = report.caveat() {
        writeln!(out, "\n{caveat}")?;
    }
    if shows_level {
        job.write_level(out)?;
    }
    if let Some(level) = report.hardest_level.as_ref().filter(|_| report.hardest > report.length) {
        writeln!(out, "\nThe hardest start, as a level:\n")?;
        level.lines().try_for_each(|line| writeln!(out, "{}", clean(line)))?;
    }
    Ok(())
}
