//! The grammar of views.

use super::ast::{Argument, Declared, Expr, Node, Purpose};
use super::parser::{Parsed, Parser};

impl Parser<'_> {
    /// `view { }`, or `view name(parameters) { }` for a part that other views draw.
    pub(super) fn view(&mut self) -> Parsed<Declared> {
        if self.sees("{") {
            return Ok(Declared::View(self.block()?));
        }
        self.function("`{`, or the name of a part of the view", Purpose::Draws)
    }

    /// The block after `at(…)` becomes its last argument.
    pub(super) fn with_block(&mut self, mut statement: Expr) -> Parsed<Expr> {
        if let Node::Call(callee, arguments) = &mut statement.node
            && self.text(callee.span) == "at"
            && self.sees("{")
            && !self.line_has_ended()
        {
            arguments.push(Argument { name: None, value: self.block()? });
        }
        Ok(statement)
    }
}
