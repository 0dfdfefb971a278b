//! Lists the routes without loops through a small graph, in order.
//!
//! This is Lawler's form of Yen's algorithm, made lazy. A *branch* stands for all the routes that follow a known
//! route for some moves and then take another link. It waits in the queue under a lower bound, and its best route is
//! worked out only when that bound comes first.

use super::Link;
use crate::distance::Distance;
use crate::watch::Watch;
use crate::{Limit, Route};
use hashbrown::{HashMap, HashSet};
use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::rc::Rc;

/// A graph in which every state has a way to a goal, and goals have no links.
pub(crate) struct Corridor {
    pub start: u32,
    /// Each state's links, lowest move number first.
    pub links: Vec<Vec<Link>>,
    /// Each state's distance to the nearest goal.
    pub left: Vec<Distance>,
}

struct Branch {
    /// No route of the branch is shorter.
    bound: Distance,
    /// The routes begin with `stem[..shared]` and then `turn`.
    stem: Rc<[Link]>,
    shared: usize,
    turn: Link,
    /// The rest of the best route, once it is known.
    rest: Option<Vec<Link>>,
}

impl Branch {
    fn moves(&self, skip: usize) -> impl Iterator<Item = u32> {
        self.stem[skip..self.shared].iter().chain([&self.turn]).map(|link| link.id)
    }
}

impl Ord for Branch {
    /// No branch begins with another's moves, so these decide the order of their routes.
    fn cmp(&self, other: &Self) -> Ordering {
        self.bound.cmp(&other.bound).then_with(|| {
            let skip = if Rc::ptr_eq(&self.stem, &other.stem) { self.shared.min(other.shared) } else { 0 };
            self.moves(skip).cmp(other.moves(skip))
        })
    }
}

impl PartialOrd for Branch {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Branch {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Branch {}

fn distance(links: &[Link]) -> Distance {
    links.iter().fold(Distance::ZERO, |sum, link| sum.after(link.cost))
}

/// The states that a route has passed. Moving to another part of the same route costs nothing.
struct Trail {
    stem: Rc<[Link]>,
    /// After how many moves the stem reaches each state.
    reached: Vec<usize>,
}

impl Trail {
    fn follow(&mut self, stem: &Rc<[Link]>) {
        if !Rc::ptr_eq(&self.stem, stem) {
            self.stem.iter().for_each(|link| self.reached[link.to as usize] = usize::MAX);
            stem.iter().enumerate().for_each(|(step, link)| self.reached[link.to as usize] = step + 1);
            self.stem = stem.clone();
        }
    }

    fn passes(&self, state: u32, moves: usize) -> bool {
        self.reached[state as usize] <= moves
    }
}

impl Corridor {
    /// Gives `take` each route no longer than `bound`, until it returns false.
    pub fn routes(&self, bound: Distance, watch: &Watch, mut take: impl FnMut(Route) -> bool) -> Result<(), Limit> {
        let mut trail = Trail { stem: Rc::new([]), reached: vec![usize::MAX; self.left.len()] };
        trail.reached[self.start as usize] = 0;
        let mut queue = BinaryHeap::new();
        let mut route: Rc<[Link]> = self.descend(self.start, |_| false).unwrap_or_default().into();
        let (mut fixed, mut held) = (0, 0);
        while take(Route { length: distance(&route).length, moves: route.iter().map(|link| link.id).collect() }) {
            trail.follow(&route);
            let (mut at, mut gone) = (self.start, Distance::ZERO);
            for (shared, taken) in route.iter().enumerate() {
                let turns = self.links[at as usize].iter().filter(|turn| shared >= fixed && turn.id != taken.id);
                for &turn in turns.filter(|turn| !trail.passes(turn.to, shared)) {
                    let least = gone.after(turn.cost) + self.left[turn.to as usize];
                    if least <= bound {
                        queue.push(Reverse(Branch { bound: least, stem: route.clone(), shared, turn, rest: None }));
                    }
                }
                (at, gone) = (taken.to, gone.after(taken.cost));
            }
            held += 64 + route.len() * 20;
            watch.budget.afford((held + queue.len() * size_of::<Branch>()) as u64)?;
            (route, fixed) = loop {
                watch.check()?;
                let Some(Reverse(branch)) = queue.pop() else { return Ok(()) };
                let Branch { stem, shared, turn, .. } = &branch;
                if let Some(rest) = &branch.rest {
                    break (stem[..*shared].iter().chain([turn]).chain(rest).copied().collect(), shared + 1);
                }
                trail.follow(stem);
                let barred = |state| trail.passes(state, *shared);
                if let Some(rest) = self.descend(turn.to, barred).or_else(|| self.detour(turn.to, barred)) {
                    let exact = distance(&stem[..*shared]).after(turn.cost) + distance(&rest);
                    if exact <= bound {
                        queue.push(Reverse(Branch { bound: exact, rest: Some(rest), ..branch }));
                    }
                }
            };
        }
        Ok(())
    }

    /// The first shortest way to a goal, unless it meets a barred state.
    fn descend(&self, mut at: u32, barred: impl Fn(u32) -> bool) -> Option<Vec<Link>> {
        let mut way = Vec::new();
        while self.left[at as usize] != Distance::ZERO {
            let nearer = |link: &&Link| self.left[link.to as usize].after(link.cost) == self.left[at as usize];
            let link = self.links[at as usize].iter().find(nearer).filter(|link| !barred(link.to))?;
            way.push(*link);
            at = link.to;
        }
        Some(way)
    }

    /// The first shortest way to a goal round the barred states: A* for the distances, then depth first for the order.
    fn detour(&self, from: u32, barred: impl Fn(u32) -> bool) -> Option<Vec<Link>> {
        let (mut settled, mut best) = (HashMap::new(), Distance::MAX);
        let mut queue = BinaryHeap::from([Reverse((self.left[from as usize], Distance::ZERO, from))]);
        while let Some(Reverse((total, gone, at))) = queue.pop().filter(|next| next.0.0 <= best) {
            if settled.try_insert(at, gone).is_ok() {
                if total == gone {
                    best = total;
                }
                for link in self.links[at as usize].iter().filter(|link| !barred(link.to)) {
                    let gone = gone.after(link.cost);
                    queue.push(Reverse((gone + self.left[link.to as usize], gone, link.to)));
                }
            }
        }
        let (mut way, mut tried) = (Vec::<Link>::new(), HashSet::new());
        loop {
            let at = way.last().map_or(from, |link| link.to);
            if self.left[at as usize] == Distance::ZERO {
                return Some(way);
            }
            let shortest = |link: &&Link| settled.get(&link.to) == Some(&settled[&at].after(link.cost));
            match self.links[at as usize].iter().filter(shortest).find(|link| tried.insert(link.to)) {
                Some(link) => way.push(*link),
                None => _ = way.pop()?,
            }
        }
    }
}
