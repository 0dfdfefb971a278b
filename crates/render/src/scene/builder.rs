//! Builds a scene from the draw commands of a view.

use super::colour_map::ColourMap;
use super::graph::{self, GraphDrawing};
use super::{ARROWS, Label, Outline, Scene, Shape, default_view, grid, outline};
use crate::{Bounds, CELL, Cell, Colour, Point, Pose};
use std::collections::HashMap;
use std::sync::Arc;
use unmaze_core::State;
use unmaze_core::text::shortened;
use unmaze_lang::{Diagnostic, DrawCommand, Figure, Grid, GridShape, Kind, Model, Span, Tiling, Type, Value, limits};

/// The most cells in a grid that is drawn.
const MAX_CELLS: i64 = 1 << 20;
/// Lengths and coordinates are clamped to this.
const MAX_LENGTH: i64 = 1_000_000;

/// Builds the scenes of one model. It caches the shapes of grids and the layout of a graph, so reuse it.
pub struct SceneBuilder {
    model: Model,
    colours: ColourMap,
    tiling: Tiling,
    graph: Option<GraphDrawing>,
    /// For each statement that draws a grid, the grid that it last drew and its shapes.
    grid_shapes: HashMap<Span, (Value, Vec<Shape>)>,
    /// The grid whose cells the view has drawn on, for scenes that do not draw a grid itself.
    implied_grid: Option<Arc<Grid>>,
}

impl SceneBuilder {
    /// A builder for the states of `model`.
    pub fn new(model: &Model) -> SceneBuilder {
        SceneBuilder {
            model: model.clone(),
            colours: ColourMap::new(model),
            tiling: model.tiling(),
            graph: None,
            grid_shapes: HashMap::new(),
            implied_grid: None,
        }
    }

    /// The scene of a state of this model. An error in the view is reported with its place and the state.
    pub fn scene(&mut self, state: &State) -> unmaze_core::Result<Scene> {
        self.build(state.values()).map_err(|error| state.puzzle().error_in(state.values(), None, error))
    }

    /// The colour that a view gets for a symbol, if it uses the symbol as a colour.
    pub fn colour_of(&self, symbol: &str) -> Colour {
        self.colours.of_text(symbol)
    }

    fn build(&mut self, state: &[Value]) -> Result<Scene, Diagnostic> {
        let (commands, listed) = match self.model.draw_commands(state)? {
            Some(commands) => (commands, Vec::new()),
            None => default_view::commands(&self.model, state),
        };
        let (mut scene, mut frames) = (Scene::default(), Vec::<Pose>::new());
        let mut weight = 0;
        for command in &commands {
            let frame = frames.last().copied().unwrap_or_default();
            match command.figure {
                Figure::End => _ = frames.pop(),
                Figure::At => {
                    let origin = frame.apply(self.place(command, "origin")?.unwrap_or_default());
                    let turn = command.get("turn").map_or(0, |(turn, _)| turn.int() % 360);
                    frames.push(Pose { origin, turn: frame.turn + turn as f64, at: Point::ZERO });
                }
                _ => {
                    if let Some((Value::Grid(grid), _)) = command.get("grid").filter(|_| frames.is_empty()) {
                        scene.grid.get_or_insert_with(|| Arc::clone(grid));
                    }
                    if frames.is_empty() && self.implied_grid.is_none() {
                        self.implied_grid = implied_grid(command).map(Arc::new);
                    }
                    self.check_colour(command)?;
                    for mut shape in self.shapes(command)? {
                        (shape.statement, shape.pose) = (command.span.start, Pose { at: shape.pose.at, ..frame });
                        shape.opacity = length(command, "opacity", 100.0).min(100.0) / 100.0;
                        shape.tiling = self.tiling_of(command);
                        if !frames.is_empty() {
                            shape.cells.clear();
                        }
                        weight += shape.weight() + command.bindings.len();
                        unmaze_limits::grow(256, || 0).map_err(|limit| error(command.span, limit.name().to_owned()))?;
                        scene.bindings.extend(command.bindings.iter().map(|binding| (binding.clone(), shape.bounds())));
                        // An invisible shape that is tied to a move only marks an area.
                        if shape.opacity > 0.0 || command.bindings.is_empty() {
                            scene.shapes.push(shape);
                        }
                    }
                }
            }
            if weight > limits::SHAPES {
                let message = format!("this draws more than the limit of {} shapes", limits::SHAPES);
                return Err(error(command.span, message));
            }
        }
        scene.grid = scene.grid.or_else(|| self.implied_grid.clone());
        default_view::list_variables(&mut scene, &self.model, &self.colours, state, &listed);
        Ok(scene.with_keys())
    }

