//! Solving and counting, on the explicit graph.

use crate::graph::first::first;
use crate::*;

/// Finds shortest solutions.
pub fn solve<'a>(space: &'a dyn Space, want: Want, options: &Options) -> Result<Answer<'a>, Error> {
    let answer = first(space, if let Want::First(wanted) = want { wanted } else { 1 }, options)?;
    let (Want::Count | Want::All, Some(best)) = (want, &answer.best) else { return Ok(answer) };
    let mut options = options.clone();
    options.limits.max_length = Some(best.length);
    let routes: Vec<Route> = first(space, usize::MAX, &options)?.routes.collect();
    let count = Some(routes.len().into());
    let listed = if want == Want::All { usize::MAX } else { 1 };
    Ok(Answer { count, routes: Routes::new(routes.into_iter().take(listed)), ..answer })
}

/// Counts the reachable states by distance.
pub fn explore(space: &dyn Space, options: &Options) -> Result<Census, Error> {
    let graph = Graph::build(space, options)?;
    let numbers: Vec<u32> = (0..graph.states() as u32).collect();
    let layers: Vec<&[u32]> = numbers.chunk_by(|&a, &b| graph.depth(a) == graph.depth(b)).collect();
    let mut farthest: Vec<_> = layers[layers.len() - 1].iter().map(|&number| graph.state(number).to_vec()).collect();
    farthest.sort();
    farthest.truncate(Census::FARTHEST);
    let layers = layers.iter().map(|layer| Layer { distance: graph.depth(layer[0]), states: layer.len() as u64 });
    Ok(Census {
        extent: graph.extent(),
        layers: layers.collect(),
        states: numbers.len() as u64,
        farthest,
        notes: vec![],
    })
}
