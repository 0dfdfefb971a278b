//! The locals in scope.

use super::Checker;
use crate::diagnostic::Span;
use crate::limits;
use crate::syntax::ast::Name;
use crate::types::Type;
use std::collections::HashMap;

#[derive(Clone)]
pub(super) struct Local {
    pub name: String,
    pub index: usize,
    pub ty: Type,
    /// Whether `let` made it, so that it may be assigned to.
    pub is_let: bool,
}

#[derive(Default)]
pub(super) struct Scope {
    /// Each local, oldest first, with the position of the one that it hides.
    locals: Vec<(Local, Option<usize>)>,
    visible: HashMap<String, usize>,
}

impl Scope {
    pub fn push(&mut self, local: Local) {
        let hidden = self.visible.insert(local.name.clone(), self.locals.len());
        self.locals.push((local, hidden));
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.visible.keys().map(String::as_str)
    }

    fn truncate(&mut self, length: usize) {
        for (local, hidden) in self.locals.drain(length..).rev() {
            match hidden {
                Some(position) => self.visible.insert(local.name, position),
                None => self.visible.remove(&local.name),
            };
        }
    }
}

impl Checker<'_> {
    pub(super) fn new_local(&mut self) -> usize {
        self.count_working_values(1);
        self.frame.locals += 1;
        self.frame.locals - 1
    }

    pub(super) fn count_working_values(&mut self, more: usize) {
        self.locals += more;
        if self.locals > limits::LOCALS && !self.has_given_up {
            let span = self.frame.declaration.map_or_else(Span::default, |declaration| declaration.span);
            self.error(span, format!("this makes more than the limit of {} names and working values", limits::LOCALS));
            self.has_given_up = true;
        }
    }

    pub(super) fn declare(&mut self, name: &Name, ty: Type, is_let: bool) -> usize {
        let index = self.new_local();
        self.frame.scope.push(Local { name: name.text.clone(), index, ty, is_let });
        index
    }

    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.scope.locals.len();
        let checked = check(self);
        self.frame.scope.truncate(outer);
        checked
    }

    pub(super) fn local(&self, name: &str) -> Option<&Local> {
        let scope = &self.frame.scope;
        scope.visible.get(name).map(|&position| &scope.locals[position].0)
    }
}
