//! The text of a file that is dropped on the page.

use unmaze_core::Result;
use unmaze_levels::Stream;

/// Reads a file in whatever encoding it was saved. A picture of a maze gives its drawing.
pub fn decode(bytes: impl AsRef<[u8]> + Send + 'static) -> Result<String> {
    Ok(Stream::new("this", std::io::Cursor::new(bytes)).with_picture_as_text()?.into_source()?.text().to_owned())
}
