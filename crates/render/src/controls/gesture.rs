//! How one move is made and shown.
//!
//! As in drag and drop, a move is *grabbed* and *dropped*. The view may say where. Otherwise it is grabbed at its first
//! cell parameter, or else at what it changes, and dropped where that ends up.

use super::changes::{Changes, Group, areas};
use super::direction::{self, stated_direction};
use super::walk::Walk;
use crate::{Bounds, CELL, Point, Scene, Shape, cell_of};
use unmaze_core::{Move, State};
use unmaze_lang::tree::Move as Rule;
use unmaze_lang::{Binding, Input, Kind, Value};

/// A move that shifts shapes in more ways than this shuffles them, and has nothing to drag.
const MAX_DRAGS: usize = 6;
/// The most shapes that follow the pointer.
const MAX_LIFTED: usize = 12;

/// The inputs that make one move, and its arrow. A direction is a position in [`unmaze_lang::DIRECTIONS`].
#[derive(Clone, Debug, Default)]
pub struct Gesture {
    /// The same for all the moves of one declaration.
    pub(super) rule: u32,
    /// The way that it goes.
    pub direction: Option<usize>,
    /// The arrow key that picks it.
    pub key: Option<usize>,
    /// Whether a swipe anywhere does as that key does, since the move names no piece.
    pub takes_swipe: bool,
    /// Where its piece is.
    pub grabs: Vec<Bounds>,
    /// Where that ends up.
    pub drops: Vec<Bounds>,
    /// Whether the view names a place to drop it, so that one tap is never enough.
    pub needs_drop: bool,
    /// Where a tap picks it from all the moves.
    pub first_taps: Vec<Bounds>,
    /// Where a tap picks it from the candidates.
    pub second_taps: Vec<Bounds>,
    /// The ways to drag it, the main one first.
    pub drags: Vec<Drag>,
    /// The way to turn it.
    pub spin: Option<Spin>,
    /// The path of its piece. It has two parts where that wraps round an edge.
    pub track: Vec<Curve>,
    /// Whether it can be a step of a longer walk.
    pub walk: Option<Walk>,
}

/// A drag that makes a move.
#[derive(Clone, Debug)]
pub struct Drag {
    /// Where it starts.
    pub from: Vec<Bounds>,
    /// How far it goes.
    pub shift: Point,
    /// The shapes that follow the pointer, each by its statement and its position.
    pub lifted: Vec<(u32, Point)>,
}

/// A drag round the centre of an area.
#[derive(Clone, Copy, Debug)]
pub struct Spin {
    /// What turns.
    pub area: Bounds,
    /// How far, clockwise.
    pub degrees: f64,
}

/// A line, or a bow through a point.
#[derive(Clone, Copy, Debug)]
pub struct Curve {
    /// Its start.
    pub from: Point,
    /// Its middle, if it is not straight.
    pub through: Option<Point>,
    /// Its end.
    pub to: Point,
}

fn centre(areas: &[Bounds]) -> Point {
    Bounds::union(areas.iter().copied()).centre()
}

/// Where the arrow of a piece starts: at its centre or, if its parts lie far apart, at the first.
fn anchor(parts: &[Bounds]) -> Point {
    let area = |part: &Bounds| part.size().x * part.size().y;
    let is_compact = 2.0 * parts.iter().map(area).sum::<f64>() >= area(&Bounds::union(parts.iter().copied()));
    centre(if is_compact { parts } else { &parts[..1] })
}

impl Drag {
    fn new<'a>(from: Vec<Bounds>, shift: Point, shapes: impl Iterator<Item = &'a Shape>) -> Drag {
        let lifted = shapes.take(MAX_LIFTED).map(|shape| (shape.statement, shape.pose.apply(Point::ZERO)));
        Drag { from, shift, lifted: lifted.collect() }
    }
}

impl Gesture {
    /// `scene` shows `state`, and `after` the state after `choice`. Without that, only its parameters and the view count.
    /// `reads_label` is whether a label such as `D` is a direction.
    pub fn new(state: &State, choice: &Move, scene: &Scene, mut after: Option<Scene>, reads_label: bool) -> Gesture {
        let model = state.puzzle().model();
        let (rule, arguments) = model.instance(choice.id);
        let stated = stated_direction(model, choice.id, if reads_label { &choice.label } else { "" });
        let names_piece = rule.parameters.iter().any(|it| it.count() > 1 && !direction::is_direction(&it.ty));
        let mut gesture = Gesture {
            rule: rule.first,
            direction: stated,
            takes_swipe: stated.is_some() && !names_piece,
            walk: Walk::between(state, &choice.to),
            ..Gesture::default()
        };
        after.iter_mut().for_each(|after| after.match_keys(scene));
        let changes = after.as_ref().map(|after| Changes::between(scene, after)).unwrap_or_default();
        let heading = stated.map(|direction| Point::heading(model.tiling(), direction));
        gesture.follow_picture(&changes, heading);
        if stated.is_none() && !direction::has_directions(model) {
            gesture.direction = gesture.drags.first().and_then(|drag| direction::along(model.tiling(), drag.shift));
        }
        gesture.follow_cells(rule, &arguments, heading);
        let is_own = |(binding, _): &&(Binding, Bounds)| {
            binding.rule == rule.first
                && binding.arguments.iter().all(|(position, value)| arguments[*position] == *value)
        };
        gesture.follow_bindings(&scene.bindings.iter().filter(is_own).collect::<Vec<_>>(), &changes);
        gesture.takes_swipe &= gesture.spin.is_none();
        gesture
    }

