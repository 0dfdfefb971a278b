//! Colours, in a light and a dark theme.

use unmaze_lang::COLOURS;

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
/// Values cycle through this many colours. Red is left out, so that a view can keep it for emphasis.
pub const CYCLE_LENGTH: i64 = 8;
/// A colour brighter than this gets dark text.
const LIGHT: u32 = 1750;
/// A colour brighter than this needs a border on a light page.
const PALE: u32 = 2250;

/// A colour of the palette, which may depend on the theme, or any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    /// A position in [`COLOURS`].
    Named(u8),
    /// `0xttrrggbb`, where `tt` is its transparency.
    Exact(u32),
}

impl Colour {
    pub(crate) const BLUE: Colour = Colour::Named(0);
    pub(crate) const GREEN: Colour = Colour::Named(2);
    pub(crate) const YELLOW: Colour = Colour::Named(4);
    pub(crate) const RED: Colour = Colour::Named(8);
    pub(crate) const GREY: Colour = Colour::Named(9);
    pub(crate) const BLACK: Colour = Colour::Named(10);
    pub(crate) const WHITE: Colour = Colour::Named(11);
    pub(crate) const INK: Colour = Colour::Named(12);
    pub(crate) const MUTED: Colour = Colour::Named(13);
    pub(crate) const FAINT: Colour = Colour::Named(14);
    pub(crate) const PAPER: Colour = Colour::Named(15);

    /// The colour that a text names: one of [`COLOURS`], or else one of CSS.
    pub fn named(text: &str) -> Option<Colour> {
        let text = text.to_ascii_lowercase();
        let text = match text.as_str() {
            "gray" => "grey",
            // The one name that CSS has gained since SVG's list.
            "rebeccapurple" => "#663399",
            other => other,
        };
        if let Some(position) = COLOURS.iter().position(|name| *name == text) {
            return Some(Colour::Named(position as u8));
        }
        let svgtypes::Color { red, green, blue, alpha } = text.parse().ok()?;
        Some(Colour::Exact(u32::from_be_bytes([!alpha, red, green, blue])))
    }

    /// A colour of the cycle. Consecutive numbers get different ones.
    pub(crate) fn nth(number: i64) -> Colour {
        Colour::Named(number.rem_euclid(CYCLE_LENGTH) as u8)
    }

    /// Its `0xttrrggbb` on a light and on a dark page.
    pub fn light_and_dark(self) -> (u32, u32) {
        match self {
            Colour::Named(position) => PALETTE[usize::from(position)],
            Colour::Exact(exact) => (exact, exact),
        }
    }

    /// Its name, if it depends on the theme.
    pub(crate) fn theme_name(self) -> Option<&'static str> {
        let (light, dark) = self.light_and_dark();
        match self {
            Colour::Named(position) if light != dark => Some(COLOURS[usize::from(position)]),
            _ => None,
        }
    }

    /// Its name, or else its hex code.
    pub(crate) fn name(self) -> String {
        match self {
            Colour::Named(position) => COLOURS[usize::from(position)].to_owned(),
            Colour::Exact(_) => self.to_string(),
        }
    }

    /// Whether it looks much the same in both themes: it does not depend on them, and is mostly opaque.
    pub(crate) fn is_fixed(self) -> bool {
        self.theme_name().is_none() && self.light_and_dark().0 >> 24 < 0x80
    }

    /// From 0 to 2550.
    fn brightness(self) -> u32 {
        let [_, red, green, blue] = self.light_and_dark().0.to_be_bytes().map(u32::from);
        3 * red + 6 * green + blue
    }

    /// A text colour that is readable on this one.
    pub(crate) fn contrast(self) -> Colour {
        match self {
            Colour::INK => Colour::PAPER,
            _ if !self.is_fixed() => Colour::INK,
            _ if self.brightness() > LIGHT => Colour::BLACK,
            _ => Colour::WHITE,
        }
    }

    /// The colour of the thin border that a very pale shape needs. `faint` and `paper` are meant to blend in.
    pub(crate) fn border(self) -> Option<Colour> {
        (self.is_fixed() && self.brightness() > PALE).then_some(Colour::GREY)
    }
}

/// As `#rrggbb` or `#rrggbbaa`, on a light page.
impl std::fmt::Display for Colour {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [transparency, red, green, blue] = self.light_and_dark().0.to_be_bytes();
        write!(f, "#{red:02x}{green:02x}{blue:02x}")?;
        if transparency == 0 { Ok(()) } else { write!(f, "{:02x}", !transparency) }
    }
}