    /// That of the cells on which a command draws. Two grids of triangles may start differently.
    fn tiling_of(&self, command: &DrawCommand) -> Tiling {
        match first_argument(command) {
            Some((_, Type::Grid(_, shape))) => shape.tiling,
            _ => implied_shape(command).map_or(self.tiling, |shape| shape.tiling),
        }
    }

    fn shapes(&mut self, command: &DrawCommand) -> Result<Vec<Shape>, Diagnostic> {
        // A command whose first argument is `none` draws nothing.
        let Some((value, ty)) = first_argument(command) else { return Ok(Vec::new()) };
        Ok(match (command.figure, value, ty) {
            (Figure::Grid, Value::Grid(grid), Type::Grid(style, shape)) => {
                if shape.area() > MAX_CELLS {
                    return Err(error(command.span, format!("this grid has over {MAX_CELLS} cells, too many to draw")));
                }
                let cached = self.grid_shapes.remove(&command.span).filter(|(drawn, _)| drawn == value);
                let shapes = cached.unwrap_or_else(|| (value.clone(), grid::shapes(grid, *style)));
                self.grid_shapes.entry(command.span).or_insert(shapes).1.clone()
            }
            (Figure::Graph, ..) => {
                let cached = self.graph.take().filter(|graph| graph.value == *value);
                self.graph.insert(cached.unwrap_or_else(|| GraphDrawing::new(value, &self.model.texts))).shapes.clone()
            }
            (Figure::Line | Figure::Arrow, ..) => self.line(command)?,
            (Figure::Piece | Figure::Fill, ..) => self.region(command, self.places(value, ty, command.span)?),
            (Figure::Polygon, ..) => {
                let corners: Vec<Point> = self.places(value, ty, command.span)?.iter().map(|place| place.0).collect();
                let centre = Bounds::around(corners.iter().copied()).centre();
                let outline = Outline::polygon(&corners.iter().map(|&at| at - centre).collect::<Vec<_>>(), 3.0);
                vec![self.labelled(command, Shape::new(command.figure, centre, outline, self.colour(command)))]
            }
            _ => {
                let prototype = self.centred(command);
                let place = |(at, cell): (Point, Option<Cell>)| Shape {
                    pose: Pose { at, ..prototype.pose },
                    cells: cell.into_iter().collect(),
                    ..prototype.clone()
                };
                self.places(value, ty, command.span)?.into_iter().map(place).collect()
            }
        })
    }

    /// A figure that takes one place, centred on the origin.
    fn centred(&self, command: &DrawCommand) -> Shape {
        let (radius, colour) = (length(command, "radius", 36.0), self.colour(command));
        let outline = match command.figure {
            Figure::Disc => Outline::disc(radius),
            Figure::Ring => Outline::ring(radius, length(command, "width", 8.0)),
            Figure::Star => Outline::star(radius),
            Figure::Arc => {
                Outline::arc(radius, length(command, "width", 8.0), number(command, "start"), number(command, "end"))
            }
            Figure::Box => {
                let width = length(command, "width", 84.0);
                Outline::rectangle(Point::new(width, length(command, "height", width)), length(command, "corner", 16.0))
            }
            _ => {
                let label = Label::new(&self.label(command).unwrap_or_default(), length(command, "size", 44.0), colour);
                let is_in_cell = command.get("at").is_some_and(|(_, ty)| matches!(ty.kind(), Some(Kind::Cell(_))));
                return Shape::text(Point::ZERO, if is_in_cell { label.fit_width(CELL * 0.9) } else { label });
            }
        };
        self.labelled(command, Shape::new(command.figure, Point::ZERO, outline, colour))
    }

