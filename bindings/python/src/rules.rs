//! A parsed model, and the levels that it reads.

use crate::errors::OrRaise;
use crate::puzzle::Puzzle;
use crate::work::interruptibly;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::Mutex;
use unmaze::{Level, LevelSource};

#[pyclass(frozen, module = "unmaze._native")]
pub struct Rules(unmaze::Rules);

#[pymethods]
impl Rules {
    #[staticmethod]
    fn parse(py: Python, name: &str, source: &str) -> PyResult<Rules> {
        interruptibly(py, || unmaze::Rules::parse(name, source)).map(Rules)
    }

    #[staticmethod]
    fn bundled(py: Python, name: &str) -> PyResult<Rules> {
        unmaze::Rules::bundled(name).map(Rules).or_raise(py)
    }

    #[staticmethod]
    fn read(py: Python, path: PathBuf) -> PyResult<Rules> {
        interruptibly(py, || unmaze::Rules::parse(&path.to_string_lossy(), &unmaze_levels::read_text(&path)?))
            .map(Rules)
    }

    /// The word before the drawing of a param, if it has one.
    fn style(&self, name: &str) -> Option<&'static str> {
        self.0.syntax().params().find(|(own, _)| *own == name)?.1.map(|style| style.name())
    }

    fn set(&self, name: &str, value: &str) -> Rules {
        Rules(self.0.clone().set(name, value))
    }

    fn check(&self, py: Python) -> PyResult<Puzzle> {
        interruptibly(py, || self.0.check()).map(Puzzle)
    }

    fn levels_in_file(&self, py: Python, path: PathBuf) -> PyResult<Levels> {
        self.levels(py, LevelSource::File(&path))
    }

    /// A text of one line has `/` between its rows.
    fn levels_in_text(&self, py: Python, text: &str) -> PyResult<Levels> {
        self.levels(
            py,
            if text.contains('\n') { LevelSource::Text { name: "the text", text } } else { LevelSource::Inline(text) },
        )
    }
}

impl Rules {
    fn levels(&self, py: Python, source: LevelSource) -> PyResult<Levels> {
        let levels = interruptibly(py, || self.0.levels(source))?;
        Ok(Levels { rules: self.0.clone(), levels: Mutex::new(Box::new(levels)) })
    }
}

#[pyclass(frozen, module = "unmaze._native")]
pub struct Levels {
    rules: unmaze::Rules,
    levels: Mutex<Box<dyn Iterator<Item = unmaze::Result<Level>> + Send>>,
}

#[pymethods]
impl Levels {
    /// The next level's puzzle, number and title. After an error, the level after it is next.
    fn next(&self, py: Python) -> PyResult<Option<(Puzzle, usize, Option<String>)>> {
        interruptibly(py, || {
            let Some(level) = self.levels.lock().unwrap().next().transpose()? else { return Ok(None) };
            Ok(Some((
                Puzzle(self.rules.with_level(&level)?.check()?),
                level.number(),
                level.title().map(str::to_owned),
            )))
        })
    }
}
