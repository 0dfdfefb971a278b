//! The jobs of a puzzle.

use crate::graph::Graph;
use crate::state::{Move, State};
use crate::work::{Outcome, Settings, interruptibly};
use pyo3::prelude::*;
use pythonize::pythonize;
use serde::Serialize;
use unmaze::{ExploreOptions, GenerateOptions, Limits, Objective, Want};
use unmaze_render::diagrams::route;

#[pyclass(frozen, module = "unmaze._native")]
pub struct Puzzle(pub unmaze::Puzzle);

/// The keywords of `Puzzle.generate`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Design {
    vary: Vec<String>,
    pins: Vec<String>,
    counts: Vec<String>,
    conditions: Vec<String>,
    maximize: Option<String>,
    minimize: Option<String>,
    keep: usize,
    varied: bool,
    difficulty: Option<(u64, u64)>,
    tidy: bool,
    symmetric: Vec<String>,
    seed: u64,
    tries: Option<u64>,
}

type Fields<'py> = PyResult<Outcome<Bound<'py, PyAny>>>;

fn run<'py, T: Serialize + Send>(
    py: Python<'py>,
    settings: &Settings,
    job: impl FnOnce(Limits) -> unmaze::Result<T> + Send,
) -> Fields<'py> {
    let (answer, interruption) = settings.run(py, job)?;
    Ok((pythonize(py, &answer)?, interruption))
}

impl Puzzle {
    fn follow(&self, ids: &[u32]) -> unmaze::Result<Vec<unmaze::Move>> {
        self.0.start().follow(ids).collect()
    }
}

#[pymethods]
impl Puzzle {
    fn title(&self) -> &str {
        self.0.title()
    }

    fn unit(&self) -> &str {
        self.0.unit()
    }

    fn start(&self) -> State {
        State(self.0.start())
    }

    fn has(&self, state: &State) -> bool {
        state.0.puzzle().start() == self.0.start()
    }

    fn after(&self, py: Python, moves: &str) -> PyResult<Puzzle> {
        interruptibly(py, || self.0.after("the moves", moves)).map(Puzzle)
    }

    /// The answer, the ids of its route's moves, and the solutions that were asked for.
    fn solve<'py>(
        &self,
        py: Python<'py>,
        any: bool,
        count: bool,
        first: Option<usize>,
        settings: Settings,
    ) -> Fields<'py> {
        let want = match first {
            Some(number) => Want::First(number),
            None if any => Want::Any,
            None if count => Want::Count,
            None => Want::One,
        };
        run(py, &settings, |limits| {
            let (mut answer, mut solutions) = (self.0.solve(want, &limits)?, Vec::new());
            for solution in answer.solutions().take(first.unwrap_or(0)) {
                match solution {
                    Ok(solution) => solutions.push(solution),
                    // The answer's status then names the limit.
                    Err(error) if error.limit().is_some() => break,
                    Err(error) => return Err(error),
                }
            }
            let ids = answer.route().map(|route| route.ids.clone());
            Ok((serde_json::to_value(&answer).expect("every map has strings for keys"), ids, solutions))
        })
    }

    fn explore<'py>(&self, py: Python<'py>, symmetry: bool, settings: Settings) -> Fields<'py> {
        run(py, &settings, |limits| self.0.explore_with(&ExploreOptions { symmetry, limits, ..Default::default() }))
    }

    fn verify<'py>(&self, py: Python<'py>, moves: &str, settings: Settings) -> Fields<'py> {
        run(py, &settings, |limits| unmaze::within(&limits, || self.0.verify(moves)))
    }

    fn analyze<'py>(&self, py: Python<'py>, settings: Settings) -> Fields<'py> {
        run(py, &settings, |limits| self.0.analyze(&limits))
    }

    /// What was generated, and any warnings.
    fn generate<'py>(&self, py: Python<'py>, design: Design, settings: Settings) -> Fields<'py> {
        let Design {
            vary,
            pins,
            counts,
            conditions,
            maximize,
            minimize,
            keep,
            varied,
            difficulty,
            tidy,
            symmetric,
            seed,
            tries,
        } = design;
        run(py, &settings, |limits| {
            let mut generated = self.0.generate(&GenerateOptions {
                objective: maximize.map(Objective::Maximize).or(minimize.map(Objective::Minimize)),
                difficulty: difficulty.map(|(low, high)| low..=high),
                vary,
                pins,
                counts,
                conditions,
                keep,
                varied,
                tidy,
                symmetric,
                seed,
                tries,
                limits,
                ..Default::default()
            })?;
            Ok((std::mem::take(&mut generated.warnings), generated))
        })
    }

    fn graph(&self, py: Python, settings: Settings) -> PyResult<Outcome<Graph>> {
        settings.run(py, |limits| self.0.graph(&limits).map(Graph))
    }

    fn steps(&self, py: Python, ids: Vec<u32>) -> PyResult<Vec<Move>> {
        Ok(interruptibly(py, || self.follow(&ids))?.into_iter().map(Move::from).collect())
    }

    /// Each state of a route, as SVG. One that is not proved shortest has a `lower_bound`.
    fn storyboard(&self, py: Python, ids: Vec<u32>, lower_bound: Option<u64>) -> PyResult<String> {
        interruptibly(py, || {
            let (moves, style) = (self.follow(&ids)?, route::Style::Storyboard);
            route::svg(&self.0, &moves, lower_bound, style, route::default_step(&self.0, &moves, style)?)
        })
    }
}
