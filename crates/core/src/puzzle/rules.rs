//! A parsed model with the values chosen for its params, and the way from its spans back to the user's files.

use super::catalog;
use super::level::{Level, LevelSource};
use crate::error::{Error, ErrorKind, Mistake, Place, Result};
use std::fmt::Display;
use std::sync::Arc;
use unmaze_compile::{CodeCache, CompileOptions, Engine};
use unmaze_lang::{Diagnostic, Model, Origin, Setting, Span, Syntax};
use unmaze_levels::{Reader, Selection, Source};
use unmaze_limits::{attempt, interrupted};
use unmaze_search::StoreKind;

/// A parsed model, with any values given for its params. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Rules {
    file: Arc<str>,
    syntax: Arc<Syntax>,
    /// The code that this model's levels share.
    code_cache: Arc<CodeCache>,
    /// Those of the level, and then those of [`Rules::set`], which therefore win.
    settings: Vec<Setting>,
    level: Option<Level>,
    tuning: Tuning,
}

/// Choices that the engine otherwise makes for itself. They change no answer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tuning {
    /// What runs the moves.
    pub engine: Engine,
    /// How a search keeps the states that it has seen.
    pub store: Option<StoreKind>,
}

impl Rules {
    /// Parses a model. `file` is the name that error messages give it.
    pub fn parse(file: &str, source: &str) -> Result<Rules> {
        match attempt(|| Syntax::parse(source))? {
            Ok(syntax) => Ok(Rules {
                file: file.into(),
                syntax: syntax.into(),
                code_cache: Arc::default(),
                settings: Vec::new(),
                level: None,
                tuning: Tuning::default(),
            }),
            Err(errors) => {
                let placed = |error: Diagnostic| mistake(Place::new(file, source, error.span.range()), error);
                Err(Error::of(ErrorKind::Model, errors.into_iter().map(placed).collect()))
            }
        }
    }

    /// One of the [bundled models](crate::bundled_names).
    pub fn bundled(name: &str) -> Result<Rules> {
        Rules::parse(&format!("{name}.maze"), catalog::source(name).ok_or_else(|| catalog::unknown(name))?)
    }

    /// Gives a param a value, written as in the language. For a drawn param, the drawing alone will do.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl Display) -> Rules {
        self.settings.push(Setting { name: name.to_owned(), value: value.to_string() });
        self
    }

    /// Reads a collection, in the format that the model `reads`. Levels are read as they are asked for, so a file may
    /// have any size.
    ///
    /// A level that cannot be read is an item too, and [`Rules::with_level`] says what is wrong with it. An error is
    /// the last item: the source has no level, or cannot be read on.
    pub fn levels(&self, source: LevelSource) -> Result<impl Iterator<Item = Result<Level>> + Send + use<>> {
        Ok(self.reader()?.levels(source.open()?, None)?.map(|level| Ok(level?.into())))
    }

    /// These rules with a level's values, in place of any earlier level's. Values from [`Rules::set`] win over them.
    pub fn with_level(&self, level: &Level) -> Result<Rules> {
        let settings = [level.settings()?, &self.settings[self.level_settings()..]].concat();
        let (file, syntax, code_cache) = (self.file.clone(), self.syntax.clone(), self.code_cache.clone());
        Ok(Rules { file, syntax, code_cache, settings, level: Some(level.clone()), tuning: self.tuning })
    }
}

#[doc(hidden)]
impl Rules {
    pub fn chosen_levels(&self, source: Source, selection: Option<&Selection>) -> Result<Vec<Level>> {
        Ok(self.reader()?.read_selected(&source, selection)?.into_iter().map(Level::from).collect())
    }

    #[must_use]
    pub fn tuned(self, tuning: Tuning) -> Rules {
        Rules { tuning, ..self }
    }

    /// The model with its own params.
    #[must_use]
    pub fn without_settings(&self) -> Rules {
        Rules { settings: Vec::new(), level: None, ..self.clone() }
    }

    pub(crate) fn compile_options(&self) -> CompileOptions {
        CompileOptions { engine: self.tuning.engine, ..CompileOptions::default() }
    }

    pub(crate) fn store(&self) -> Option<StoreKind> {
        self.tuning.store
    }

