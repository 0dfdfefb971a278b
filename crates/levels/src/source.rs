//! Where levels come from: standard input, a file, or the command line itself.

use super::decode::{CHUNK_BYTES, Decoder, Failure, MAX_BYTES};
use super::error::{Error, printable};
use std::io::{BufRead, BufReader, Cursor, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

/// An argument with one of these extensions is a file's name, never an inline level.
const EXTENSIONS: [&str; 13] =
    ["txt", "xsb", "sok", "slc", "xml", "csv", "tsv", "json", "png", "dat", "lvl", "levels", "maze"];
/// The most characters of an inline level that a message quotes.
const MAX_QUOTED_CHARS: usize = 60;

/// What messages call a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceName {
    name: Arc<str>,
    is_inline: bool,
}

impl SourceName {
    fn of_file(name: &str) -> SourceName {
        SourceName { name: printable(name).into(), is_inline: false }
    }

    /// The file's name, or the start of an inline level.
    pub fn as_str(&self) -> &str {
        &self.name
    }

    /// Whether the source is an inline level.
    pub fn is_inline(&self) -> bool {
        self.is_inline
    }

    /// An error message: `file:line: cause`. For an inline level, it also says that no such file exists.
    pub fn error_at(&self, line: usize, cause: &str) -> String {
        let (name, cause) = (&self.name, printable(cause));
        if !self.is_inline {
            return format!("{name}:{line}: {cause}");
        }
        let row = if line == 1 { String::new() } else { format!("in row {line}, ") };
        if name.is_empty() {
            return format!("{row}{cause}");
        }
        format!("{row}{cause} (there is no file `{name}`, so this was read as a level typed in place)")
    }

    pub(super) fn unreadable(&self, failure: Failure) -> Error {
        let name = &self.name;
        Error(match failure {
            Failure::Io(cause) => format!("cannot read {name}: {cause}"),
            Failure::Binary => format!("{name} is not a text file; save it as plain text, in UTF-8"),
            Failure::TooLarge => format!("{name} is larger than the limit of {} MB", MAX_BYTES >> 20),
        })
    }
}

/// A text that holds levels, whole and in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    name: SourceName,
    text: Arc<str>,
}

impl Source {
    /// A file's text, with `\n` for line ends, and the name that messages call it by.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        Source { name: SourceName::of_file(&name.into()), text: text.into().into() }
    }

    /// The text of a file.
    pub fn file(path: &Path) -> Result<Source, Error> {
        Ok(Source::new(path.to_string_lossy(), read_text(path)?))
    }

    /// The content of a file, in any encoding and with any line ends.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Source, Error> {
        Stream::new(name, Cursor::new(bytes.to_vec())).into_source()
    }

    /// One level written inline, as on the command line, with `/` between its rows.
    pub fn inline(text: &str) -> Source {
        let mut name: String = printable(text).chars().take(MAX_QUOTED_CHARS).collect();
        if text.chars().nth(MAX_QUOTED_CHARS).is_some() {
            name.push('…');
        }
        let name = SourceName { name: name.into(), is_inline: true };
        Source { name, text: Decoder::of_text(text.as_bytes()).read_to_end().unwrap_or_default().into() }
    }

    /// Like [`Source::inline`], where the text cannot have been meant as a file's name.
    pub fn pasted(text: &str) -> Source {
        Source { name: SourceName { name: "".into(), is_inline: true }, ..Source::inline(text) }
    }

    /// All of what [`Stream::open`] opens.
    pub fn open(argument: &str) -> Result<Source, Error> {
        Stream::open(argument)?.into_source()
    }

    /// The file's name, or the start of an inline level.
    pub fn name(&self) -> &str {
        self.name.as_str()
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether this is an inline level.
    pub fn is_inline(&self) -> bool {
        self.name.is_inline
    }

    /// The same text, to be read from its start.
    pub fn stream(&self) -> Stream {
        let bytes = Cursor::new(Arc::<[u8]>::from(self.text.clone()));
        Stream { name: self.name.clone(), bytes: Box::new(bytes), is_pipe: false, decoder: Decoder::of_text }
    }
}

/// The bytes of a source, yet to be read.
pub struct Stream {
    /// What messages call it.
    pub name: SourceName,
    /// A reader that has waited for a while may give [`std::io::ErrorKind::WouldBlock`]. The levels that look complete
    /// are then given out, without waiting for what may follow them.
    pub bytes: Box<dyn BufRead + Send>,
    /// Whether a read may have to wait for another process.
    pub is_pipe: bool,
    /// Makes the decoder that suits its bytes.
    pub decoder: fn(Input) -> Decoder<Input>,
}

