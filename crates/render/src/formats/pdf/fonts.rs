//! The fonts of a PDF: DejaVu Sans, and the machine's own for the characters that it lacks.

use krilla::text::Font;
use resvg::usvg::fontdb::Database;
use rustybuzz::ttf_parser::Face;
use std::cell::LazyCell;
use std::collections::HashMap;
use std::sync::Arc;
use unicode_bidi::ParagraphBidiInfo;
use unicode_script::{Script, UnicodeScript};
use unmaze_core::text::shortened;
use unmaze_core::{Error, Result};

const REGULAR: usize = 0;
const BOLD: usize = 1;

struct Loaded {
    font: Font,
    data: Arc<Vec<u8>>,
    index: u32,
}

/// A part of a text that has one font, script and direction.
pub struct Run<'a> {
    pub text: &'a str,
    pub font: Font,
    /// In ems, without kerning.
    pub width: f64,
    pub is_right_to_left: bool,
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

    /// The font of a character and its width. `previous` is the font of the one before it.
    fn glyph(&mut self, character: char, is_bold: bool, previous: usize) -> Option<(usize, f64)> {
        // Joiners and variation selectors have no glyph, and stay with what they follow.
        if matches!(character, '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}') {
            return Some((previous, 0.0));
        }
        if let Some(&known) = self.known.get(&(character, is_bold)) {
            return Some(known);
        }
        let found = self.find(character, is_bold)?;
        self.known.insert((character, is_bold), found);
        Some(found)
    }

    /// A line, cut where its direction, font or script changes, from left to right. A character that no font has is an error.
    pub fn runs<'a>(&mut self, line: &'a str, is_bold: bool) -> Result<Vec<Run<'a>>> {
        if line.is_empty() {
            return Ok(Vec::new());
        }
        let (levels, ranges) = ParagraphBidiInfo::new(line, None).visual_runs(0..line.len());
        let mut all = Vec::new();
        for range in ranges {
            let (is_right_to_left, text) = (levels[range.start].is_rtl(), &line[range]);
            let (mut runs, mut start, mut last) = (Vec::<Run>::new(), 0, (REGULAR, Script::Common));
            for (at, character) in text.char_indices() {
                let (font, width) = self.glyph(character, is_bold, last.0).ok_or_else(|| missing(character, line))?;
                let is_shared = matches!(character.script(), Script::Common | Script::Inherited);
                let script = if is_shared { last.1 } else { character.script() };
                if at == 0 || font != last.0 || script != last.1 && last.1 != Script::Common {
                    runs.push(Run { text: "", font: self.loaded[font].font.clone(), width: 0.0, is_right_to_left });
                    start = at;
                }
                let run = runs.last_mut().expect("the first character begins a run");
                (run.text, run.width) = (&text[start..at + character.len_utf8()], run.width + width);
                last = (font, script);
            }
            if is_right_to_left {
                runs.reverse();
            }
            all.append(&mut runs);
        }
        Ok(all)
    }

    /// In ems.
    pub fn width(&mut self, text: &str, is_bold: bool) -> Result<f64> {
        Ok(self.runs(text, is_bold)?.iter().map(|run| run.width).sum())
    }

    /// A text in lines of at most `width` ems. A word that is wider is cut.
    pub fn wrap(&mut self, text: &str, is_bold: bool, width: f64) -> Result<Vec<String>> {
        self.width(text, is_bold)?;
        // A sign such as `-` is often part of a move's name, so no line ends after one.
        let breaks = unicode_linebreak::linebreaks(text).map(|(end, _)| end);
        let breaks = breaks.filter(|&end| end == text.len() || !text[..end].ends_with(|c: char| c.is_ascii_graphic()));
        let (mut lines, mut line, mut filled, mut start) = (Vec::new(), String::new(), 0.0, 0);
        for end in breaks {
            let word = &text[std::mem::replace(&mut start, end)..end];
            let fits = self.width(word.trim_end(), is_bold)? <= width;
            let parts = if fits { vec![word.to_owned()] } else { word.chars().map(String::from).collect() };
            for part in parts {
                if filled > 0.0 && filled + self.width(part.trim_end(), is_bold)? > width {
                    lines.push(line.trim_end().to_owned());
                    (line, filled) = (String::new(), 0.0);
                }
                filled += self.width(&part, is_bold)?;
                line += &part;
            }
        }
        lines.push(line.trim_end().to_owned());
        Ok(lines)
    }
}

fn missing(character: char, text: &str) -> Error {
    let message =
        format!("no font here can show `{character}` (U+{:04X}), in `{}`", character as u32, shortened(text, 40));
    Error::input(message).hint("install a font that has it, or write that text in other characters")
}
