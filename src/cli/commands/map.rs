//! `unmaze map`

use crate::cli::args::{LimitArgs, OutputArgs, PuzzleArgs};
use crate::cli::job::{Job, Outcome, Task, stopped_by};
use crate::cli::{Exit, batch};
use crate::error::Result;
use crate::map::text::{self, Numbers};
use crate::map::{Axis, Cell, MoveMap};
use crate::text::{clean, counted};
use serde_json::{Value, json};
use std::io::Write;
use unmaze_search::Extent;

const EXAMPLES: &str = "\
Examples:
  unmaze map cast-disk
  unmaze map cast-disk --set assembly=opposite --distances
  unmaze map cast-disk --plain
  unmaze map hanoi --set discs=2 --rows \"peg[2]\" --columns \"peg[1]\"

Without --max-states, a map stops at 250,000 states.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// The variable down the side, or a part of one, as in water[0] or at.row [default: the first that varies]
    #[arg(long, value_name = "VARIABLE")]
    rows: Option<String>,
    /// The variable along the top [default: the next that varies]
    #[arg(long, value_name = "VARIABLE")]
    columns: Option<String>,
    /// Number each cell with its distance from the start, or with --distances=exit to the exit
    #[arg(long, value_enum, value_name = "END", num_args = 0..=1, require_equals = true, default_missing_value = "start")]
    distances: Option<End>,
    /// For each cell, a slot for each move, blank where it is not available, then a comma
    #[arg(long, conflicts_with_all = ["distances", "json"])]
    plain: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum End {
    Start,
    #[value(alias = "goal")]
    Exit,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    batch::run(args, &args.puzzle, &args.limits, args.output)
}

impl Task for Args {
    const FIELDS: &[&str] = &["states", "length", "unit", "rows", "columns", "others", "start", "route", "cells"];

    fn run(&self, job: &Job, out: &mut dyn Write) -> Result<Outcome> {
        let map = MoveMap::new(job.puzzle, self.rows.as_deref(), self.columns.as_deref(), job.options)?;
        job.explain(&job.puzzle.program().notes());
        let outcome = Outcome::of_extent(map.extent);
        let cut = match map.extent {
            Extent::Complete => None,
            Extent::Partial => Some("the map ends at --max-moves".to_owned()),
            Extent::Limit(limit) => Some(format!("the map is not complete: {}", stopped_by(limit))),
        };
        if job.output.json {
            writeln!(out, "{}", job.json(outcome, fields(job, &map)))?;
            return Ok(outcome);
        }
        let notes = map.caveat().into_iter().chain(cut);
        if self.plain {
            text::write_plain(&map, job.puzzle.model(), out)?;
            notes.for_each(|note| job.remark(&note));
        } else {
            writeln!(out, "{}: {}", job.heading(), summary(job, &map))?;
            for note in notes {
                writeln!(out, "Note: {}.", clean(&note))?;
            }
            writeln!(out)?;
            let numbers = match self.distances {
                None => Numbers::Steps,
                Some(End::Start) => Numbers::FromStart,
                Some(End::Exit) => Numbers::ToGoal,
            };
            text::write_drawing(&map, numbers, out)?;
        }
        if job.is_one_of_many {
            writeln!(out)?;
        }
        Ok(outcome)
    }
}

fn summary(job: &Job, map: &MoveMap) -> String {
    let route = match &map.route {
        Some((_, length)) => format!("the shortest route takes {}", counted(length, job.puzzle.unit())),
        None => "none of them is a goal".to_owned(),
    };
    format!("{}; {route}", counted(map.states, "states"))
}

fn fields(job: &Job, map: &MoveMap) -> Value {
    let axis = |axis: &Axis| json!({ "name": (!axis.name.is_empty()).then_some(&axis.name), "values": axis.headings });
    let position = |cell: usize| json!(<[usize; 2]>::from(map.position(cell)));
    let cell = |cell: &Cell| {
        let moves = cell.moves.iter().map(|(&(_, to), label)| json!({ "label": label, "to": to.map(position) }));
        json!({
            "states": cell.states,
            "goal": cell.is_goal,
            "from_start": cell.from_start,
            "to_goal": cell.to_goal,
            "moves": moves.collect::<Value>(),
        })
    };
    let rows = map.cells.chunks(map.columns.headings.len());
    json!({
        "states": map.states,
        "length": map.route.as_ref().map(|(_, length)| length),
        "unit": job.puzzle.unit(),
        "rows": axis(&map.rows),
        "columns": axis(&map.columns),
        "others": map.others,
        "start": position(map.start),
        "route": map.route.as_ref().map(|(cells, _)| cells.iter().copied().map(position).collect::<Value>()),
        "cells": rows.map(|row| row.iter().map(cell).collect::<Value>()).collect::<Value>(),
    })
}
