//! The first K solutions of any length, in a space that may be infinite.
//!
//! The graph grows until it holds K routes that are no longer than its reach.

use super::builder::{Builder, Goals, Halt};
use super::loopless::Corridor;
use super::{Arrivals, Graph, Link};
use crate::distance::Distance;
use crate::watch::Watch;
use crate::{Answer, Error, Limit, Options, Routes, Space, Status};
use hashbrown::HashMap;

pub(crate) fn first<'a>(space: &dyn Space, wanted: usize, options: &Options) -> Result<Answer<'a>, Error> {
    let watch = Watch::new(options);
    let mut builder = Builder::new(space, &watch, Goals::Stop);
    builder.extra_bytes = 8;
    let max_length = options.limits.max_length.unwrap_or(u64::MAX);
    let (mut arrivals, mut goals, mut tested, mut next_try) = (Arrivals::default(), Vec::new(), 0, 0);
    let (mut halt, mut routes, mut cleared) = (None, Vec::new(), None);
    let status = loop {
        let graph = &builder.graph;
        goals.extend((tested..graph.states() as u32).filter(|&number| graph.is_goal(number)));
        tested = graph.states() as u32;
        let bound = match halt {
            Some(Halt::Exhausted | Halt::Limit(Limit::Length)) => Distance { length: max_length, ..Distance::MAX },
            _ => builder.reach(),
        };
        let whole =
            if space.is_weighted() && bound.free != u64::MAX { bound.length_before() } else { Some(bound.length) };
        let mut cut = false;
        if goals.is_empty() {
            cleared = whole;
        } else if halt.is_some() || graph.states() >= next_try {
            arrivals.catch_up(graph);
            // Once the graph is whole, one route too long shows that the limit on length hid something.
            let bound = if matches!(halt, Some(Halt::Exhausted)) { Distance::MAX } else { bound };
            let corridor = corridor(graph, &arrivals, &goals, bound);
            // Trying again after every layer would take quadratic time where the corridor is most of the graph.
            next_try = graph.states() + (corridor.left.len() + routes.len()) / 2;
            let mut found = Vec::new();
            let ended = corridor.routes(bound, &watch, |route| {
                cut = route.length > max_length;
                found.extend((!cut).then_some(route));
                !cut && found.len() < wanted
            });
            if found.len() > routes.len() {
                routes = found;
            }
            match ended {
                Ok(()) => cleared = whole,
                Err(limit) => break Status::Limit(limit),
            }
        }
        match halt {
            _ if routes.len() >= wanted.max(1) => break Status::Solved,
            Some(Halt::Exhausted) if cut => break Status::Limit(Limit::Length),
            Some(Halt::Exhausted) if routes.is_empty() => break Status::Unsolvable,
            Some(Halt::Exhausted) => break Status::Solved,
            Some(Halt::Limit(limit)) => break Status::Limit(limit),
            Some(Halt::Fault(site)) => return Err(Error::Fault(site)),
            None => halt = builder.grow().err(),
        }
    };
    let notes = vec!["routes without loops, from a graph of the moves, because routes of any length are wanted".into()];
    let none_within = cleared.filter(|_| matches!(status, Status::Limit(_)));
    let answer = Answer::without_route(status, none_within, builder.graph.states() as u64, notes);
    Ok(Answer { best: routes.first().cloned(), routes: Routes::new(routes), ..answer })
}

/// The part of the graph through which a solution no longer than `bound` can pass.
fn corridor(graph: &Graph, arrivals: &Arrivals, goals: &[u32], bound: Distance) -> Corridor {
    let (mut places, mut members, mut left) = (HashMap::new(), Vec::new(), Vec::new());
    arrivals.walk_back(graph, goals.iter().copied(), |number, distance| {
        let joins = !places.contains_key(&number) && graph.distance(number) + distance <= bound;
        if joins {
            places.insert(number, members.len() as u32);
            members.push(number);
            left.push(distance);
        }
        joins
    });
    let within = |link: &Link| Some(Link { to: *places.get(&link.to)?, ..*link });
    let links = members.iter().map(|&number| graph.links(number).iter().filter_map(within).collect()).collect();
    Corridor { start: places[&0], links, left }
}
