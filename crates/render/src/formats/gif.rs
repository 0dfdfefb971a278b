//! Rasterizes a series of SVGs of one size as a looping GIF.

use super::png;
use resvg::tiny_skia::{IntRect, Pixmap};
use unmaze_core::{Error, Result};

/// How thinly the quantizer samples a frame of more than 256 colours, from 1 to 30.
const SAMPLING: i32 = 10;
/// Browsers slow down a frame that is shorter than this many hundredths of a second.
const MIN_DELAY: f64 = 2.0;

fn cannot(cause: gif::EncodingError) -> Error {
    Error::input(format!("cannot make a GIF: {cause}"))
}

/// The box round the pixels that differ, which is one pixel if none does.
fn changed(old: &Pixmap, new: &Pixmap) -> Option<IntRect> {
    let (width, mut corners) = (new.width() as usize, None);
    for (at, _) in old.pixels().iter().zip(new.pixels()).enumerate().filter(|(_, (old, new))| old != new) {
        let (x, y) = ((at % width) as i32, (at / width) as i32);
        let [left, top, right, _] = corners.unwrap_or([x, y, x, y]);
        corners = Some([left.min(x), top, right.max(x), y]);
    }
    let [left, top, right, bottom] = corners.unwrap_or_default();
    IntRect::from_ltrb(left, top, right + 1, bottom + 1)
}

/// Each frame comes with its seconds. Only what changes from one to the next is stored.
pub fn render(frames: impl Iterator<Item = (String, f64)>, scale: f32) -> Result<Vec<u8>> {
    let (options, mut encoder, mut last) = (png::options(), None, None::<Pixmap>);
    for (svg, seconds) in frames {
        let picture = png::rasterize(&svg, scale, &options)?;
        let area = last.and_then(|last| changed(&last, &picture));
        let part = area.and_then(|area| picture.clone_rect(area)).unwrap_or_else(|| picture.clone());
        // A GIF has no partial transparency, so the rounded corners of the background are filled with white.
        let opaque = part.data().chunks(4).flat_map(|pixel| [0, 1, 2].map(|channel| pixel[channel] + (255 - pixel[3])));
        let mut frame = gif::Frame::from_rgb_speed(
            part.width() as u16,
            part.height() as u16,
            &opaque.collect::<Vec<_>>(),
            SAMPLING,
        );
        (frame.left, frame.top) = area.map_or((0, 0), |area| (area.x() as u16, area.y() as u16));
        frame.delay = (seconds * 100.0).round().max(MIN_DELAY) as u16;
        let encoder = match &mut encoder {
            Some(encoder) => encoder,
            None => {
                let mut first = gif::Encoder::new(Vec::new(), frame.width, frame.height, &[]).map_err(cannot)?;
                first.set_repeat(gif::Repeat::Infinite).map_err(cannot)?;
                encoder.insert(first)
            }
        };
        encoder.write_frame(&frame).map_err(cannot)?;
        last = Some(picture);
    }
    encoder.map_or(Ok(Vec::new()), |encoder| encoder.into_inner().map_err(|cause| cannot(cause.into())))
}
