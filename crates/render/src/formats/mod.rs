//! The output formats. Each is a module that takes a [`Scene`](crate::Scene), or the SVG of any picture.

#[cfg(feature = "raster")]
pub(crate) mod gif;
#[cfg(feature = "pdf")]
pub(crate) mod pdf;
#[cfg(feature = "raster")]
pub mod png;
pub mod svg;
pub mod terminal;
