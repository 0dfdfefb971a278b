//! The fonts of a PDF: DejaVu Sans, and the machine's own for the characters that it lacks.

use krilla::text::Font;
use resvg::usvg::fontdb::Database;
use rustybuzz::ttf_parser::Face;
use std::cell::LazyCell;
use std::collections::HashMap;
use std::sync::Arc;
use unmaze_core::text::shortened;
use unmaze_core::{Error, Result};

const REGULAR: usize = 0;
const BOLD: usize = 1;

struct Loaded {
    font: Font,
    data: Arc<Vec<u8>>,
    index: u32,
}

/// A part of a text that is in one font.
pub struct Run<'a> {
    pub text: &'a str,
    pub font: Font,
    /// In ems, without kerning.
    pub width: f64,
}

pub struct Fonts {
    loaded: Vec<Loaded>,
    /// For each character so far, in bold or not, its font and its width in ems.
    known: HashMap<(char, bool), (usize, f64)>,
    system: LazyCell<Database>,
}

/// The width of a character in ems, if a font has an outline for it and may be embedded.
fn advance(data: &[u8], index: u32, character: char) -> Option<f64> {
    let face = Face::parse(data, index).ok().filter(Face::is_outline_embedding_allowed)?;
    let glyph =
        face.glyph_index(character).filter(|&it| character.is_whitespace() || face.glyph_bounding_box(it).is_some())?;
    Some(f64::from(face.glyph_hor_advance(glyph)?) / f64::from(face.units_per_em()))
}

impl Loaded {
    fn new(data: &[u8], index: u32) -> Option<Loaded> {
        let data = Arc::new(data.to_vec());
        Some(Loaded { font: Font::new(data.clone().into(), index)?, data, index })
    }
}

impl Fonts {
    pub fn new() -> Fonts {
        let loaded =
            [dejavu::sans::regular(), dejavu::sans::bold()].map(|data| Loaded::new(data, 0).expect("DejaVu is a font"));
        let system = || {
            let mut database = Database::new();
            database.load_system_fonts();
            database
        };
        Fonts { loaded: loaded.into(), known: HashMap::new(), system: LazyCell::new(system) }
    }

    fn find(&mut self, character: char, is_bold: bool) -> Option<(usize, f64)> {
        let mut order = [if is_bold { BOLD } else { REGULAR }].into_iter().chain(0..self.loaded.len());
        let in_loaded =
            order.find_map(|at| Some((at, advance(&self.loaded[at].data, self.loaded[at].index, character)?)));
        in_loaded.or_else(|| {
            let load = |data: &[u8], index| {
                advance(data, index, character).and_then(|width| Some((Loaded::new(data, index)?, width)))
            };
            let (font, width) = self.system.faces().find_map(|face| self.system.with_face_data(face.id, load)?)?;
            self.loaded.push(font);
            Some((self.loaded.len() - 1, width))
        })
    }

    /// A text, cut where its font changes. A character that no font has is an error.
    pub fn runs<'a>(&mut self, text: &'a str, is_bold: bool) -> Result<Vec<Run<'a>>> {
        let (mut runs, mut last) = (Vec::<Run>::new(), (usize::MAX, 0));
        for (start, character) in text.char_indices() {
            // Joiners and variation selectors have no glyph, and stay with what they follow.
            let is_invisible = matches!(character, '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}');
            let found = match self.known.get(&(character, is_bold)) {
                Some(&known) => Some(known),
                None if is_invisible => Some((if runs.is_empty() { REGULAR } else { last.0 }, 0.0)),
                None => {
                    self.find(character, is_bold).inspect(|&found| _ = self.known.insert((character, is_bold), found))
                }
            };
            let (font, width) = found.ok_or_else(|| missing(character, text))?;
            if font != last.0 {
                runs.push(Run { text: "", font: self.loaded[font].font.clone(), width: 0.0 });
                last = (font, start);
            }
            if let Some(run) = runs.last_mut() {
                (run.text, run.width) = (&text[last.1..start + character.len_utf8()], run.width + width);
            }
        }
        Ok(runs)
    }

    /// In ems.
    pub fn width(&mut self, text: &str, is_bold: bool) -> Result<f64> {
        Ok(self.runs(text, is_bold)?.iter().map(|run| run.width).sum())
    }

    /// A text in lines of at most `width` ems. A word that is wider is cut.
    pub fn wrap(&mut self, text: &str, is_bold: bool, width: f64) -> Result<Vec<String>> {
        let (mut lines, mut filled, mut start) = (vec![String::new()], 0.0, 0);
        self.width(text, is_bold)?;
        for (end, _) in unicode_linebreak::linebreaks(text) {
            let word = &text[std::mem::replace(&mut start, end)..end];
            let fits = self.width(word.trim_end(), is_bold)? <= width;
            for part in word.split_inclusive(|_| !fits) {
                if filled > 0.0 && filled + self.width(part.trim_end(), is_bold)? > width {
                    lines.push(String::new());
                    filled = 0.0;
                }
                filled += self.width(part, is_bold)?;
                lines.last_mut().into_iter().for_each(|line| line.push_str(part));
            }
        }
        Ok(lines.into_iter().map(|line| line.trim_end().to_owned()).collect())
    }
}

fn missing(character: char, text: &str) -> Error {
    let message =
        format!("no font here can show `{character}` (U+{:04X}), in `{}`", character as u32, shortened(text, 40));
    Error::input(message).hint("install a font that has it, or write it in other characters; `--title` sets the title")
}
