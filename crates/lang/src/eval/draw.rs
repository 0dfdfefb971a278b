//! Evaluates drawing statements.

use super::{EvalResult, Evaluator, failure};
use crate::data::Value;
use crate::diagnostic::Span;
use crate::limits;
use crate::tree::Expr;
use crate::view::{Binding, DrawCommand, FIGURES};

impl Evaluator<'_> {
    /// The first operand is a position in [`FIGURES`], and then comes one for each parameter, and then the bindings.
    pub(super) fn draw(&mut self, operands: &[Expr], span: Span) -> EvalResult {
        if self.commands.len() >= limits::SHAPES {
            return Err(failure(span, format!("this view draws more than the limit of {} shapes", limits::SHAPES)));
        }
        let (figure, _, _, parameters) = FIGURES[self.eval(&operands[0])?.int() as usize];
        let mut arguments = Vec::new();
        for (name, operand) in parameters.iter().zip(&operands[1..]) {
            let value = self.eval(operand)?;
            if value != Value::None {
                arguments.push((*name, value, operand.ty.present().clone()));
            }
        }
        let bindings =
            operands[1 + parameters.len()..].iter().map(|operand| Ok(Binding::from_value(&self.eval(operand)?)));
        let bindings = bindings.collect::<EvalResult<_>>()?;
        self.commands.push(DrawCommand { figure, span, arguments, bindings });
        Ok(Value::None)
    }
}
