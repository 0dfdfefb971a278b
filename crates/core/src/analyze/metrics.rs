//! Measures of a state graph. Each is worked out only when it is asked for.
//!
//! A graph that a limit cut short has a *frontier* of *open* states, whose moves lead out of it.
//! Nothing is assumed of what lies there. A measure means nothing if the thread's scope was interrupted.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::ops::AddAssign;
use unmaze_compile::Program;
use unmaze_search::internal::{Distances, Predecessors};
use unmaze_search::{Edges, Extent, Graph, Link, Route, Space};

pub(crate) struct Metrics<'a> {
    pub(super) program: &'a Program,
    pub(super) graph: &'a Graph,
    predecessors: OnceCell<Predecessors>,
    to_goal: OnceCell<Distances>,
    frontier: OnceCell<Frontier>,
    to_frontier: OnceCell<Distances>,
}

/// The open states in order, and the numbers of the moves that they have.
struct Frontier {
    states: Vec<u32>,
    moves: Vec<u32>,
}

impl<'a> Metrics<'a> {
    pub fn new(program: &'a Program, graph: &'a Graph) -> Metrics<'a> {
        let (predecessors, to_goal, frontier, to_frontier) = Default::default();
        Metrics { program, graph, predecessors, to_goal, frontier, to_frontier }
    }

    pub fn numbers(&self) -> std::ops::Range<u32> {
        0..self.graph.states() as u32
    }

    pub fn states(&self) -> u64 {
        self.graph.states() as u64
    }

    pub fn radius(&self) -> u64 {
        self.graph.depth(self.numbers().end - 1)
    }

    pub fn goals(&self) -> u64 {
        self.numbers().filter(|&number| self.graph.is_goal(number)).count() as u64
    }

    /// The states of the first shortest solution, from the start to its goal. It is empty if there is none.
    pub(super) fn path(&self) -> Vec<u32> {
        let next = |&at: &u32| self.nearer(at).next().map(|link| link.to);
        std::iter::successors(self.can_win(0).then_some(0), next).collect()
    }

    /// The goal at which the first shortest solution ends.
    pub(super) fn solution(&self) -> Option<u32> {
        self.path().pop()
    }

    /// The number of shortest solutions, in any type of number.
    pub fn count<T: Clone + Default + PartialEq + for<'t> AddAssign<&'t T>>(&self, one: T) -> T {
        let (mut routes, mut count) = (vec![T::default(); self.graph.states()], T::default());
        routes[0] = one;
        for &at in self.to_goal().order.iter().rev().take_while(|_| unmaze_limits::grow(16, || 0).is_ok()) {
            let here = std::mem::take(&mut routes[at as usize]);
            if self.graph.is_goal(at) {
                count += &here;
            } else if here != T::default() {
                self.nearer(at).for_each(|link| routes[link.to as usize] += &here);
            }
        }
        count
    }

    pub fn traps(&self) -> u64 {
        self.numbers().filter(|&number| self.is_trap(number)).count() as u64
    }

    /// A shortest route from the start into a trap, with no goal on the way, if the puzzle can be solved.
    pub fn first_loss(&self) -> Option<Route> {
        if !self.can_win(0) {
            return None;
        }
        let traps = self.numbers().filter(|&number| self.is_trap(number));
        let to_trap = self.predecessors().distances(traps, |from| !self.graph.is_goal(from));
        let (mut route, mut at) = (Route::default(), 0);
        while let Some(link) = to_trap.first_moves(self.graph, at).next() {
            route.moves.push(link.id);
            route.length += u64::from(link.cost);
            at = link.to;
        }
        (at != 0).then_some(route)
    }

    /// The state that is farthest from a goal, and how far. One that may have a short cut outside the graph is left out.
    pub fn hardest(&self) -> Option<(u32, u64)> {
        let (to_goal, step) = (self.to_goal(), u64::from(!self.program.is_weighted()));
        let left = |number: u32| to_goal.left[number as usize].length;
        let to_frontier = |number: u32| self.to_frontier().map_or(u64::MAX, |it| it.left[number as usize].length);
        let is_proved = |&number: &u32| number == 0 || left(number) <= to_frontier(number).saturating_add(step);
        let hardest =
            to_goal.order.iter().copied().filter(is_proved).max_by_key(|&number| (left(number), Reverse(number)));
        hardest.map(|number| (number, left(number)))
    }

    /// The moves, counted in each state, that no single move undoes.
    pub fn one_way(&self) -> u64 {
        let (mut comes_back, mut count) = (vec![u32::MAX; self.graph.states()], 0);
        let is_whole = |number: u32| !self.is_open(number) || !self.graph.links(number).is_empty();
        for at in self.numbers() {
            self.predecessors().of(at).iter().for_each(|&(from, _)| comes_back[from as usize] = at);
            let links = self.graph.links(at).iter();
            count += links.filter(|link| comes_back[link.to as usize] != at && is_whole(link.to)).count() as u64;
        }
        count
    }

    /// Whether the start can be reached again from every state, as far as is known.
    pub fn returns(&self) -> bool {
        let open = self.frontier().states.iter().copied().filter(|&number| number != 0);
        self.predecessors().distances([0].into_iter().chain(open), |_| true).order.len() == self.graph.states()
    }

    /// The moves that no state has.
    pub fn unused(&self) -> impl Iterator<Item = u32> {
        let mut is_used = vec![false; self.program.model().move_count() as usize];
        let links = self.numbers().flat_map(|number| self.graph.links(number)).map(|link| link.id);
        links.chain(self.frontier().moves.iter().copied()).for_each(|id| is_used[id as usize] = true);
        (0..).zip(is_used).filter(|(_, is_used)| !is_used).map(|(id, _)| id)
    }

    /// The length of a shortest route from a state to a goal, within the graph.
    pub fn left(&self, number: u32) -> Option<u64> {
        self.to_goal().length(number)
    }

    pub(super) fn can_win(&self, number: u32) -> bool {
        self.left(number).is_some()
    }

    /// Whether it is proved that no goal can be reached from a state.
    pub fn is_trap(&self, number: u32) -> bool {
        !self.can_win(number) && self.to_frontier().is_none_or(|it| it.length(number).is_none())
    }

    pub(super) fn is_open(&self, number: u32) -> bool {
        self.frontier().states.binary_search(&number).is_ok()
    }

    /// The moves that begin a shortest route from a state to a goal.
    pub fn nearer(&self, at: u32) -> impl Iterator<Item = &Link> {
        self.to_goal().first_moves(self.graph, at)
    }

    /// The distances to the goals, which outlive the other measures.
    pub fn into_to_goal(self) -> Distances {
        self.to_goal();
        self.to_goal.into_inner().expect("they were just computed")
    }

    fn to_goal(&self) -> &Distances {
        self.to_goal.get_or_init(|| {
            self.predecessors().distances(self.numbers().filter(|&number| self.graph.is_goal(number)), |_| true)
        })
    }

    fn to_frontier(&self) -> Option<&Distances> {
        let open = &self.frontier().states;
        (!open.is_empty())
            .then(|| self.to_frontier.get_or_init(|| self.predecessors().distances(open.iter().copied(), |_| true)))
    }

    fn frontier(&self) -> &Frontier {
        self.frontier.get_or_init(|| {
            let (mut open, mut ids, mut found) = (Vec::new(), Vec::new(), Edges::default());
            let may_be_open = |&number: &u32| self.program.is_weighted() || self.graph.depth(number) == self.radius();
            let is_cut = self.graph.extent() != Extent::Complete;
            let mut is_used = vec![false; if is_cut { self.program.model().move_count() as usize } else { 0 }];
            for number in self.numbers().rev().take_while(|number| is_cut && may_be_open(number)) {
                if unmaze_limits::spend(64).is_err() {
                    break;
                }
                found.clear();
                if self.program.edges(self.graph.state(number), &mut found).is_err() {
                    open.push(number);
                } else if found.edges.len() > self.graph.links(number).len() {
                    open.push(number);
                    let all = found.edges.iter().map(|edge| edge.id);
                    ids.extend(all.filter(|&id| !std::mem::replace(&mut is_used[id as usize], true)));
                }
            }
            open.reverse();
            Frontier { states: open, moves: ids }
        })
    }

    pub(super) fn predecessors(&self) -> &Predecessors {
        self.predecessors.get_or_init(|| Predecessors::new(self.graph))
    }
}
