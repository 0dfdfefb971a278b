//! The view of a model that has none: its grid or graph with the variables that are places on it, then the other
//! variables as rows of chips (rounded boxes with a value in each).

use super::colour_map::ColourMap;
use super::{Label, Outline, Scene, Shape};
use crate::{Bounds, Colour, Point};
use std::collections::HashSet;
use unmaze_lang::{DrawCommand, Figure, Kind, Model, Span, Style, Type, Value, limits};

const ROW_HEIGHT: f64 = 84.0;
const CHIPS_PER_ROW: usize = 12;
const MAX_CHIPS: usize = 240;

type Typed<'a> = (&'a Value, &'a Type);

struct DefaultView<'a> {
    model: &'a Model,
    commands: Vec<DrawCommand>,
    /// The kind of the places: cells of the grid, or names in the graph.
    kind: Kind,
    board: Typed<'a>,
}

/// The draw commands for a state, and the variables that they do not show.
pub fn commands(model: &Model, state: &[Value]) -> (Vec<DrawCommand>, Vec<usize>) {
    let drawn =
        model.constants.iter().zip(model.values()).filter(|(c, _)| matches!(c.ty, Type::Grid(..)) || c.ty.is_graph());
    let Some((constant, value)) = drawn.min_by_key(|(constant, _)| !constant.is_param) else {
        return (Vec::new(), (0..state.len()).collect());
    };
    let kind = if let Type::Grid(_, shape) = constant.ty { Kind::Cell(shape) } else { Kind::Text };
    let mut view = DefaultView { model, commands: Vec::new(), kind, board: (value, &constant.ty) };
    let (figure, parameter) = if view.kind == Kind::Text { (Figure::Graph, "graph") } else { (Figure::Grid, "grid") };
    view.add(figure, constant.span, &[(parameter, view.board)]);
    view.symbols(constant.span);
    // Sets lie beneath single pieces, so that the player is always seen.
    let mut order: Vec<usize> = (0..state.len()).collect();
    order.sort_by_key(|&index| model.variables[index].ty.present().kind().is_some());
    let mut undrawn: Vec<usize> = order.into_iter().filter(|&index| !view.variable(index, &state[index])).collect();
    undrawn.sort_unstable();
    (view.commands, undrawn)
}

