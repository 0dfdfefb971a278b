//! Maps a model's values to colours.

use crate::colour::{CYCLE_LENGTH, Colour};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use unmaze_lang::{Kind, Model, Style, Texts, Type, Value};

/// The colours of one model's values.
pub struct ColourMap {
    texts: Arc<Texts>,
    /// A free colour for each grid symbol whose hashed colour an earlier symbol has.
    reassigned: HashMap<String, Colour>,
}

impl ColourMap {
    pub fn new(model: &Model) -> ColourMap {
        let grids =
            model.constants.iter().zip(model.values()).filter_map(|(constant, value)| match (&constant.ty, value) {
                (Type::Grid(style, _), Value::Grid(grid)) if *style != Style::Numbers => Some(grid),
                _ => None,
            });
        // `collect` would copy and sort every cell.
        let mut keys = BTreeSet::<i64>::new();
        grids.for_each(|grid| keys.extend(&grid.symbols));
        let symbols: BTreeSet<String> = keys.into_iter().map(|key| model.texts.text(key)).collect();
        let mut free: Vec<Colour> = (0..CYCLE_LENGTH).map(Colour::nth).collect();
        let mut colliding = Vec::new();
        for symbol in
            symbols.into_iter().filter(|it| it.chars().any(char::is_alphanumeric) && Colour::named(it).is_none())
        {
            match free.iter().position(|&colour| colour == hashed_colour(&symbol)) {
                Some(position) => drop(free.remove(position)),
                None => colliding.push(symbol),
            }
        }
        ColourMap { texts: model.texts.clone(), reassigned: colliding.into_iter().zip(free).collect() }
    }

    /// The colour that a value names, or else the one that it gets throughout the model.
    pub fn of(&self, value: &Value, ty: &Type) -> Colour {
        let shown = self.texts.show(value, ty);
        match (value, ty.kind()) {
            (Value::Int(number), Some(kind)) if *kind != Kind::Text => {
                Colour::named(&shown).unwrap_or(Colour::nth(*number))
            }
            _ => self.of_text(&shown),
        }
    }

    pub fn of_text(&self, text: &str) -> Colour {
        Colour::named(text).or(self.reassigned.get(text).copied()).unwrap_or_else(|| hashed_colour(text))
    }
}

/// Hashes the letters, since the interned key depends on the order of parsing. `A` and `a` get the first colour.
fn hashed_colour(text: &str) -> Colour {
    Colour::nth(text.chars().fold(0, |sum, letter| (sum * 3 + letter as i64) % CYCLE_LENGTH) - 1)
}
