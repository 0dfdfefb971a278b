//! Dispatches on the kind of a declaration, and checks the simple kinds.

use super::symbols::Symbol;
use super::{Checker, Effects};
use crate::data::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::check_permutations;
use crate::limits;
use crate::syntax::ast::{self, DeclKind, FunctionKind, Metadata, Name, Node, TemplatePart, ValueKind};
use crate::tree::{Body, Constant, Expectation, Notation, Variable};
use crate::types::{Enum, Kind, Record, Type};
use std::sync::Arc;

impl Checker<'_> {
    /// Checks the declaration at `index`. After an error it may return `None`.
    pub(super) fn declaration(&mut self, index: usize) -> Option<Symbol> {
        let declaration = &self.syntax.declarations[index];
        let span = declaration.span;
        match &declaration.kind {
            DeclKind::Value { role: ValueKind::Var, name, ty, value } => {
                return self.variable(name, ty.as_ref(), value, span);
            }
            DeclKind::Value { role, name, ty, value } => {
                return self.named_constant(*role, name, ty.as_ref(), value, span);
            }
            DeclKind::Type { ty, .. } => return Some(self.ty(ty)).filter(|ty| *ty != Type::Unknown).map(Symbol::Type),
            DeclKind::Enum { name, values } => return self.enum_declaration(name, values),
            DeclKind::Record { name, fields } => return self.record(name, fields),
            DeclKind::Function { kind, .. } => {
                return self.function(index, *kind != FunctionKind::View).map(Symbol::Function);
            }
            DeclKind::Move(rule) => self.move_declaration(rule)?,
            DeclKind::Symmetry { name, condition, body } => self.symmetry(name, condition.as_ref(), body)?,
            // Legends are checked before the params that they are for.
            DeclKind::Legend { .. } => {}
            DeclKind::Goal(condition) => {
                let goal = self.pure_body(condition, &Type::BOOL);
                if self.rules.goal.replace(goal).is_some() {
                    self.fail(Diagnostic::new(span, "a model has one `goal`").hint("join the two with `and` or `or`"));
                }
            }
            DeclKind::Bound(bound) => self.bound(bound, span),
            DeclKind::Prefer(score) => self.preference(score, span),
            DeclKind::Invariant { condition, reason } => self.invariant(condition, reason),
            DeclKind::Pattern { name, is_by_value, members } => {
                self.pattern_declaration(name, *is_by_value, members)?
            }
            DeclKind::Expect { condition, clauses, message } => self.expectation(condition, clauses, message),
            DeclKind::Metadata(metadata, text) => self.metadata(*metadata, text, span)?,
            DeclKind::Notation { template, separator } => self.notation(template, separator.as_ref(), span)?,
            DeclKind::View(body) => self.view(body, span),
            DeclKind::Columns(columns) => {
                let column = |ast: &ast::Expr| {
                    let heading = self.syntax.source[ast.span.range()].to_owned();
                    (heading, self.body(Effects::default(), |checker| checker.value(ast, None)).0)
                };
                let columns = columns.iter().map(column).collect();
                let is_second = self.rules.columns.replace(columns).is_some();
                self.report_if_repeated(is_second, span);
            }
        }
        Some(Symbol::Anonymous)
    }

    pub(super) fn report_if_repeated(&mut self, is_second: bool, span: Span) {
        if is_second {
            let word: String = self.syntax.source[span.range()].chars().take_while(char::is_ascii_lowercase).collect();
            self.error(span, format!("a model has one `{word}`"));
        }
    }

    pub(super) fn pure_body(&mut self, ast: &ast::Expr, ty: &Type) -> Body {
        self.body(Effects::default(), |checker| checker.expect(ast, ty)).0
    }

    fn initial_value(&mut self, body: &Body, usage: &super::Usage, ty: &Type) -> Option<Value> {
        let value = self.evaluate(&body.expr, usage)?;
        if let Err(error) = check_permutations(&value, ty, &self.rules.texts, body.expr.span) {
            self.fail(error);
        }
        Some(value)
    }

    fn named_constant(
        &mut self,
        role: ValueKind,
        name: &Name,
        ty: Option<&ast::Expr>,
        value: &ast::Expr,
        span: Span,
    ) -> Option<Symbol> {
        let (is_param, ty) = (role == ValueKind::Param, ty.map(|ty| self.ty(ty)));
        let (definition, usage) = self.body(Effects::default(), |checker| match is_param {
            true => checker.param_value(name, ty.as_ref(), value),
            false => checker.expect_or_infer(value, ty.as_ref()),
        });
        if let Some(span) = usage.state {
            let error = Diagnostic::new(span, format!("the constant `{}` cannot depend on the state", name.text));
            self.fail(error.hint("make it a function, which is worked out afresh in each state"));
            return None;
        }
        let ty = ty.unwrap_or_else(|| definition.expr.ty.clone());
        let value = self.initial_value(&definition, &usage, &ty).filter(|_| ty != Type::Unknown)?;
        let comment = if is_param { self.syntax.comment_on(span) } else { String::new() };
        self.rules.constants.push(Constant {
            name: name.text.clone(),
            ty,
            is_param,
            definition,
            comment,
            legend: self.current_legend().cloned(),
            span: name.span,
        });
        self.values.push(value);
        Some(Symbol::Constant(self.values.len() - 1))
    }

    fn variable(&mut self, name: &Name, ty: Option<&ast::Expr>, value: &ast::Expr, span: Span) -> Option<Symbol> {
        let ty = ty.map(|ty| self.ty(ty));
        let (mut start, usage) =
            self.body(Effects::default(), |checker| checker.variable_value(name, ty.as_ref(), value));
        let ty = Some(ty.unwrap_or_else(|| start.expr.ty.widened())).filter(|ty| *ty != Type::Unknown)?;
        let Some(bits) = ty.bits() else {
            let error = Diagnostic::new(name.span, format!("a state cannot hold `{}`", self.describe(&ty)));
            let inner = std::iter::successors(Some(ty.present()), |ty| ty.element()).last();
            if inner.is_some_and(|inner| inner.kind() == Some(&Kind::Text) && inner.bits().is_none()) {
                let list =
                    "in place of `text`, list the texts that may occur, as `board.symbols` or `{\"a\", \"b\"}` does";
                let letters =
                    "for a word that changes, write a list of such letters, as in `list[8] of {\"a\", \"b\"}`";
                self.fail(error.hint(list).hint(letters));
                return None;
            }
            let example = match ty {
                Type::Optional(_) => "(0..9)?",
                Type::Set(_) => "set of 0..9",
                Type::List(..) | Type::Array(_) => "list[8] of 0..9",
                _ => "0..9",
            };
            self.fail(error.hint(format!("state a bounded type, as in `var {}: {example} = …`", name.text)));
            return None;
        };
        if bits.saturating_add(self.state_bits) > limits::STATE_BITS {
            self.error(name.span, format!("this makes a state wider than the limit of {} bits", limits::STATE_BITS));
            return None;
        }
        self.state_bits += bits;
        let value = self.initial_value(&start, &usage, &ty);
        if value.is_none() {
            start.expr = self.error_expr(name.span);
        }
        let comment = self.syntax.comment_on(span);
        self.rules.variables.push(Variable { name: name.text.clone(), ty, start, comment, span: name.span });
        self.start.push(value.unwrap_or(Value::None));
        Some(Symbol::Variable(self.start.len() - 1))
    }

    fn constant_text(&mut self, ast: &ast::Expr) -> Option<String> {
        let (key, _) = self.const_eval(|checker| checker.expect(ast, &Type::TEXT))?;
        Some(self.rules.texts.text(key.int()))
    }

    fn enum_declaration(&mut self, name: &Name, values: &[(Name, Option<ast::Expr>)]) -> Option<Symbol> {
        self.check_unique(values.iter().map(|(value, _)| value));
        if values.is_empty() {
            self.error(name.span, "an enum needs at least one value");
            return None;
        }
        let label = |(value, label): &(Name, Option<ast::Expr>)| {
            label.as_ref().and_then(|label| self.constant_text(label)).unwrap_or_else(|| value.text.clone())
        };
        let labels = values.iter().map(label).collect();
        let names = values.iter().map(|(value, _)| value.text.clone()).collect();
        Some(Symbol::Type(Type::whole(Kind::Enum(Arc::new(Enum { name: name.text.clone(), names, labels })))))
    }

    pub(super) fn typed_names(&mut self, names: &[(Name, ast::Expr)]) -> Vec<(String, Type)> {
        self.check_unique(names.iter().map(|(name, _)| name));
        names.iter().map(|(name, ty)| (name.text.clone(), self.ty(ty))).collect()
    }

    fn record(&mut self, name: &Name, fields: &[(Name, ast::Expr)]) -> Option<Symbol> {
        let ty = Type::Record(Arc::new(Record { name: name.text.clone(), fields: self.typed_names(fields) }));
        (!self.context.usage.has_error && self.within_limits(&ty, name.span)).then_some(Symbol::Type(ty))
    }

    fn expectation(&mut self, condition: &ast::Expr, clauses: &[ast::Clause], message: &ast::Expr) {
        let (failure_message, usage) =
            self.body(Effects::default(), |checker| checker.expectation_message(condition, clauses, message));
        let expectation = Expectation { failure_message, span: condition.span };
        if !usage.has_error
            && !self.aborted
            && self.run(|evaluator| evaluator.check_expectation(&expectation)).is_none()
        {
            self.aborted = true;
        }
        self.rules.expectations.push(expectation);
    }

    fn metadata(&mut self, metadata: Metadata, ast: &ast::Expr, span: Span) -> Option<()> {
        let text = self.constant_text(ast)?;
        let is_second = match metadata {
            Metadata::Puzzle => self.rules.title.replace(text).is_some(),
            Metadata::Family => self.rules.family.replace(text).is_some(),
            Metadata::Counts => self.rules.unit.replace(text).is_some(),
            Metadata::Reads => self.rules.level_format.replace((text, ast.span)).is_some(),
        };
        self.report_if_repeated(is_second, span);
        Some(())
    }

    fn notation(&mut self, template: &ast::Expr, separator: Option<&ast::Expr>, span: Span) -> Option<()> {
        let Node::Text(pieces) = &template.node else { return None };
        let is_moves = |piece: &TemplatePart| match piece {
            TemplatePart::Value { value, .. } => matches!(&value.node, Node::Name(name) if name == "moves"),
            TemplatePart::Literal(_) => false,
        };
        let [before, after] = pieces.split(is_moves).collect::<Vec<_>>()[..] else {
            self.error(template.span, "a notation needs `{moves}` once, to say where the moves go");
            return None;
        };
        let [before, after] = [before, after].map(|part| self.body(Effects::default(), |c| c.template(part, span)).0);
        let separator = separator.map_or(Some(" ".to_owned()), |separator| self.constant_text(separator))?;
        let is_second = self.rules.notation.replace(Notation { before, after, separator }).is_some();
        self.report_if_repeated(is_second, span);
        Some(())
    }
}
