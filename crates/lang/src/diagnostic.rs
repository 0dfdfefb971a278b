//! Errors as data: a place, a message and hints. Drawing them is the caller's job.

/// Which text a [`Span`] points into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    /// The model's source.
    #[default]
    Model,
    /// The value of the setting at this position.
    Setting(u32),
}

/// A range of bytes in some text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The text.
    pub origin: Origin,
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    pub(crate) fn new(origin: Origin, range: std::ops::Range<usize>) -> Span {
        Span { origin, start: range.start as u32, end: range.end as u32 }
    }

    pub(crate) fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.end), ..self }
    }

    /// The bytes, for slicing.
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// One mistake in a model or a setting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Where it is.
    pub span: Span,
    /// What is wrong.
    pub message: String,
    /// What may mend it.
    pub hints: Vec<String>,
}

impl Diagnostic {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { span, message: message.into(), hints: Vec::new() }
    }

    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Diagnostic {
        self.hints.push(hint.into());
        self
    }

    /// Adds "did you mean" if one of the `known` names is close to `name`.
    pub(crate) fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        match closest(name, known) {
            Some(found) => self.hint(format!("did you mean `{found}`?")),
            None => self,
        }
    }
}

/// "1 thing", or "2 things".
pub(crate) fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// The start of `text`, as much as a hint has room for.
pub(crate) fn shortened(text: &str) -> String {
    const MOST: usize = 40;
    let start: String = text.chars().take(MOST).take_while(|&letter| letter != '\n' && letter != '\r').collect();
    if start.len() == text.len() {
        return start;
    }
    format!("{} …", start.rsplit_once(' ').map_or(start.as_str(), |(whole_words, _)| whole_words))
}

/// The known name that `name` is most likely a slip for, if any is close.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 100;
    const MOST: usize = 10_000;
    let known: Vec<&str> = known.into_iter().take(MOST + 1).collect();
    if known.len() > MOST {
        return None;
    }
    let lower = name.to_lowercase();
    let tolerance = name.chars().count().div_ceil(3);
    known
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().max(name.len()) <= LONGEST)
        .filter(|candidate| candidate.chars().count().abs_diff(name.chars().count()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, candidate)| {
            distance <= tolerance && distance < candidate.chars().count().max(name.chars().count())
        })
        .min_by_key(|&(distance, candidate)| (distance, !lower.starts_with(candidate), candidate))
        .map(|(_, candidate)| candidate)
}
