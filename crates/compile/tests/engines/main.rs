//! Every engine is held to the language's evaluator.

mod agreement;
mod backward;
mod bounds;
mod edges;
mod known;
mod random_model;

use std::collections::HashSet;
use unmaze_compile::{Engine, Options, Program};
use unmaze_lang::{Model, Syntax};
use unmaze_search::Space;

const ENGINES: [Engine; 4] = [Engine::Evaluator, Engine::Interpreter, Engine::Native, Engine::Tables];

fn model(source: &str) -> Model {
    let checked = Syntax::parse(source).and_then(|syntax| Model::check(&syntax, &[]));
    checked.unwrap_or_else(|errors| panic!("{source}\n{}: {errors:?}", &source[errors[0].span.range()]))
}

fn program(model: &Model, engine: Engine) -> Program {
    Program::new(model.clone(), Options { engine, ..Options::default() })
}

/// Up to `most` states, nearest first. A state that faults has no successors.
fn reachable(space: &dyn Space, most: usize) -> Vec<Vec<u64>> {
    let (mut states, mut seen, mut done) = (vec![space.start()], HashSet::from([space.start()]), 0);
    while done < states.len() && states.len() < most {
        let mut next = Vec::new();
        if space.expand(&states[done], &mut next).is_ok() {
            states.extend(next.chunks(space.words()).map(<[u64]>::to_vec).filter(|state| seen.insert(state.clone())));
        }
        done += 1;
    }
    states.truncate(most);
    states
}
