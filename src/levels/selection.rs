//! Choosing levels by number, as in `3,7..9`.

use super::{Error, Level};
use std::str::FromStr;

/// Some level numbers: `3`, `7..9`, `7..<10`, `7-9`, `7..` or `..9`, with commas between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection(Vec<(usize, Option<usize>)>);

impl FromStr for Selection {
    type Err = Error;

    fn from_str(text: &str) -> Result<Selection, Error> {
        text.trim_end_matches([',', ' '])
            .split(',')
            .map(|part| range(part.trim()))
            .collect::<Result<_, _>>()
            .map(Selection)
    }
}

fn range(part: &str) -> Result<(usize, Option<usize>), Error> {
    let number = |digits: &str| match digits.trim().parse::<usize>() {
        Ok(0) => Err(Error("levels count from 1".to_owned())),
        Ok(number) => Ok(number),
        Err(_) => Err(Error(format!("`{part}` is not a level or a range of levels; write them as in `3,7..9`"))),
    };
    let (first, last) = match ["..<", "..", "-"].iter().find_map(|mark| Some((*mark, part.split_once(mark)?))) {
        None => (number(part)?, number(part)?),
        Some(("..", (first, ""))) => return Ok((number(first)?, None)),
        Some((mark, (first, last))) => {
            let first = if first.is_empty() && mark != "-" { 1 } else { number(first)? };
            (first, number(last)? - usize::from(mark == "..<"))
        }
    };
    if first <= last { Ok((first, Some(last))) } else { Err(Error(format!("the range `{part}` holds no level"))) }
}

impl Selection {
    /// The chosen ones of all a source's `levels`, once each and in the source's order.
    pub fn pick(&self, mut levels: Vec<Level>) -> Result<Vec<Level>, Error> {
        let count = levels.len();
        if let Some(missing) = self.0.iter().map(|&(first, last)| last.unwrap_or(first)).find(|&end| end > count) {
            return Err(Error(format!("there is no level {missing}: the last is level {count}")));
        }
        let mut is_chosen = vec![false; count];
        for &(first, last) in &self.0 {
            is_chosen[first - 1..last.unwrap_or(count)].fill(true);
        }
        let mut marks = is_chosen.into_iter();
        levels.retain(|_| marks.next() == Some(true));
        Ok(levels)
    }
}