impl DefaultView<'_> {
    fn add(&mut self, figure: Figure, span: Span, arguments: &[(&'static str, Typed)]) {
        let given = arguments.iter().filter(|(_, (value, _))| **value != Value::None);
        let arguments = given.map(|&(name, (value, ty))| (name, value.clone(), ty.present().clone())).collect();
        self.commands.push(DrawCommand { figure, span, arguments, bindings: Vec::new() });
    }

    fn is_place(&self, ty: &Type) -> bool {
        let is_in_graph = |name: i64| {
            self.board.0.items().first().is_some_and(|places| places.members().binary_search(&name).is_ok())
        };
        ty.present().domain().is_some_and(|domain| {
            domain.kind == self.kind && (self.kind != Kind::Text || domain.members().all(is_in_graph))
        })
    }

    fn is_table(&self, ty: &Type) -> bool {
        matches!(ty, Type::Array(array) if self.is_place(&array.index) && array.element.present().kind().is_some())
    }

    /// Collects the places in a value, recursively.
    fn collect_places(&self, value: &Value, ty: &Type, places: &mut HashSet<i64>) {
        if *value != Value::None && self.is_place(ty) {
            places.insert(value.int());
        }
        let parts = value.items().iter().cloned().chain(value.members().iter().copied().map(Value::Int));
        parts.enumerate().for_each(|(position, part)| self.collect_places(&part, ty.present().part(position), places));
    }

    /// Draws the grid's symbols, except floor and those that only mark where a variable starts.
    fn symbols(&mut self, span: Span) {
        let (Value::Grid(grid), Type::Grid(style, _)) = self.board else { return };
        let model = self.model;
        if model.variables.iter().any(|variable| self.is_table(&variable.ty)) {
            return;
        }
        let mut starts = HashSet::new();
        if !matches!(style, Style::Numbers | Style::Words) {
            for (variable, value) in model.variables.iter().zip(model.start()) {
                self.collect_places(value, &variable.ty, &mut starts);
            }
        }
        let count = |c: char| grid.symbols.iter().filter(|&&symbol| symbol == c as i64).count();
        let floor = if style.has_holes() || count('.') > count(' ') || count('#') == 0 && grid.walls.is_empty() {
            '.'
        } else {
            ' '
        };
        let is_plain =
            |symbol: i64| *style != Style::Numbers && [' ', '#', '█', floor].map(|c| c as i64).contains(&symbol);
        let shown = (0..).zip(&grid.symbols).filter(|&(cell, &symbol)| !is_plain(symbol) && !starts.contains(&cell));
        let (place, grey) = (Type::whole(self.kind.clone()), Value::Int(model.texts.key("grey")));
        for (cell, &symbol) in shown.take(limits::SHAPES + 1) {
            let at = ("at", (&Value::Int(cell), &place));
            if *style != Style::Numbers && symbol == '.' as i64 {
                let radius = ("radius", (&Value::Int(12), &Type::INT));
                self.add(Figure::Disc, span, &[at, ("colour", (&grey, &Type::TEXT)), radius]);
            } else {
                self.add(Figure::Text, span, &[at, ("label", (&Value::Int(symbol), &style.symbol()))]);
            }
        }
    }

    /// Draws a variable on the board if its type has places, and returns whether it did.
    fn variable(&mut self, index: usize, value: &Value) -> bool {
        let variable = &self.model.variables[index];
        let (ty, span, is_grid) = (variable.ty.present(), variable.span, self.kind != Kind::Text);
        let colour = ("colour", (&Value::Int(index as i64), &Type::INT));
        match ty {
            _ if self.is_place(ty) && is_grid => {
                // The label is the symbol that the disc covers or, if there are several discs, the variable's initial.
                let is_here = |command: &&DrawCommand| {
                    command.figure == Figure::Text && command.get("at").is_some_and(|at| at.0 == value)
                };
                let covered = self.commands.iter().find(is_here).and_then(|command| command.get("label"));
                let is_one_of_several =
                    self.model.variables.iter().filter(|other| self.is_place(&other.ty)).count() > 1;
                let initial = variable.name.chars().flat_map(char::to_uppercase).next().filter(|_| is_one_of_several);
                let label =
                    covered.map_or((initial.map(|c| c as i64).into(), Type::TEXT), |(v, ty)| (v.clone(), ty.clone()));
                self.add(Figure::Disc, span, &[("at", (value, ty)), colour, ("label", (&label.0, &label.1))]);
            }
            _ if self.is_place(ty) => {
                self.add(Figure::Disc, span, &[("at", (value, ty)), colour, ("label", (value, ty))])
            }
            Type::Set(element) if self.is_place(element) => {
                self.add(if is_grid { Figure::Box } else { Figure::Ring }, span, &[("at", (value, ty)), colour]);
            }
            Type::Array(array) if self.is_table(ty) => {
                let is_empty = |item: &Value| match array.element.present().kind() {
                    Some(Kind::Text) => [' ', '.'].map(|c| Value::Int(c as i64)).contains(item),
                    kind => *item == Value::Int(0) && matches!(kind, Some(Kind::Int | Kind::Bool)),
                };
                for (place, item) in array.index.values().zip(value.items()) {
                    let (at, shown) = (("at", (&place, &array.index)), (item, &array.element));
                    match array.element.kind() {
                        _ if *item == Value::None || is_empty(item) => {}
                        Some(Kind::Bool) => self.add(Figure::Box, span, &[at, colour]),
                        Some(Kind::Int) => self.add(Figure::Box, span, &[at, colour, ("label", shown)]),
                        _ => self.add(Figure::Box, span, &[at, ("colour", shown), ("label", shown)]),
                    }
                }
            }
            Type::Array(_) | Type::List(..) => {
                let (each, names) =
                    (ty.part(0).present(), if let Type::Array(array) = ty { &array.index } else { &Type::INT });
                let is_piece = is_grid && matches!(each, Type::Set(cell) if self.is_place(cell));
                if !is_piece && !self.is_place(each) {
                    return false;
                }
                let (figure, parameter) = if is_piece { (Figure::Piece, "cells") } else { (Figure::Disc, "at") };
                for (position, item) in (0..).zip(value.items()) {
                    let name = names.count().map_or(Value::Int(position), |_| names.value_at(position as u64));
                    let colour = ("colour", (&Value::Int(position + index as i64), &Type::INT));
                    self.add(figure, span, &[(parameter, (item, each)), colour, ("label", (&name, names))]);
                }
            }
            _ => return false,
        }
        true
    }
}

/// Adds a row of chips for each of the `listed` variables, below what is in the scene.
pub(super) fn list_variables(scene: &mut Scene, model: &Model, colours: &ColourMap, state: &[Value], listed: &[usize]) {
    let above = scene.bounds();
    let name = |index: usize| Label::new(&model.variables[index].name, 32.0, Colour::GREY);
    let indent = listed.iter().map(|&index| name(index).extent().x).fold(0.0, f64::max) + above.min.x;
    let mut y = above.max.y + ROW_HEIGHT * 0.75;
    for &index in listed {
        let (first, label) = (scene.shapes.len(), name(index));
        scene.shapes.push(Shape::text(Point::new(indent - label.extent().x / 2.0, y), label));
        for row in rows(model, colours, &state[index], model.variables[index].ty.present()) {
            let mut x = indent + 24.0;
            for (text, colour) in row {
                let label = Label::new(&text, 36.0, colour.contrast());
                let size = Point::new((label.extent().x + 32.0).max(70.0), 70.0);
                let area = Bounds::centred(Point::new(x + size.x / 2.0, y), size);
                let chip = Shape::new(Figure::Box, area.centre(), Outline::rectangle(size, 16.0), colour);
                scene.shapes.push(Shape { label: Some(label), ..chip });
                x = area.max.x + 10.0;
            }
            y += ROW_HEIGHT;
        }
        scene.shapes[first..].iter_mut().for_each(|shape| shape.statement = model.variables[index].span.start);
    }
}

/// A value as rows of chips: a table's own rows, or else as many chips as fit in each.
fn rows(model: &Model, colours: &ColourMap, value: &Value, ty: &Type) -> Vec<Vec<(String, Colour)>> {
    let chip = |value: &Value, ty: &Type| {
        let has_few_values = ty.present().count().is_some_and(|count| count <= 64) && matches!(value, Value::Int(_));
        let colour = match ty.present().kind() {
            Some(Kind::Bool) if value.is_true() => Colour::GREEN,
            Some(kind) if has_few_values && *kind != Kind::Bool => colours.of(value, ty.present()),
            _ => Colour::FAINT,
        };
        (model.texts.show(value, ty), colour)
    };
    let chips = |value: &Value, ty: &Type| -> Vec<(String, Colour)> {
        let parts = value.items().iter().cloned().chain(value.members().iter().copied().map(Value::Int));
        let mut chips: Vec<_> = parts.take(MAX_CHIPS + 1).map(|part| chip(&part, ty.part(0))).collect();
        if let Some(last) = chips.get_mut(MAX_CHIPS) {
            *last = ("…".to_owned(), Colour::FAINT);
        }
        chips
    };
    match ty.element() {
        Some(row @ (Type::Array(_) | Type::List(..))) if (1..=MAX_CHIPS).contains(&value.items().len()) => {
            value.items().iter().map(|item| chips(item, row)).collect()
        }
        Some(_) if value.items().len() + value.members().len() > 0 => {
            chips(value, ty).chunks(CHIPS_PER_ROW).map(<[_]>::to_vec).collect()
        }
        _ => vec![vec![chip(value, ty)]],
    }
}