    fn line(&self, command: &DrawCommand) -> Result<Vec<Shape>, Diagnostic> {
        let (Some(start), Some((to, ty))) = (command.get("from"), command.get("to")) else { return Ok(Vec::new()) };
        let Some(&(from, cell)) = self.places(start.0, start.1, command.span)?.first() else { return Ok(Vec::new()) };
        let is_direction = ty.kind().is_some_and(Kind::is_direction);
        let (end, last) = if is_direction {
            (Point::heading(self.tiling, to.int() as usize) * (CELL * 0.42), None)
        } else {
            self.places(to, ty, command.span)?.first().map_or((Point::ZERO, None), |&(end, last)| (end - from, last))
        };
        let draw = if command.figure == Figure::Arrow { Outline::arrow } else { Outline::line };
        let (width, bend) = (length(command, "width", 6.0), number(command, "bend"));
        let mut shapes = vec![Shape::new(command.figure, from, draw(end, width, bend), self.colour(command))];
        if let Some((first, last)) = cell.zip(last).filter(|_| self.tiling == Tiling::Squares) {
            shapes[0].cells = grid::straight_run(first, last);
        } else if let Some(cell) = cell.filter(|_| is_direction) {
            // It has no size: only the terminal shows it.
            shapes[0].label = Some(Label::new(ARROWS[to.int() as usize], 0.0, Colour::INK));
            shapes[0].cells.push(cell);
        }
        shapes.extend(self.label(command).map(|text| graph::link_label(from + outline::middle(end, bend), &text)));
        Ok(shapes)
    }

    fn region(&self, command: &DrawCommand, places: Vec<(Point, Option<Cell>)>) -> Vec<Shape> {
        let cells: Vec<Cell> = places.iter().filter_map(|place| place.1).collect();
        let Some(&first) = cells.iter().min() else { return Vec::new() };
        let (inset, radius) = if command.figure == Figure::Piece { (6.0, 22.0) } else { (2.0, 6.0) };
        let outline = match self.tiling_of(command) {
            Tiling::Squares => Outline::cells(&cells, first, inset, radius),
            tiling => Outline::tiles(tiling, &cells, first, inset, command.figure == Figure::Piece),
        };
        let origin = Point::of_tile(self.tiling_of(command), first);
        let size = outline.bounds.inflated(inset).size() * (1.0 / CELL);
        let (is_rectangle, centre) =
            (self.tiling == Tiling::Squares && size.x * size.y < cells.len() as f64 + 0.5, outline.bounds.centre());
        let shape = Shape { cells, ..Shape::new(command.figure, origin, outline, self.colour(command)) };
        let mut shape = self.labelled(command, shape);
        if let Some(label) = &mut shape.label {
            let offsets = places.iter().map(|place| place.0 - origin);
            let nearest = offsets.min_by(|a, b| (*a - centre).length().total_cmp(&(*b - centre).length()));
            label.offset = nearest.filter(|_| !is_rectangle).unwrap_or(centre);
        }
        vec![shape]
    }

    fn labelled(&self, command: &DrawCommand, shape: Shape) -> Shape {
        let (size, is_hollow) = (shape.outline.bounds.size(), shape.outline.stroke.is_some());
        let colour = if is_hollow { Colour::INK } else { shape.colour.contrast() };
        let label = |text: String| Label::new(&text, (size.y * 0.62).min(44.0), colour).fit_width(size.x * 0.84);
        Shape { label: self.label(command).map(label), ..shape }
    }

    fn label(&self, command: &DrawCommand) -> Option<String> {
        let (value, ty) = command.get("label")?;
        let is_direction = ty.kind().is_some_and(Kind::is_direction);
        let text =
            if is_direction { ARROWS[value.int() as usize].to_owned() } else { self.model.texts.show(value, ty) };
        (!text.trim().is_empty()).then_some(text)
    }

