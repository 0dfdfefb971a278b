//! Rasterizes SVG, with resvg.

use resvg::{tiny_skia, usvg};
use std::time::Duration;
use unmaze_core::{Error, Limit, Result};

/// A larger picture is scaled down to this many pixels.
const MAX_PIXELS: f32 = 64e6;
const MAX_SIDE: f32 = 16_000.0;
/// Nanoseconds and bytes for a pixel, and for a byte of SVG, as measured on x86-64.
const PER_PIXEL: (u64, u64) = (50, 9);
const PER_SVG_BYTE: (u64, u64) = (250, 12);

/// An SVG as a PNG in the light theme, with `scale` pixels for each of the SVG's.
pub fn render(svg: &str, scale: f32) -> Result<Vec<u8>> {
    rasterize(svg, scale, &options())?.encode_png().map_err(cannot)
}

pub(super) fn options() -> usvg::Options<'static> {
    let mut options = usvg::Options::default();
    options.fontdb_mut().load_system_fonts();
    // So that there is text on a machine that has no fonts.
    options.fontdb_mut().load_font_data(dejavu::sans::bold().to_vec());
    options
}

fn cannot(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("cannot make a PNG: {cause}"))
}

/// resvg cannot be interrupted, so it is started only if the limits leave what it is likely to take.
fn reserve(pixels: u64, svg: &str) -> Result<(), Limit> {
    let svg_bytes = svg.len() as u64;
    unmaze_limits::reserve((pixels * PER_PIXEL.1 + svg_bytes * PER_SVG_BYTE.1) as usize)?;
    let time = Duration::from_nanos(pixels * PER_PIXEL.0 + svg_bytes * PER_SVG_BYTE.0);
    if unmaze_limits::time_left().is_some_and(|left| left < time) { Err(Limit::Time) } else { Ok(()) }
}

pub(super) fn rasterize(svg: &str, scale: f32, options: &usvg::Options) -> Result<tiny_skia::Pixmap> {
    reserve(0, svg)?;
    let tree = usvg::Tree::from_str(svg, options).map_err(cannot)?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = scale.min((MAX_PIXELS / (width * height)).sqrt()).min(MAX_SIDE / width.max(height));
    let pixels = |side: f32| (side * scale).ceil().max(1.0) as u32;
    reserve(u64::from(pixels(width)) * u64::from(pixels(height)), svg)?;
    let mut canvas =
        tiny_skia::Pixmap::new(pixels(width), pixels(height)).ok_or_else(|| cannot("the picture is too large"))?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut canvas.as_mut());
    Ok(canvas)
}
