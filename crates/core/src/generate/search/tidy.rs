//! Takes out of a find what plays no part in it.
//!
//! A thing plays no part if, without it, the puzzle is still a find, with as many shortest solutions of the same
//! length, the same first one, no worse a score, and a difficulty in the same band.

use super::elites::Elite;
use crate::generate::criteria::figures::{COUNT, DIFFICULTY};
use crate::generate::evaluate::Evaluator;
use crate::generate::problem::Problem;

/// Goes on until nothing more can go, or until a limit interrupts it.
pub(super) fn tidy(problem: &Problem, evaluator: &mut Evaluator, find: &mut Elite) {
    // Numbers change when a piece goes, so moves are compared by what they are called.
    let labels = |evaluator: &mut Evaluator, genes: &[i64]| {
        let (model, route) = evaluator.solution(genes)?;
        let mut state = model.start().to_vec();
        let mut label = |id: u32| {
            let unmaze_lang::MoveOutcome::Made { state: next, .. } = model.attempt(id, &state).ok()? else {
                return None;
            };
            model.label(id, &std::mem::replace(&mut state, next)).ok()
        };
        route.into_iter().map(&mut label).collect::<Option<Vec<String>>>()
    };
    evaluator.band = problem.options.band(problem.options.band_of(find.figures[DIFFICULTY]));
    let (solution, mut has_changed) = (labels(evaluator, &find.genes), true);
    while std::mem::take(&mut has_changed) {
        for &locus in problem.genome.free.iter().take_while(|_| unmaze_limits::poll().is_ok()) {
            if let Some(genes) = problem.genome.without(locus, &find.genes)
                && let Some(score) = evaluator.score_of_find(&genes).filter(|&score| score >= find.score)
                && let figures = evaluator.figures
                && figures[..=COUNT] == find.figures[..=COUNT]
                && labels(evaluator, &genes) == solution
                && unmaze_limits::poll().is_ok()
            {
                (*find, has_changed) = (Elite { score, genes, figures }, true);
            }
        }
    }
}
