//! Where a picture or a graph goes: to the file that `-o` names, or to standard output.

use super::args::PuzzleArgs;
use super::{output_file, terminal};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use unmaze_core::{Error, Result, gracefully};
use unmaze_render::formats::png;

#[derive(clap::Args)]
pub(super) struct Destination {
    /// The file to write; its extension chooses the format [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The pixels of a PNG or a GIF for each pixel of the SVG
    #[arg(long, value_name = "N", default_value = "2", value_parser = |text: &str| number_between(text, 0.1, 16.0))]
    pub scale: f64,
}

/// Parses a number from `min` to `max`.
pub(super) fn number_between(text: &str, min: f64, max: f64) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| (min..=max).contains(number));
    number.ok_or_else(|| format!("expected a number from {min} to {max}"))
}

impl Destination {
    pub fn file(&self) -> Option<&PathBuf> {
        self.output.as_ref().filter(|path| path.as_os_str() != "-")
    }

    /// Fails if the output would overwrite the model or its levels.
    pub fn check_not_input(&self, input: &PuzzleArgs) -> Result<()> {
        let Some(file) = self.file().and_then(|path| path.canonicalize().ok()) else { return Ok(()) };
        let mut inputs = [input.puzzle.as_path()].into_iter().chain(input.levels.as_deref().map(Path::new));
        match inputs.find(|input| input.canonicalize().is_ok_and(|input| input == file)) {
            Some(input) => Err(Error::input(format!("the output would replace the input, {}", input.display()))),
            None => Ok(()),
        }
    }

    /// Which of the `known` extensions the file has, if there is a file.
    pub fn extension(&self, known: &[&'static str]) -> Result<Option<&'static str>> {
        let Some(path) = self.file() else { return Ok(None) };
        let found = known.iter().find(|known| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(known)));
        let error = || Error::input(format!("the name `{}` does not say which format to write", path.display()));
        found.map(|found| Some(*found)).ok_or_else(|| error().hint(format!("end it in .{}", known.join(" or ."))))
    }

    /// A limit that comes in the meantime is an error. A file is then left as it was.
    pub fn write(&self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let polled = |out: &mut dyn Write| content(&mut Polled(out)).and_then(|()| out.flush());
        gracefully(|| match self.file() {
            None => Ok(polled(&mut terminal::stdout())?),
            Some(path) => output_file::write(path, polled)
                .map_err(|cause| Error::io(format_args!("write {}", path.display()), &cause)),
        })
    }

    /// Writes an SVG as it is, or as a PNG if the file's extension is `.png`.
    pub fn write_picture(&self, svg: &str) -> Result<()> {
        if self.extension(&["png"]).is_ok_and(|found| found.is_some()) {
            let bytes = gracefully(|| png::render(svg, self.scale as f32)).map_err(|error| match error.limit() {
                Some(_) => error.hint("an .svg file, or a smaller `--scale`, takes less"),
                None => error,
            })?;
            return self.write(|out| out.write_all(&bytes));
        }
        self.write(|out| out.write_all(svg.as_bytes()))
    }
}

/// Polls the limits as bytes are written.
struct Polled<'a>(&'a mut dyn Write);

impl Write for Polled<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // What is written in small pieces takes longer to make than to write.
        unmaze_limits::spend(16 + bytes.len()).map_err(|limit| io::Error::other(limit.name()))?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
