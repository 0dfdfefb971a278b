//! Steps and turns on hexagons and triangles. They desugar to tables, and to the steps of the rectangle that holds them.

use super::{Checker, build};
use crate::data::{DIRECTIONS, GridShape, HOLE, Style, Tiling, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::syntax::Syntax;
use crate::syntax::ast::{DeclKind, Node};
use crate::tree::{Expr, Form, Op, Rules};
use crate::types::{Kind, Type};
use std::collections::HashMap;

/// The six directions, clockwise, by their positions in [`DIRECTIONS`].
const CLOCKWISE: [usize; 6] = [3, 7, 6, 2, 4, 5];
/// A step that leaves any grid.
const NOWHERE: (i64, i64) = (limits::ELEMENTS as i64, 0);

/// The tiling of a model's first drawn grid. Which of its triangles point up is for each grid to say.
pub(super) fn of_model(syntax: &Syntax) -> Tiling {
    let tiling = |kind: &DeclKind| match kind {
        DeclKind::Value { value, .. } => match value.node {
            Node::Drawing(Style::Hexes, ..) => Some(Tiling::Hexes),
            Node::Drawing(Style::Triangles, ..) => Some(Tiling::Triangles { up_parity: 0 }),
            Node::Drawing(style, ..) if style != Style::Graph => Some(Tiling::Squares),
            _ => None,
        },
        _ => None,
    };
    syntax.declarations.iter().find_map(|declaration| tiling(&declaration.kind)).unwrap_or_default()
}

pub(super) fn suits(style: Style, tiling: Tiling) -> bool {
    match tiling {
        Tiling::Squares => !style.has_holes(),
        Tiling::Hexes => style == Style::Hexes,
        Tiling::Triangles { .. } => style == Style::Triangles,
    }
}

/// Grids of one size have one type of cell, and a step goes by the holes of the first. So all must have the same holes.
pub(super) fn unlike_outlines(rules: &Rules, values: &[Value]) -> Option<Diagnostic> {
    let mut firsts = HashMap::new();
    for (constant, value) in rules.constants.iter().zip(values) {
        let Value::Grid(grid) = value else { continue };
        if grid.shape.tiling == Tiling::Squares {
            continue;
        }
        let (name, cells) = firsts.entry(grid.shape).or_insert_with(|| (&constant.name, grid.cells()));
        if *cells != grid.cells() {
            let message = format!("`{}` has the size of `{name}`, but not its outline", constant.name);
            return Some(
                Diagnostic::new(constant.span, message).hint("draw the same cells in both, with `#` for a closed one"),
            );
        }
    }
    None
}

/// The entry for `direction` in a table made by `entry` from each direction's rows and columns.
pub(super) fn direction_table(direction: Expr, ty: Type, entry: impl Fn(i64, i64) -> Value) -> Expr {
    let (table, span) = (DIRECTIONS.iter().map(|&(_, rows, columns)| entry(rows, columns)).collect(), direction.span);
    let compass = Type::whole(Kind::direction());
    let element = if ty.kind().is_some_and(Kind::is_direction) { compass.clone() } else { ty.clone() };
    build::apply(
        Op::Index,
        [build::value(Value::list(table), Type::array(compass, element), span), direction],
        ty,
        span,
    )
}

/// The row and the column of a cell, from 0.
pub(super) fn coordinates(cell: &Expr, shape: GridShape) -> [Expr; 2] {
    let number = build::cast(cell.clone(), Type::INT);
    [Op::Divide, Op::Remainder]
        .map(|op| build::arithmetic(op, number.clone(), build::int(shape.width, cell.span), cell.span))
}

fn position_of(rows: i64, columns: i64) -> usize {
    DIRECTIONS.iter().position(|&(_, r, c)| (r, c) == (rows, columns)).expect("a table is made of the directions")
}

fn offset_table(direction: Expr, tiling: Tiling, points_up: bool) -> Expr {
    direction_table(direction, Type::offset(), |rows, columns| {
        let (rows, columns) = tiling.offset(position_of(rows, columns), points_up).unwrap_or(NOWHERE);
        Value::list(vec![Value::Int(rows), Value::Int(columns)])
    })
}

pub(super) fn points_up(cell: &Expr, shape: GridShape) -> Expr {
    let (span, [row, column]) = (cell.span, coordinates(cell, shape));
    let Tiling::Triangles { up_parity } = shape.tiling else { return build::boolean(false, span) };
    let parity =
        build::arithmetic(Op::Remainder, build::arithmetic(Op::Add, row, column, span), build::int(2, span), span);
    build::predicate(Op::Equal, parity, build::int(up_parity.into(), span), span)
}

impl Checker<'_> {
    pub(super) fn tiled_offset(&mut self, direction: Expr) -> Expr {
        if self.tiling == Tiling::Hexes {
            return offset_table(direction, self.tiling, false);
        }
        let error = Diagnostic::new(
            direction.span,
            "on triangles a direction is no offset, since its step depends on the cell",
        );
        self.fail(error.hint("move one cell at a time, as in `cell + d + d`"))
    }

    pub(super) fn tiled_step(&mut self, from: Expr, direction: Expr, span: Span) -> Expr {
        let Some(&Kind::Cell(shape)) = from.ty.kind() else { return self.error_expr(span) };
        let (ty, mut statements) = (from.ty.clone().optional(), Vec::new());
        let [from, direction] = [from, direction].map(|part| self.spill(part, &mut statements));
        let [up, down] = [true, false].map(|points_up| {
            build::apply(
                Op::Step,
                [from.clone(), offset_table(direction.clone(), shape.tiling, points_up)],
                ty.clone(),
                span,
            )
        });
        let next = if shape.tiling == Tiling::Hexes {
            down
        } else {
            build::branch(points_up(&from, shape), up, down, ty, span)
        };
        statements.push(self.off_holes(next));
        build::block(statements, span)
    }

    /// The model's first grid of a shape, whose holes those of all its cells are taken to be.
    fn board_of(&mut self, shape: GridShape, span: Span) -> Option<Expr> {
        let index = self.rules.constants.iter().position(|it| matches!(it.ty, Type::Grid(_, own) if own == shape))?;
        let constant = &self.rules.constants[index];
        self.context.usage.params.extend(constant.definition.params.iter().chain(constant.is_param.then_some(&index)));
        Some(Expr { form: Form::Constant(index), ty: constant.ty.clone(), span })
    }

    pub(super) fn holes(&mut self, grid: Expr, shape: GridShape) -> Expr {
        let span = grid.span;
        build::apply(Op::Find, [grid, self.literal_text(" ", span)], Type::set(Type::whole(Kind::Cell(shape))), span)
    }

    /// An optional cell or set of cells, or `none` if it is on a hole.
    pub(super) fn off_holes(&mut self, moved: Expr) -> Expr {
        let (ty, span) = (moved.ty.clone(), moved.span);
        let cell = ty.present().element().unwrap_or(ty.present()).clone();
        let Some(&Kind::Cell(shape)) = cell.kind().filter(|_| self.tiling != Tiling::Squares) else { return moved };
        let Some(board) = self.board_of(shape, span) else { return moved };
        self.map_optional(moved, span, |checker, moved| {
            let is_on_hole = if moved.ty == cell {
                let symbol = build::apply(Op::Index, [board, moved.clone()], Type::TEXT, span);
                build::predicate(Op::Equal, symbol, build::value(Value::Int(HOLE), Type::TEXT, span), span)
            } else {
                let holes = checker.holes(board, shape);
                let common = build::apply(Op::Intersection, [moved.clone(), holes], moved.ty.clone(), span);
                build::predicate(Op::Less, build::int(0, span), build::length(common), span)
            };
            build::branch(is_on_hole, build::none(span), moved, ty, span)
        })
    }

    pub(super) fn turned_a_sixth(&mut self, direction: Expr, is_clockwise: bool) -> Expr {
        let six = Type::sides(Tiling::Hexes);
        if !six.covers(&direction.ty) {
            let error = Diagnostic::new(direction.span, "only the six directions of `Compass` turn on this grid");
            return self.fail(error.hint("`up` and `down` lie between two of them"));
        }
        direction_table(direction, six, |rows, columns| {
            let position = CLOCKWISE.iter().position(|&it| it == position_of(rows, columns)).unwrap_or(0);
            Value::Int(CLOCKWISE[(position + if is_clockwise { 1 } else { 5 }) % 6] as i64)
        })
    }

    /// The image of a cell under the least clockwise turn that takes the board to itself.
    pub(super) fn rotated(&mut self, cell: &Expr, shape: GridShape, span: Span) -> Expr {
        let holes = self.const_eval(|checker| {
            match checker.board_of(shape, span).filter(|_| shape.tiling != Tiling::Squares) {
                Some(board) => checker.holes(board, shape),
                None => build::value(Value::set(Vec::new()), Type::set(Type::INT), span),
            }
        });
        let Some((holes, _)) = holes else { return self.error_expr(span) };
        let cells: Vec<i64> = (0..shape.area()).filter(|cell| holes.members().binary_search(cell).is_err()).collect();
        let Some(turn) = shape.isometries(&cells).into_iter().find(|it| !it.is_reflection && it.degrees > 0) else {
            return self.error(span, "no turn takes this board to itself");
        };
        let (whole, images) = (Type::whole(Kind::Cell(shape)), turn.images.into_iter().map(Value::Int).collect());
        let table = build::value(Value::list(images), Type::array(whole.clone(), whole.clone()), span);
        build::apply(Op::Index, [table, cell.clone()], whole, span)
    }
}
