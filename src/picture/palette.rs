//! Colours, for light and dark pages.

use unmaze_lang::{COLOURS, Kind, Texts, Type, Value};

/// The light and the dark form of each of [`COLOURS`].
const PALETTE: [(u32, u32); COLOURS.len()] = [
    (0x3d7fd9, 0x3d7fd9),
    (0xee8a35, 0xee8a35),
    (0x45a868, 0x45a868),
    (0x9169cf, 0x9169cf),
    (0xf3c742, 0xf3c742),
    (0x27a9ae, 0x27a9ae),
    (0xe578ab, 0xe578ab),
    (0xb07c52, 0xb07c52),
    (0xe0464b, 0xe0464b),
    (0x8b949f, 0x8b949f),
    (0x23272e, 0x23272e),
    (0xffffff, 0xffffff),
    (0x363d49, 0xd5dae2),
    (0xb9bcc0, 0x596270),
    (0xece9e2, 0x292f38),
    (0xfcfbf8, 0x171b21),
];
/// Values take turns at this many colours. Red is left out, so that a view can keep it for what matters most.
const TURNS: i64 = 8;

/// A colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    /// A position in [`COLOURS`].
    Named(u8),
    /// `0xrrggbb`.
    Exact(u32),
}

impl Colour {
    pub const BLUE: Colour = Colour::Named(0);
    pub const GREEN: Colour = Colour::Named(2);
    pub const YELLOW: Colour = Colour::Named(4);
    pub const RED: Colour = Colour::Named(8);
    pub const GREY: Colour = Colour::Named(9);
    pub const BLACK: Colour = Colour::Named(10);
    pub const WHITE: Colour = Colour::Named(11);
    pub const INK: Colour = Colour::Named(12);
    pub const MUTED: Colour = Colour::Named(13);
    pub const FAINT: Colour = Colour::Named(14);
    pub const PAPER: Colour = Colour::Named(15);

    /// The colour that a value names, or else one that this value always gets.
    pub fn of(value: &Value, ty: &Type, texts: &Texts) -> Colour {
        let shown = texts.show(value, ty);
        if let Some(position) = COLOURS.iter().position(|name| *name == shown) {
            return Colour::Named(position as u8);
        }
        let hex = shown.strip_prefix('#').filter(|hex| hex.len() == 6 && !hex.starts_with('+'));
        if let Some(exact) = hex.and_then(|hex| u32::from_str_radix(hex, 16).ok()) {
            return Colour::Exact(exact);
        }
        Colour::nth(match (value, ty.kind()) {
            (Value::Int(number), Some(kind)) if *kind != Kind::Text => *number,
            // A text's key depends on the order of reading, so its letters count instead. `A` and `a` are first.
            _ => shown.chars().fold(0, |sum, letter| (sum * 3 + letter as i64) % TURNS) - 1,
        })
    }

    /// Neighbouring numbers get different colours.
    pub fn nth(number: i64) -> Colour {
        Colour::Named(number.rem_euclid(TURNS) as u8)
    }

    /// Its `0xrrggbb` on a light and on a dark page.
    pub fn forms(self) -> (u32, u32) {
        match self {
            Colour::Named(position) => PALETTE[usize::from(position)],
            Colour::Exact(exact) => (exact, exact),
        }
    }

    /// Its name, if it changes with the page.
    pub fn themed(self) -> Option<&'static str> {
        let (light, dark) = self.forms();
        match self {
            Colour::Named(position) if light != dark => Some(COLOURS[usize::from(position)]),
            _ => None,
        }
    }

    /// The colour of text that stands on this one.
    pub fn contrast(self) -> Colour {
        let [_, red, green, blue] = self.forms().0.to_be_bytes().map(u32::from);
        match self {
            Colour::INK => Colour::PAPER,
            _ if self.themed().is_some() => Colour::INK,
            _ if 3 * red + 6 * green + blue > 1750 => Colour::BLACK,
            _ => Colour::WHITE,
        }
    }
}

/// As `#rrggbb`, on a light page.
impl std::fmt::Display for Colour {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{:06x}", self.forms().0)
    }
}
