//! Grids, cells, directions and offsets. Most of it desugars to arithmetic and lookup tables.

use super::calls::MethodCall;
use super::tilings::{self, coordinates, direction_table};
use super::{Checker, build};
use crate::data::{DIRECTIONS, Grid, GridShape, Style, Tiling, Value};
use crate::diagnostic::Span;
use crate::limits;
use crate::syntax::ast::{Argument, Operator};
use crate::tree::{Clause, Expr, Fold, Form, Op, Source};
use crate::types::{Kind, Type};
use std::sync::Arc;

const GRID_METHODS: &[&str] = &["width", "height", "cells", "at", "find", "one", "symbols", "wall", "step"];
const CELL_METHODS: &[&str] = &[
    "row",
    "column",
    "neighbours",
    "mirrored",
    "flipped",
    "transposed",
    "rotated",
    "points_up",
    "flood",
    "min",
    "max",
];
const DIRECTION_METHODS: &[&str] =
    &["opposite", "turned_left", "turned_right", "rows", "columns", "letter", "min", "max"];
const CELL_SET_METHODS: &[&str] = &["len", "toggled", "flood"];
pub(super) const BLANK_GRID: &str = "blank_grid";
/// The symbols of cells that `step` does not enter.
const WALL_SYMBOLS: [&str; 2] = ["#", "█"];
pub(super) const METHODS: [&[&str]; 4] = [GRID_METHODS, CELL_METHODS, DIRECTION_METHODS, CELL_SET_METHODS];

pub(super) fn methods_of(ty: &Type) -> &'static [&'static str] {
    match (ty, ty.kind()) {
        (Type::Grid(..), _) => GRID_METHODS,
        (Type::Set(element), _) if shape_of(element).is_some() => CELL_SET_METHODS,
        (Type::Set(_), _) => &["len", "toggled"],
        (_, Some(Kind::Cell(_))) => CELL_METHODS,
        (_, Some(kind)) if kind.is_direction() => DIRECTION_METHODS,
        _ => &[],
    }
}

pub(super) fn is_offset(ty: &Type) -> bool {
    *ty == Type::offset() || ty.kind().is_some_and(Kind::is_direction)
}

fn shape_of(ty: &Type) -> Option<GridShape> {
    if let Some(Kind::Cell(shape)) = ty.kind() { Some(*shape) } else { None }
}

fn cell_at([row, column]: [Expr; 2], shape: GridShape, span: Span) -> Expr {
    let before = build::arithmetic(Op::Multiply, row, build::int(shape.width, span), span);
    build::cast(build::arithmetic(Op::Add, before, column, span), Type::whole(Kind::Cell(shape)))
}

/// An `answer` that follows from the type of `grid`, which is still evaluated in case it fails or refuses the move.
fn after_evaluating(grid: Expr, answer: Expr) -> Expr {
    let span = answer.span;
    match grid.form {
        Form::Value(_) | Form::Constant(_) | Form::Read(_) => answer,
        _ => build::block(vec![grid, answer], span),
    }
}

/// What an operator does to cells and offsets.
#[derive(Clone, Copy)]
pub(super) enum GeometryOp {
    Scale,
    /// From one cell to another.
    Difference(GridShape),
    /// A step, a shift or a sum, and whether it goes backwards.
    Translate(Op, bool),
}

impl GeometryOp {
    /// The meaning of `left operator right`, if that is about cells and offsets.
    pub fn of(operator: Operator, left: &Type, right: &Type) -> Option<GeometryOp> {
        let scales = |step: &Type, factor: &Type| is_offset(step) && factor.kind() == Some(&Kind::Int);
        let backwards = operator == Operator::Subtract;
        match (operator, left.present()) {
            (Operator::Multiply, _) => (scales(left, right) || scales(right, left)).then_some(GeometryOp::Scale),
            (Operator::Subtract, _) if !is_offset(right) => {
                shape_of(left).filter(|_| left.kind() == right.kind()).map(GeometryOp::Difference)
            }
            _ if !backwards && operator != Operator::Add || !is_offset(right) => None,
            (_, Type::Set(element)) => shape_of(element).map(|_| GeometryOp::Translate(Op::Shift, backwards)),
            _ if is_offset(left) => Some(GeometryOp::Translate(Op::Add, backwards)),
            (_, moved) => shape_of(moved).map(|_| GeometryOp::Translate(Op::Step, backwards)),
        }
    }
}