    /// Any value can be a colour, but a text like `#12345` is a mistyped hex code.
    fn check_colour(&self, command: &DrawCommand) -> Result<(), Diagnostic> {
        let written =
            command.get("colour").filter(|(_, ty)| self.model.view.is_some() && ty.kind() == Some(&Kind::Text));
        match written.map(|(value, ty)| self.model.texts.show(value, ty)) {
            Some(text) if text.starts_with('#') && text.len() > 1 && Colour::named(&text).is_none() => {
                Err(Diagnostic {
                    hints: vec!["write three or six hex digits, as in \"#f00\" or \"#3d7fd9\"".to_owned()],
                    ..error(command.span, format!("`{}` is not a colour", shortened(&text, 40)))
                })
            }
            _ => Ok(()),
        }
    }

    fn colour(&self, command: &DrawCommand) -> Colour {
        match (command.get("colour"), command.figure) {
            (Some((value, ty)), _) => self.colours.of(value, ty),
            (None, Figure::Text | Figure::Line | Figure::Arrow | Figure::Arc | Figure::Ring) => Colour::INK,
            (None, Figure::Star) => Colour::YELLOW,
            (None, _) => Colour::BLUE,
        }
    }

    fn place(&self, command: &DrawCommand, parameter: &str) -> Result<Option<Point>, Diagnostic> {
        let Some((value, ty)) = command.get(parameter) else { return Ok(None) };
        Ok(self.places(value, ty, command.span)?.first().map(|place| place.0))
    }

    /// The points that a place or a collection of places stands for, with their cells.
    fn places(&self, value: &Value, ty: &Type, span: Span) -> Result<Vec<(Point, Option<Cell>)>, Diagnostic> {
        Ok(match (value, ty.present().kind()) {
            (Value::Int(number), Some(Kind::Cell(shape))) => {
                let cell = grid::cell_of(*shape, *number);
                vec![(Point::of_tile(shape.tiling, cell), Some(cell))]
            }
            (Value::Int(key), _) => {
                let point = self.graph.as_ref().and_then(|graph| graph.places.get(key));
                let name = || self.model.texts.text(*key);
                let missing = || error(span, format!("`{}` is not a place of a graph that has been drawn", name()));
                vec![(*point.ok_or_else(missing)?, None)]
            }
            (Value::List(pair), _) if pair.len() == 2 && ty.part(0).kind() == Some(&Kind::Int) => {
                vec![(Point::new(clamped(&pair[0]), clamped(&pair[1])), None)]
            }
            _ => {
                let members = value.members().iter().copied().map(Value::Int).chain(value.items().iter().cloned());
                let each: Result<Vec<_>, _> = members.map(|member| self.places(&member, ty.part(0), span)).collect();
                each?.concat()
            }
        })
    }
}

/// What a command draws, or where.
fn first_argument(command: &DrawCommand) -> Option<(&Value, &Type)> {
    ["at", "from", "corners", "cells", "grid", "graph"].iter().find_map(|name| command.get(name))
}

/// The shape of the grid on whose cells a command draws.
fn implied_shape(command: &DrawCommand) -> Option<GridShape> {
    let mut types = std::iter::successors(Some(first_argument(command)?.1), |ty| ty.present().element());
    if let Kind::Cell(shape) = *types.find_map(|ty| ty.present().kind())? { Some(shape) } else { None }
}

/// An empty grid of that shape.
fn implied_grid(command: &DrawCommand) -> Option<Grid> {
    let shape = implied_shape(command)?;
    (shape.area() <= MAX_CELLS).then(|| Grid { shape, symbols: Vec::new(), walls: Vec::new() })
}

fn error(span: Span, message: String) -> Diagnostic {
    Diagnostic { span, message, hints: Vec::new() }
}

fn clamped(value: &Value) -> f64 {
    value.int().clamp(-MAX_LENGTH, MAX_LENGTH) as f64
}

fn number(command: &DrawCommand, parameter: &str) -> f64 {
    command.get(parameter).map_or(0.0, |(value, _)| clamped(value))
}

fn length(command: &DrawCommand, parameter: &str, default: f64) -> f64 {
    command.get(parameter).map_or(default, |(value, _)| clamped(value).max(0.0))
}
