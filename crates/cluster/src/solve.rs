//! The shortest solution. A goal outranks a fault in its own layer, as in one process.

use crate::Error;
use crate::layers::{Layers, Step};
use crate::team::{Halt, Team};
use crate::trace::{Traced, fault, trace};
use unmaze_search::internal::Purpose;
use unmaze_search::{Answer, Limit, Options, Routes, Space, Stage, Status};

pub(crate) fn solve(
    team: &mut Team,
    space: &dyn Space,
    counting: bool,
    options: &Options,
) -> Result<Answer<'static>, Error> {
    let mut layers = match Layers::new(team, space, options, Purpose::Solve)? {
        Ok(layers) => layers,
        Err(limit) => return Ok(Answer::without_route(Status::Limit(limit), None, 0, Vec::new())),
    };
    let mut cleared = None;
    let found = search(&mut layers, counting, &mut cleared);
    let mut answer = Answer::without_route(Status::Unsolvable, None, layers.states, Vec::new());
    match found {
        Ok(None) => {}
        Ok(Some(Traced { route, count, .. })) => {
            (answer.status, answer.count) = (Status::Solved, counting.then_some(count));
            (answer.routes, answer.best) = (Routes::new([route.clone()]), Some(route));
        }
        Err(halt) => {
            let limit = layers.team.settle(halt)?;
            answer.status = Status::Limit(limit);
            answer.none_within = if limit == Limit::Length { options.limits.max_length } else { cleared };
        }
    }
    match layers.close() {
        Ok(notes) => answer.notes = notes,
        Err(halt) => _ = layers.team.settle(halt)?,
    }
    Ok(answer)
}

/// Keeps `cleared` at the greatest length that is known to have no solution.
fn search(layers: &mut Layers, counting: bool, cleared: &mut Option<u64>) -> Result<Option<Traced>, Halt> {
    let space = layers.space;
    layers.begin()?;
    loop {
        let distance = layers.distance();
        *cleared = distance.length_before();
        let is_last = layers.options.limits.max_length == Some(distance.length) && !space.is_weighted();
        match test(layers)? {
            (true, _) => return trace(layers, &|state| space.is_goal(state) == Ok(true), counting).map(Some),
            // The moves of the last layer that the limit allows are not part of the search.
            (_, true) if is_last => return Err(fault(layers, &[Stage::Goal])),
            (_, true) => return Err(fault(layers, &[Stage::Goal, Stage::Moves])),
            _ => {}
        }
        let step = layers.advance();
        if layers.distance() == distance {
            *cleared = layers.whole;
        }
        match step? {
            Step::Grew => {}
            Step::Exhausted => return Ok(None),
            Step::Faulted => return Err(fault(layers, &[Stage::Moves])),
        }
    }
}

/// Whether the last layer has a goal, and whether the test fails for some state of it.
fn test(layers: &mut Layers) -> Result<(bool, bool), Halt> {
    let (space, words) = (layers.space, layers.words);
    let (mut has_goal, mut is_faulty, mut positions) = (false, false, Vec::new());
    layers.visit(layers.depth(), &mut |batch| {
        positions.clear();
        if space.goals(batch, &mut positions).is_ok() {
            has_goal |= !positions.is_empty();
        } else {
            is_faulty = true;
            has_goal |= batch.chunks_exact(words).any(|state| space.is_goal(state) == Ok(true));
        }
        Ok(())
    })?;
    let [goals, faults] = layers.team.sum([has_goal.into(), is_faulty.into()])?;
    Ok((goals > 0, faults > 0))
}