impl Checker<'_> {
    /// The name and the shape of each constant so far that is a grid.
    pub(super) fn grids(&self) -> impl Iterator<Item = (&str, GridShape)> {
        self.rules.constants.iter().filter_map(|constant| match constant.ty {
            Type::Grid(_, shape) => Some((constant.name.as_str(), shape)),
            _ => None,
        })
    }

    /// A cell's name needs no context where all the model's grids have one shape.
    pub(super) fn unambiguous_cell(&self, name: &str, span: Span) -> Option<Expr> {
        let mut shapes = self.grids().map(|(_, shape)| shape);
        let only = shapes.next().filter(|first| shapes.all(|shape| shape == *first))?;
        self.member_named(&Kind::Cell(only), name, span)
    }

    /// A direction or an offset, as an offset.
    pub(super) fn offset(&mut self, step: Expr) -> Expr {
        if step.ty == Type::offset() {
            return step;
        }
        match self.tiling {
            Tiling::Squares => direction_table(step, Type::offset(), |rows, columns| {
                Value::list(vec![Value::Int(rows), Value::Int(columns)])
            }),
            _ => self.tiled_offset(step),
        }
    }

    /// An offset, made by `combine` from the rows and then from the columns of `step`.
    fn map_components(&mut self, step: Expr, span: Span, combine: impl Fn(Expr, usize) -> Expr) -> Expr {
        let offset = self.offset(step);
        self.with_temp(offset, span, |_, offset| {
            build::apply(
                Op::MakeList,
                [0, 1].map(|part| combine(build::field(offset.clone(), part), part)),
                Type::offset(),
                span,
            )
        })
    }

    pub(super) fn scaled(&mut self, step: Expr, factor: Expr, span: Span) -> Expr {
        self.with_temp(factor, span, |checker, factor| {
            checker.map_components(step, span, |part, _| build::arithmetic(Op::Multiply, part, factor.clone(), span))
        })
    }

    pub(super) fn geometry(&mut self, geometry_op: GeometryOp, left: Expr, right: Expr, span: Span) -> Expr {
        if let (GeometryOp::Translate(Op::Step, is_back), true) =
            (geometry_op, self.tiling != Tiling::Squares && right.ty != Type::offset())
        {
            let direction = if is_back { self.direction_method(right, "opposite") } else { right };
            return self.map_optional(left, span, |checker, from| checker.tiled_step(from, direction, span));
        }
        let (op, step) = match geometry_op {
            GeometryOp::Scale if is_offset(&left.ty) => return self.scaled(left, right, span),
            GeometryOp::Scale => return self.scaled(right, left, span),
            GeometryOp::Difference(shape) => {
                let mut statements = Vec::new();
                let [to, from] = [left, right].map(|cell| coordinates(&self.spill(cell, &mut statements), shape));
                let parts = to.into_iter().zip(from).map(|(to, from)| build::arithmetic(Op::Subtract, to, from, span));
                statements.push(build::apply(Op::MakeList, parts.collect::<Vec<_>>(), Type::offset(), span));
                return build::block(statements, span);
            }
            GeometryOp::Translate(op, false) => (op, self.offset(right)),
            GeometryOp::Translate(op, true) => (op, self.scaled(right, build::int(-1, span), span)),
        };
        if op != Op::Add {
            let ty = left.ty.clone().optional();
            return self
                .map_optional(left, span, |checker, from| checker.off_holes(build::apply(op, [from, step], ty, span)));
        }
        self.with_temp(step, span, |checker, step| {
            checker.map_components(left, span, |part, at| {
                build::arithmetic(op, part, build::field(step.clone(), at), span)
            })
        })
    }

    pub(super) fn geometry_method(&mut self, call: MethodCall) -> Expr {
        let (ty, span, name) = (call.receiver.ty.clone(), call.span, call.name);
        if let Type::Grid(style, shape) = ty {
            return self.grid_method(call, style, shape);
        }
        if name == "flood" {
            return self.flood(call);
        }
        let receiver = self.operation(Op::Cast, call, &[], ty.clone());
        match shape_of(&ty) {
            _ if receiver.ty == Type::Unknown => receiver,
            Some(shape) => {
                self.with_temp(receiver, span, |checker, cell| checker.cell_method(&cell, name, shape, span))
            }
            None => self.direction_method(receiver, name),
        }
    }

    fn flood(&mut self, MethodCall { receiver, name, arguments, span }: MethodCall) -> Expr {
        let seeds = match receiver.ty.clone() {
            Type::Set(_) => receiver,
            cell => build::apply(Op::MakeSet, [receiver], Type::set(cell), span),
        };
        let [open] = arguments else { return self.error(span, "`flood` takes a start and the set of open cells") };
        self.reject_argument_name(name, open);
        let open = self.value(&open.value, Some(&seeds.ty));
        match seeds.ty.join(&open.ty) {
            Some(ty @ Type::Set(_)) => build::apply(Op::Flood, [seeds, open], ty, span),
            _ => self.expected_found("a set of cells", &open),
        }
    }

    fn direction_method(&mut self, direction: Expr, name: &str) -> Expr {
        let turn: fn(i64, i64) -> (i64, i64) = match name {
            "opposite" => |rows, columns| (-rows, -columns),
            "turned_left" | "turned_right" if self.tiling != Tiling::Squares => {
                return self.turned_a_sixth(direction, name == "turned_right");
            }
            "rows" | "columns" if self.tiling != Tiling::Squares => {
                return direction_table(direction, Type::range(-1, 1), |rows, columns| {
                    Value::Int(if name == "rows" { rows } else { columns })
                });
            }
            "turned_left" => |rows, columns| (-columns, rows),
            "turned_right" => |rows, columns| (columns, -rows),
            "letter" => {
                let texts = self.rules.texts.clone();
                return direction_table(direction, Type::TEXT, |rows, columns| {
                    let letters = [["U", "", "D"][(rows + 1) as usize], ["L", "", "R"][(columns + 1) as usize]];
                    Value::Int(texts.key(&letters.concat()))
                });
            }
            _ => return build::field(self.offset(direction), usize::from(name == "columns")),
        };
        let closed = [self.tiling, Tiling::Hexes].map(Type::sides);
        let ty = closed
            .into_iter()
            .take(if self.tiling == Tiling::Squares { 1 } else { 2 })
            .find(|ty| ty.covers(&direction.ty))
            .unwrap_or(Type::whole(Kind::direction()));
        direction_table(direction, ty, |rows, columns| {
            DIRECTIONS
                .iter()
                .position(|&(_, r, c)| (r, c) == turn(rows, columns))
                .map(|position| position as i64)
                .into()
        })
    }

    fn cell_method(&mut self, cell: &Expr, name: &str, shape: GridShape, span: Span) -> Expr {
        let [row, column] = coordinates(cell, shape);
        let from_one = |part, max| build::apply(Op::Add, [part, build::int(1, span)], Type::range(1, max), span);
        let reflected = |part, size: i64| build::arithmetic(Op::Subtract, build::int(size - 1, span), part, span);
        match name {
            "row" => from_one(row, shape.height),
            "column" => from_one(column, shape.width),
            "neighbours" => self.neighbours(cell, span),
            // Otherwise a triangle would take the place of one that points the other way.
            "mirrored" | "flipped"
                if matches!(shape.tiling, Tiling::Triangles { .. })
                    && (if name == "mirrored" { shape.width + 1 } else { shape.height }) % 2 == 1 =>
            {
                let need = if name == "mirrored" { "an odd width" } else { "an even height" };
                self.error(span, format!("triangles can be {name} only on a board of {need}"))
            }
            "mirrored" => cell_at([row, reflected(column, shape.width)], shape, span),
            "flipped" => cell_at([reflected(row, shape.height), column], shape, span),
            "rotated" => self.rotated(cell, shape, span),
            "points_up" => tilings::points_up(cell, shape),
            _ if shape.width == shape.height && shape.tiling == Tiling::Squares => cell_at([column, row], shape, span),
            _ => self.error(span, "only the cells of a square grid can be transposed"),
        }
    }

    fn neighbours(&mut self, cell: &Expr, span: Span) -> Expr {
        let (side, sides) = (self.new_local(), Type::sides(self.tiling));
        let next = self.step(cell.clone(), build::read_local(side, sides.clone(), span), span);
        let clauses =
            vec![Clause::For(side, Source::Type(sides)), Clause::If(build::not(build::is_none(next.clone())))];
        let form = Form::Fold(Fold::Set, clauses, Box::new(build::cast(next, cell.ty.clone())));
        Expr { form, ty: Type::set(cell.ty.clone()), span }
    }

    /// The cell next to `from` in a direction, within the type of `from`.
    fn step(&mut self, from: Expr, direction: Expr, span: Span) -> Expr {
        if self.tiling != Tiling::Squares {
            return self.tiled_step(from, direction, span);
        }
        let ty = from.ty.clone().optional();
        build::apply(Op::Step, [from, self.offset(direction)], ty, span)
    }

    /// A grid of dots. Its size is a part of its type, and so must be known now.
    pub(super) fn blank_grid(&mut self, arguments: &[Argument], span: Span) -> Expr {
        let side = Type::range(1, limits::ELEMENTS as i64);
        let parameters = ["rows", "columns"].map(|name| (name.to_owned(), side.clone()));
        let size = self.const_eval(|checker| match checker.arguments(BLANK_GRID, &parameters, arguments, span) {
            Some(sides) => build::apply(Op::MakeList, sides, Type::array_of_length(2, side), span),
            None => checker.error_expr(span),
        });
        let Some((size, _)) = size else { return self.error_expr(span) };
        match GridShape::new(size.items()[1].int() as usize, size.items()[0].int() as usize) {
            Ok(shape) => {
                let grid = Grid { shape, symbols: vec!['.' as i64; shape.area() as usize], walls: Vec::new() };
                self.drawing_literal(Style::Grid, Value::Grid(grid.into()), span)
            }
            Err(message) => self.error(span, message),
        }
    }

    fn grid_method(&mut self, call: MethodCall, style: Style, shape: GridShape) -> Expr {
        let (cell, span) = (Type::whole(Kind::Cell(shape)), call.span);
        let cells = Type::set(cell.clone());
        let all = |checker: &mut Self| {
            let missing = if checker.all_cells.contains_key(&shape) { 0 } else { shape.area() as usize };
            if unmaze_limits::grow(missing, || size_of::<i64>() * missing).is_err() {
                return checker.error(span, "a limit leaves no room for this");
            }
            let all =
                checker.all_cells.entry(shape).or_insert_with(|| Value::Set(Arc::new((0..shape.area()).collect())));
            build::value(all.clone(), cells.clone(), span)
        };
        match (call.name, call.arguments.is_empty()) {
            ("width", true) => after_evaluating(call.receiver, build::int(shape.width, span)),
            ("height", true) => after_evaluating(call.receiver, build::int(shape.height, span)),
            ("width" | "height", false) => self.error(span, "this takes no arguments"),
            ("cells", is_whole) if style.has_holes() => {
                let (name, arguments, except) = (call.name, call.arguments, [("except", style.symbol())]);
                self.with_temp(call.receiver, span, |checker, receiver| {
                    let holes = checker.holes(receiver.clone(), shape);
                    let board = build::apply(Op::Difference, [all(checker), holes], cells.clone(), span);
                    if is_whole {
                        return board;
                    }
                    let call = MethodCall { receiver, name, arguments, span };
                    let left_out = checker.operation(Op::Find, call, &except, cells.clone());
                    build::apply(Op::Difference, [board, left_out], cells.clone(), span)
                })
            }
            ("cells", true) => after_evaluating(call.receiver, all(self)),
            ("cells", false) => {
                let left_out = self.operation(Op::Find, call, &[("except", style.symbol())], cells.clone());
                build::apply(Op::Difference, [all(self), left_out], cells.clone(), span)
            }
            ("at", _) => {
                let parameters = [("row", shape.height), ("column", shape.width)]
                    .map(|(name, max)| (name.to_owned(), Type::range(1, max)));
                let place = self.arguments("at", &parameters, call.arguments, span);
                let Some(Ok(place)) = place.map(<[Expr; 2]>::try_from) else { return self.error_expr(span) };
                let from_zero = place.map(|part| build::arithmetic(Op::Subtract, part, build::int(1, span), span));
                after_evaluating(call.receiver, cell_at(from_zero, shape, span))
            }
            ("find", _) => self.operation(Op::Find, call, &[("symbols", style.symbol())], cells.clone()),
            ("one", _) => self.operation(Op::One, call, &[("symbols", style.symbol())], cell),
            ("symbols", true) => self.operation(Op::Symbols, call, &[], Type::set(style.symbol())),
            ("symbols", false) => {
                self.operation(Op::Symbols, call, &[("except", style.symbol())], Type::set(style.symbol()))
            }
            ("step", _) => self.grid_step(call, style, cell),
            _ => self.operation(Op::Wall, call, &[("cell", cell), ("side", Type::dir())], Type::BOOL),
        }
    }

    /// `grid.step(cell, side)`: the next cell, unless the edge, a thin wall or a block is in the way.
    fn grid_step(&mut self, call: MethodCall, style: Style, cell: Type) -> Expr {
        let (span, ty) = (call.span, cell.clone().optional());
        let parameters = [
            ("cell".to_owned(), cell.clone()),
            ("side".to_owned(), if style.has_holes() { Type::whole(Kind::direction()) } else { Type::dir() }),
        ];
        let arguments = self.arguments("step", &parameters, call.arguments, span);
        let Some(Ok([from, side])) = arguments.map(<[Expr; 2]>::try_from) else { return self.error_expr(span) };
        let mut statements = Vec::new();
        let [grid, from, side] = [call.receiver, from, side].map(|part| self.spill(part, &mut statements));
        let next = self.step(from.clone(), side.clone(), span);
        let next = self.spill(next, &mut statements);
        let symbol = build::apply(Op::Index, [grid.clone(), build::cast(next.clone(), cell)], style.symbol(), span);
        let blocks = WALL_SYMBOLS.iter().filter(|_| style != Style::Numbers);
        let is_walled = if style.has_holes() {
            build::boolean(false, span)
        } else {
            build::apply(Op::Wall, [grid, from, side], Type::BOOL, span)
        };
        let is_blocked = blocks.fold(build::or(build::is_none(next.clone()), is_walled), |blocked, block| {
            build::or(blocked, build::predicate(Op::Equal, symbol.clone(), self.literal_text(block, span), span))
        });
        statements.push(build::branch(is_blocked, build::none(span), next, ty, span));
        build::block(statements, span)
    }
}