type Input = Box<dyn BufRead + Send>;

impl Stream {
    /// The content of a file, in any encoding and with any line ends.
    pub fn new(name: &str, bytes: impl BufRead + Send + 'static) -> Stream {
        Stream { name: SourceName::of_file(name), bytes: Box::new(bytes), is_pipe: false, decoder: Decoder::new }
    }

    /// Opens a file.
    pub fn file(path: &Path) -> Result<Stream, Error> {
        let name = path.to_string_lossy();
        if path.is_dir() {
            return Err(Error(format!("{name} is a folder, not a file")));
        }
        let file = std::fs::File::open(path).map_err(|cause| Error(format!("cannot read {name}: {cause}")))?;
        Ok(Stream { is_pipe: !path.is_file(), ..Stream::new(&name, BufReader::with_capacity(CHUNK_BYTES, file)) })
    }

    /// Standard input for `-`, a file if one exists, else an inline level.
    pub fn open(argument: &str) -> Result<Stream, Error> {
        let path = Path::new(argument);
        if argument == "-" {
            let bytes = BufReader::with_capacity(CHUNK_BYTES, std::io::stdin());
            return Ok(Stream { is_pipe: !Path::new("/dev/stdin").is_file(), ..Stream::new("<stdin>", bytes) });
        }
        // A row of floor, as in `../..`, happens to name a folder.
        if path.exists() && !(path.is_dir() && argument.chars().all(|c| "./".contains(c))) {
            return Stream::file(path);
        }
        let stream = Source::inline(argument).stream();
        let is_named = |folder: &Path| folder.to_string_lossy().contains(char::is_alphanumeric);
        if let Some(folder) = path.parent().filter(|folder| is_named(folder) && folder.is_dir()) {
            return Err(Error(format!(
                "there is no file `{}` in the folder `{}`",
                path.file_name().unwrap_or_default().display(),
                folder.display()
            )));
        }
        match path.extension().and_then(|extension| extension.to_str()) {
            Some(extension) if EXTENSIONS.contains(&extension.to_lowercase().as_str()) => {
                Err(Error(stream.name.error_at(1, "it looks like a file's name, not like rows with `/` between them")))
            }
            _ => Ok(stream),
        }
    }

    /// Whether it starts as a PNG file does. This waits for its first bytes.
    pub(super) fn is_picture(&mut self) -> Result<bool, Error> {
        loop {
            match self.bytes.fill_buf() {
                Ok(bytes) => return Ok(bytes.starts_with(b"\x89PNG")),
                Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                Err(cause) => return Err(self.name.unreadable(Failure::Io(cause))),
            }
        }
    }

    /// The drawing of the maze, if this is a picture of one. Any other stream stays as it is.
    pub fn with_picture_as_text(mut self) -> Result<Stream, Error> {
        if !self.is_picture()? {
            return Ok(self);
        }
        let (mut png, mut input) = (Vec::new(), self.bytes.take(MAX_BYTES as u64 + 1));
        while let Err(cause) = input.read_to_end(&mut png) {
            if cause.kind() != ErrorKind::WouldBlock {
                return Err(self.name.unreadable(Failure::Io(cause)));
            }
        }
        if png.len() > MAX_BYTES {
            return Err(self.name.unreadable(Failure::TooLarge));
        }
        #[cfg(feature = "png")]
        let drawing = super::picture::drawing(&png);
        #[cfg(not(feature = "png"))]
        let drawing = Err::<String, _>("unmaze was built without its feature `png`");
        let name = self.name.as_str();
        let drawing = drawing.map_err(|cause| Error(format!("cannot read {name} as a maze: {cause}")))?;
        Ok(Stream::new(name, Cursor::new(drawing)))
    }

    /// Reads and [decodes](crate::decode()) all of it.
    pub fn into_source(self) -> Result<Source, Error> {
        let text = (self.decoder)(self.bytes).read_to_end().map_err(|failure| self.name.unreadable(failure))?;
        Ok(Source { name: self.name, text: text.into() })
    }
}

/// Reads and [decodes](crate::decode()) a file.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let Stream { name, bytes, .. } = Stream::file(path)?;
    if path.metadata().is_ok_and(|metadata| metadata.len() > MAX_BYTES as u64) {
        return Err(name.unreadable(Failure::TooLarge));
    }
    Decoder::new(bytes).read_to_end().map_err(|failure| name.unreadable(failure))
}
