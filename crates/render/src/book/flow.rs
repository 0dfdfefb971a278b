//! Rows of blocks, flowed onto pages.

use crate::formats::pdf::{Canvas, Fonts, TextStyle};
use crate::{Bounds, CELL, Point, Scene};
use krilla::Document;
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use unmaze_core::{Error, Result};

const MARGIN: f64 = 50.0;
/// The distance between lines, in ems.
pub const LEADING: f64 = 1.4;
/// The most points for a unit of a scene, so that a small board is not blown up.
const MAX_SCALE: f64 = 0.6;

enum Item<'a> {
    Text(String, TextStyle),
    /// The part of it that is shown, and the scale.
    Picture(&'a Scene, Bounds, f64),
}

/// Items one below another, each with its place. It is never split between pages.
#[derive(Default)]
pub struct Block<'a> {
    items: Vec<(Point, Item<'a>)>,
    pub height: f64,
}

impl<'a> Block<'a> {
    pub fn lines(&mut self, lines: Vec<String>, style: TextStyle, indent: f64) {
        for line in lines {
            self.items.push((Point::new(indent, self.height + style.size * 1.05), Item::Text(line, style)));
            self.height += style.size * LEADING;
        }
    }

    /// A scene, as large as fits in `room`.
    pub fn picture(&mut self, scene: &'a Scene, room: Point) {
        let (shown, size) = (scene.bounds(), scene.bounds().size());
        let scale = MAX_SCALE.min(room.x / size.x).min(room.y / size.y);
        self.items.push((Point::new(size.x * scale / 2.0, self.height), Item::Picture(scene, shown, scale)));
        self.height += size.y * scale;
    }

    /// The cell about the origin of a scene, `side` points wide. It adds no height.
    pub fn swatch(&mut self, scene: &'a Scene, side: f64) {
        let cell = Bounds::union([scene.bounds(), Bounds::centred(Point::ZERO, Point::new(CELL, CELL))]);
        self.items.push((Point::new(side / 2.0, self.height), Item::Picture(scene, cell, side / cell.size().y)));
    }
}

pub struct Flow<'a> {
    paper: Point,
    /// For each, its items with their places within the margins.
    pages: Vec<Vec<(Point, Item<'a>)>>,
    /// How much of the last page is taken.
    filled: f64,
}

impl<'a> Flow<'a> {
    pub fn new(paper: Point) -> Flow<'a> {
        Flow { paper, pages: vec![Vec::new()], filled: 0.0 }
    }

    /// That of a page, within its margins.
    pub fn size(&self) -> Point {
        self.paper - Point::new(MARGIN, MARGIN) * 2.0
    }

    pub fn new_page(&mut self) {
        self.pages.push(Vec::new());
        self.filled = 0.0;
    }

    pub fn skip(&mut self, height: f64) {
        self.filled += height;
    }

    /// Blocks side by side, `pitch` apart, and then a gap.
    pub fn row(&mut self, blocks: Vec<Block<'a>>, pitch: f64, gap: f64) {
        let Some(height) = blocks.iter().map(|block| block.height).reduce(f64::max) else { return };
        if self.filled > 0.0 && self.filled + height > self.size().y {
            self.new_page();
        }
        let (top, page) = (self.filled, self.pages.len() - 1);
        for (column, block) in blocks.into_iter().enumerate() {
            self.pages[page]
                .extend(block.items.into_iter().map(|(at, item)| (at + Point::new(pitch * column as f64, top), item)));
        }
        self.filled += height + gap;
    }

    /// A text over the whole width, and then a gap. It may run on to other pages.
    pub fn paragraph(&mut self, fonts: &mut Fonts, text: &str, style: TextStyle, gap: f64) -> Result<()> {
        for line in fonts.wrap(text, style.is_bold, self.size().x / style.size)? {
            let mut block = Block::default();
            block.lines(vec![line], style, 0.0);
            self.row(vec![block], 0.0, 0.0);
        }
        self.skip(gap);
        Ok(())
    }

    /// Every page but the first gets its number, in the style of `footer`.
    pub fn pdf(self, fonts: &mut Fonts, title: &str, footer: TextStyle) -> Result<Vec<u8>> {
        let mut document = Document::new();
        document.set_metadata(Metadata::new().title(title.to_owned()).creator("unmaze".to_owned()));
        let settings = PageSettings::from_wh(self.paper.x as f32, self.paper.y as f32).expect("paper has a size");
        for (number, items) in (1..).zip(&self.pages) {
            let mut page = document.start_page_with(settings.clone());
            let mut canvas = Canvas { surface: page.surface(), fonts };
            for (at, item) in items {
                let at = *at + Point::new(MARGIN, MARGIN);
                match item {
                    Item::Text(text, style) => canvas.text(text, at, *style)?,
                    Item::Picture(scene, shown, scale) => canvas.scene(scene, *shown, at, *scale)?,
                }
            }
            if number > 1 {
                canvas.text(
                    &number.to_string(),
                    Point::new(self.paper.x / 2.0, self.paper.y - MARGIN / 2.0),
                    footer,
                )?;
            }
        }
        document.finish().map_err(|cause| Error::input(format!("cannot make a PDF: {cause}")))
    }
}