    fn follow_picture(&mut self, changes: &Changes, heading: Option<Point>) {
        self.spin = spin_of(&changes.turned);
        let mut groups: Vec<&Group> = changes.shifted.iter().collect();
        groups.sort_by(|a, b| b.shift.length().total_cmp(&a.shift.length()));

        // What goes another way only answers the move, as a pursuer does.
        if let Some(own) =
            changes.shifted.iter().find(|it| heading.is_some_and(|heading| heading.cosine(it.shift) > 0.8))
        {
            groups = vec![own];
        }
        if groups.is_empty() || groups.len() > MAX_DRAGS {
            if self.spin.is_none() {
                (self.grabs, self.drops) = (areas(changes.old.iter().copied()), areas(changes.new.iter().copied()));
            }
            return;
        }
        for Group { shift, shapes } in groups {
            let old = shapes.iter().map(|(old, _)| *old);
            self.drags.push(Drag::new(areas(old.clone()), *shift, old.clone()));
            self.grabs.extend(areas(old));
            self.drops.extend(areas(shapes.iter().map(|(_, new)| *new)));
        }
        let main = &mut self.drags[0];
        let from = anchor(&main.from);
        let to = from + main.shift;
        self.track = vec![Curve { from, through: None, to }];
        if let Some(heading) = heading.filter(|heading| heading.cosine(main.shift) < -0.99) {
            let stub = heading * (CELL / 2.0).min(main.shift.length() / 8.0);
            self.track =
                [(from, from + stub), (to - stub, to)].map(|(from, to)| Curve { from, through: None, to }).into();
            main.shift = stub * 2.0;
        }
    }

    fn follow_cells(&mut self, rule: &Rule, arguments: &[Value], heading: Option<Point>) {
        let cells =
            rule.parameters.iter().zip(arguments).filter_map(|pair| match (pair.0.ty.present().kind(), pair.1) {
                (Some(Kind::Cell(shape)), Value::Int(cell)) => {
                    Some(Bounds::of_tile(shape.tiling, cell_of(*shape, *cell)))
                }
                _ => None,
            });
        let cells: Vec<Bounds> = cells.collect();
        let (Some(&first), Some(&last)) = (cells.first(), cells.last()) else { return };
        // A cell that names a piece stands for all of it, and one to which a piece goes is where it is dropped.
        // With nothing but a cell, a move that shifts several things is a press.
        let is_dragged = self.drags.len() == 1 || !self.drags.is_empty() && rule.parameters.len() > 1;
        let is_on_its_way = is_dragged && (self.grabs.contains(&first) || self.drops.contains(&first));
        if is_on_its_way {
            return;
        }
        (self.grabs, self.drops, self.drags, self.track) = (vec![first], vec![last], Vec::new(), Vec::new());
        let shift = match heading {
            Some(heading) if first == last => heading * CELL,
            _ => last.centre() - first.centre(),
        };
        if shift != Point::ZERO {
            self.drags.push(Drag { from: vec![first], shift, lifted: Vec::new() });
            self.track.push(Curve { from: first.centre(), through: None, to: first.centre() + shift });
        }
    }

    fn follow_bindings(&mut self, bindings: &[&(Binding, Bounds)], changes: &Changes) {
        let of = |input: Input| bindings.iter().filter(move |(binding, _)| binding.input == input);
        let [taps, drops] = [Input::Tap, Input::Drop].map(|input| of(input).map(|(_, area)| *area).collect::<Vec<_>>());
        let turns =
            [(Input::Clockwise, 90.0), (Input::Anticlockwise, -90.0)].into_iter().flat_map(|(input, degrees)| {
                of(input)
                    .map(move |(binding, area)| Spin { area: *area, degrees: degrees * (binding.position + 1) as f64 })
            });
        if let Some(spin) = turns.into_iter().next() {
            *self = Gesture { rule: self.rule, spin: Some(spin), ..Gesture::default() };
        }
        if !drops.is_empty() {
            if !taps.is_empty() {
                self.grabs = taps;
            }
            let (from, to) = (centre(&self.grabs), centre(&drops));
            let is_grabbed = |shape: &&Shape| self.grabs.iter().any(|area| area.contains(shape.bounds().centre()));
            self.drags = vec![Drag::new(self.grabs.clone(), to - from, changes.old.iter().copied().filter(is_grabbed))];
            (self.track, self.drops, self.needs_drop) = (vec![Curve { from, through: None, to }], drops, true);
        } else if !taps.is_empty() {
            // The tap's shape may be the piece, or a button, or a way that the piece takes.
            let is_on_piece = self.drags.iter().flat_map(|drag| &drag.from).any(|area| area.contains(centre(&taps)));
            match &mut self.track[..] {
                [curve] if self.drags.len() == 1 => curve.through = Some(centre(&taps)).filter(|_| !is_on_piece),
                _ => (self.drags, self.track, self.drops) = Default::default(),
            }
            self.grabs = taps;
        }
    }
}

/// The spin of some shapes, if they all turn as one.
fn spin_of(turned: &[(&Shape, f64)]) -> Option<Spin> {
    /// A view divides a turn into whole degrees, so its parts differ a little.
    const MAX_DIFFERENCE: f64 = 2.0;
    let &(first, degrees) = turned.first()?;
    let origin = first.pose.origin;
    let is_rigid = turned.iter().all(|(it, own)| it.pose.origin == origin && (own - degrees).abs() <= MAX_DIFFERENCE);
    let Bounds { min, max } = Bounds::union(turned.iter().map(|(shape, _)| shape.bounds()));
    let radius =
        [origin.x - min.x, origin.y - min.y, max.x - origin.x, max.y - origin.y].into_iter().fold(0.0, f64::max);
    is_rigid.then(|| Spin { area: Bounds::centred(origin, Point::new(radius, radius) * 2.0), degrees })
}
