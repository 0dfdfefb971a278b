//! A solution as a table, with a row for each step.

use crate::cli::terminal::DIM;
use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::puzzle::route::Solution;
use crate::text::{Table, clean, some_of};
use std::io::Write;
use unmaze_lang::Value;

/// A variable that takes more room than this is left out, unless the model asks for it with `columns`.
const WIDEST_VARIABLE: usize = 60;

/// The step, its label, the length so far if moves have costs, the state after it, and its wording.
pub(super) fn write(puzzle: &Puzzle, solution: &Solution, out: &mut dyn Write) -> Result<()> {
    const LENGTH: usize = 2;
    let model = puzzle.model();
    let headings: Vec<&str> = match &model.columns {
        Some(columns) => columns.iter().map(|(heading, _)| heading.as_str()).collect(),
        None => model.variables.iter().map(|variable| variable.name.as_str()).collect(),
    };
    let of_state = LENGTH + 1..LENGTH + 1 + headings.len();
    let mut table = Table::new(["step", "move", puzzle.unit()].into_iter().chain(headings.iter().copied()).chain([""]));
    table.push(["0", "", "0"].map(str::to_owned).into_iter().chain(cells(puzzle, model.start())?));
    let mut length = 0;
    for ((step, label), number) in puzzle.steps(&solution.ids).zip(&solution.moves).zip(1u64..) {
        let step = step?;
        length += u64::from(step.cost);
        let wording = model.wording(step.id, &step.before);
        let wording = wording.map_err(|error| puzzle.error_in(&step.before, Some(step.id), error))?;
        let lead = [number.to_string(), label.clone(), length.to_string()];
        table.push(lead.into_iter().chain(cells(puzzle, &step.after)?).chain(wording));
    }
    let is_too_wide = |column: &usize| model.columns.is_none() && table.width(*column) > WIDEST_VARIABLE;
    let wide: Vec<usize> = of_state.clone().filter(is_too_wide).collect();
    table.retain_columns(|column| if column == LENGTH { model.has_costs() } else { !wide.contains(&column) });
    table.write(out)?;
    if !wide.is_empty() {
        let names: Vec<&str> = wide.iter().map(|column| headings[column - of_state.start]).collect();
        let names = some_of(&names, 6);
        writeln!(out, "\n{DIM}Too wide to show: {}. A model chooses its own `columns`.{DIM:#}", clean(&names))?;
    }
    Ok(())
}

/// What the table shows of a state.
pub(super) fn cells(puzzle: &Puzzle, state: &[Value]) -> Result<Vec<String>> {
    let model = puzzle.model();
    let Some(columns) = &model.columns else {
        let values = model.variables.iter().zip(state);
        return Ok(values.map(|(variable, value)| model.texts.show(value, &variable.ty)).collect());
    };
    let cell = |(_, body): &(_, _)| model.text(body, &[], state).map_err(|error| puzzle.error_in(state, None, error));
    columns.iter().map(cell).collect()
}
