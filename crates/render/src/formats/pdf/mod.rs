//! Scenes and text on the pages of a PDF, with krilla. Lengths are points, from the top left corner.

mod fonts;

use crate::{Bounds, Colour, Point, Scene, Shape};
pub use fonts::Fonts;
use krilla::color::rgb;
use krilla::geom::{Path, PathBuilder, Transform};
use krilla::num::NormalizedF32;
use krilla::paint::{Fill, LineCap, LineJoin, Stroke};
use krilla::surface::Surface;
use krilla::text::TextDirection;
use svgtypes::{SimplePathSegment, SimplifyingPathParser};
use unmaze_core::Result;
use unmaze_lang::Figure;

/// Colours may print as much the same grey, so every filled shape has a line of this width round it.
const OUTLINE_WIDTH: f64 = 0.5;

/// How a text is set.
#[derive(Clone, Copy)]
pub struct TextStyle {
    pub size: f64,
    pub is_bold: bool,
    pub colour: Colour,
    /// The share of its width that lies left of its place: 0, or a half to centre it.
    pub anchor: f64,
}

pub struct Canvas<'a> {
    pub surface: Surface<'a>,
    pub fonts: &'a mut Fonts,
}

fn paint(colour: Colour, opacity: f64) -> (krilla::paint::Paint, NormalizedF32) {
    let [transparency, red, green, blue] =
        if colour == Colour::PAPER { 0xffffff } else { colour.light_and_dark().0 }.to_be_bytes();
    let opacity = NormalizedF32::new(opacity as f32 * f32::from(!transparency) / 255.0).unwrap_or(NormalizedF32::ONE);
    (rgb::Color::new(red, green, blue).into(), opacity)
}

fn fill(colour: Colour, opacity: f64) -> Fill {
    let (paint, opacity) = paint(colour, opacity);
    Fill { paint, opacity, ..Fill::default() }
}

fn stroke(colour: Colour, opacity: f64, width: f64) -> Stroke {
    let (paint, opacity) = paint(colour, opacity);
    Stroke {
        paint,
        opacity,
        width: width as f32,
        line_cap: LineCap::Round,
        line_join: LineJoin::Round,
        ..Stroke::default()
    }
}

fn path(svg: &str) -> Option<Path> {
    let mut path = PathBuilder::new();
    for segment in SimplifyingPathParser::from(svg).flatten() {
        match segment {
            SimplePathSegment::MoveTo { x, y } => path.move_to(x as f32, y as f32),
            SimplePathSegment::LineTo { x, y } => path.line_to(x as f32, y as f32),
            SimplePathSegment::Quadratic { x1, y1, x, y } => path.quad_to(x1 as f32, y1 as f32, x as f32, y as f32),
            SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => {
                path.cubic_to(x1 as f32, y1 as f32, x2 as f32, y2 as f32, x as f32, y as f32);
            }
            SimplePathSegment::ClosePath => path.close(),
        }
    }
    path.finish()
}

impl Canvas<'_> {
    /// One line, with its baseline at `at`.
    pub fn text(&mut self, text: &str, at: Point, style: TextStyle) -> Result<()> {
        let runs = self.fonts.runs(text, style.is_bold)?;
        let mut x = at.x - style.anchor * style.size * runs.iter().map(|run| run.width).sum::<f64>();
        self.surface.set_stroke(None);
        self.surface.set_fill(Some(fill(style.colour, 1.0)));
        for run in runs {
            let start = krilla::geom::Point::from_xy(x as f32, at.y as f32);
            let direction = if run.is_right_to_left { TextDirection::RightToLeft } else { TextDirection::LeftToRight };
            self.surface.draw_text(start, run.font, style.size as f32, run.text, false, direction);
            x += run.width * style.size;
        }
        Ok(())
    }

    /// The part `shown` of a scene, at `scale` points for each unit, with the middle of its top edge at `top`.
    pub fn scene(&mut self, scene: &Scene, shown: Bounds, top: Point, scale: f64) -> Result<()> {
        let corner = top - Point::new(shown.centre().x, shown.min.y) * scale;
        for shape in &scene.shapes {
            unmaze_limits::grow(512, || 0)?;
            self.outline(shape, corner, scale);
            if let Some(label) = shape.label.as_ref().filter(|label| label.size > 0.0) {
                let at = corner + (shape.pose.apply(label.offset) + Point::new(0.0, 0.35 * label.size)) * scale;
                self.text(
                    &label.text,
                    at,
                    TextStyle { size: label.size * scale, is_bold: true, colour: label.colour, anchor: 0.5 },
                )?;
            }
        }
        Ok(())
    }

    fn outline(&mut self, shape: &Shape, corner: Point, scale: f64) {
        let Some(path) = path(&shape.outline.path) else { return };
        let (origin, (sine, cosine)) =
            (corner + shape.pose.apply(Point::ZERO) * scale, shape.pose.turn.to_radians().sin_cos());
        let [a, b, c, d, e, f] =
            [cosine * scale, sine * scale, -sine * scale, cosine * scale, origin.x, origin.y].map(|it| it as f32);
        let (inside, edge) = match shape.outline.stroke {
            Some(width) => (None, Some(stroke(shape.colour, shape.opacity, width))),
            None => {
                let is_background = shape.colour == Colour::PAPER && shape.figure == Figure::Text;
                let line = if shape.colour.is_fixed() && shape.opacity == 1.0 { Colour::BLACK } else { Colour::GREY };
                (
                    Some(fill(shape.colour, shape.opacity)),
                    (!is_background).then(|| stroke(line, 1.0, OUTLINE_WIDTH / scale)),
                )
            }
        };
        self.surface.push_transform(&Transform::from_row(a, b, c, d, e, f));
        // Seams within a shape are hidden by filling it after its outline.
        let edge = edge.map(|edge| Stroke { width: edge.width * if inside.is_some() { 2.0 } else { 1.0 }, ..edge });
        for (inside, edge) in
            [(None, edge), (inside, None)].into_iter().filter(|(inside, edge)| inside.is_some() || edge.is_some())
        {
            self.surface.set_fill(inside);
            self.surface.set_stroke(edge);
            self.surface.draw_path(&path);
        }
        self.surface.pop();
    }
}