    /// Like [`Rules::set`], for each of `settings`.
    pub(crate) fn with_settings(&self, settings: &[Setting]) -> Rules {
        let mut rules = self.clone();
        rules.settings.extend_from_slice(settings);
        rules
    }

    pub fn model(&self) -> Result<Model> {
        attempt(|| Model::check(&self.syntax, &self.settings))?
            .map_err(|errors| Error::of(ErrorKind::Model, self.mistakes(errors)))
    }

    pub(super) fn model_back_to_start(&self) -> Result<Model> {
        let params: Vec<_> = self.settings.iter().filter(|it| Setting::variable(&it.name).is_none()).cloned().collect();
        let checked = attempt(|| {
            let start = Model::check(&self.syntax, &params).ok()?.start().to_vec();
            Model::with_goal(&self.syntax, &self.settings, &start).ok()
        });
        checked?.ok_or_else(|| Error::input("the model has no start of its own with these params"))
    }

    fn mistakes(&self, errors: Vec<Diagnostic>) -> Vec<Mistake> {
        let Some(level) = &self.level else {
            return errors.into_iter().map(|error| mistake(self.place(error.span), error)).collect();
        };
        // The model is sound by itself, so its errors follow from the level's, and one of them is enough.
        let (own, follow_ons): (Vec<_>, Vec<_>) = errors.iter().partition(|error| self.is_of_level(error.span));
        let follow_on = follow_ons
            .first()
            .filter(|_| own.is_empty())
            .map(|error| level.indirect_mistake(error, &self.place(error.span)));
        own.into_iter().map(|error| level.own_mistake(error)).chain(follow_on).collect()
    }

    /// The reader of this model's levels.
    pub fn reader(&self) -> Result<Reader> {
        let placed = |error: Diagnostic| Error::of(ErrorKind::Model, vec![mistake(self.place(error.span), error)]);
        Reader::of(&self.syntax).map_err(placed)
    }

    /// Every value that has been given. Of two for one param, the later counts.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    fn level_settings(&self) -> usize {
        self.level.as_ref().and_then(|level| level.settings().ok()).map_or(0, <[_]>::len)
    }

    fn is_of_level(&self, span: Span) -> bool {
        matches!(span.origin, Origin::Setting(position) if (position as usize) < self.level_settings())
    }

    pub(crate) fn file(&self) -> &str {
        &self.file
    }

    pub(crate) fn code_cache(&self) -> &CodeCache {
        &self.code_cache
    }

    pub fn syntax(&self) -> &Syntax {
        &self.syntax
    }

    /// The place in the model, in a level or in a `--set` that `span` points to.
    pub fn place(&self, span: Span) -> Place {
        let Origin::Setting(position) = span.origin else {
            return Place::new(&self.file, self.syntax.source(), span.range());
        };
        if let Some(level) = self.level.as_ref().filter(|_| self.is_of_level(span)) {
            return level.place(span);
        }
        let Setting { name, value } = &self.settings[position as usize];
        let (shift, bytes) = (name.len() + 1, span.range());
        let is_variable = Setting::variable(name).is_some() && span.end > 0;
        let is_in_name = !is_variable && !self.syntax.params().any(|(param, _)| param == name);
        let bytes = if is_in_name { 0..name.len() } else { bytes.start + shift..bytes.end + shift };
        Place::new("--set", &format!("{name}={value}"), bytes)
    }

    /// The text that `span` covers.
    pub fn quote(&self, span: Span) -> &str {
        let text = match span.origin {
            Origin::Model => self.syntax.source(),
            Origin::Setting(position) => &self.settings[position as usize].value,
        };
        text.get(span.range()).unwrap_or("")
    }

    /// An error that the model met while it ran, or the limit that interrupted it.
    pub(crate) fn error(&self, error: Diagnostic) -> Error {
        if let Err(limit) = interrupted() {
            return limit.into();
        }
        let error = Error::of(ErrorKind::Run, vec![mistake(self.place(error.span), error)]);
        match self.level.as_ref().and_then(Level::describe) {
            Some(level) => error.note(format!("in {level}")),
            None => error,
        }
    }
}

fn mistake(place: Place, error: Diagnostic) -> Mistake {
    Mistake { message: error.message, place: Some(place), notes: Vec::new(), hints: error.hints }
}
