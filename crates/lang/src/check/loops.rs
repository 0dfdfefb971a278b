//! `for`: as a statement, in brackets, and inside `all`, `sum` and their kin.

use super::types::range_between;
use super::{Checker, build};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{self, Bracket, Node};
use crate::tree::{Clause, Expr, Fold, Form, Op, Source};
use crate::types::{Kind, Type};

/// A generator, with its loop variables resolved.
struct Generator {
    clauses: Vec<Clause>,
    body: Expr,
    /// What its one `for` runs over, if that can index an array.
    index: Option<Type>,
}

fn folded(fold: Fold, Generator { clauses, body, .. }: Generator, ty: Type, span: Span) -> Expr {
    Expr { form: Form::Fold(fold, clauses, Box::new(body)), ty, span }
}

impl Checker<'_> {
    /// With `wants_array`, a range whose ends are constant becomes a type.
    fn generator(
        &mut self,
        clauses: &[ast::Clause],
        wants_array: bool,
        body: impl FnOnce(&mut Self) -> Expr,
    ) -> Generator {
        self.scoped(|checker| {
            let mut index = None;
            let clause = |clause: &ast::Clause| match clause {
                ast::Clause::If(condition) => Clause::If(checker.expect(condition, &Type::BOOL)),
                ast::Clause::For(name, source) => {
                    let (source, element) = checker.source(source, wants_array && clauses.len() == 1);
                    index = match &source {
                        Source::Type(ty) => Some(ty.clone()),
                        Source::Items(Expr { ty: Type::Array(array), .. }) => Some(array.index.clone()),
                        _ => None,
                    };
                    Clause::For(checker.declare(name, element, false), source)
                }
            };
            let checked = clauses.iter().map(clause).collect();
            Generator { clauses: checked, body: body(checker), index: index.filter(|_| clauses.len() == 1) }
        })
    }

    /// What a `for` runs over, and the type of its variable.
    fn source(&mut self, ast: &ast::Expr, wants_type: bool) -> (Source, Type) {
        if let Node::Range { low, high, inclusive } = &ast.node {
            let (ends, uses) = self.apart(|checker| [low, high].map(|end| checker.expect(end, &Type::INT)));
            self.frame.uses.add(&uses);
            let is_fixed = uses.state.is_none() && uses.local.is_none() && !uses.refuses;
            // An end that fails is an error only if the loop is ever reached.
            if is_fixed
                && (wants_type || uses.params.is_empty() && ends.iter().all(|end| self.can_evaluate(end, &uses)))
            {
                let [low, high] = ends.each_ref().map(|end| self.premise(end, &uses));
                let ty =
                    low.zip(high).map_or(Type::Unknown, |(low, high)| range_between(low.int(), high.int(), *inclusive));
                if ty != Type::INT {
                    return (Source::Type(ty.clone()), ty);
                }
            }
            return (Source::Range(Box::new(ends), *inclusive), Type::INT);
        }
        if let Some(ty) = self.plain_type(ast) {
            let ty = if self.is_finite(&ty, ast.span, "`for`") { ty } else { Type::Unknown };
            return (Source::Type(ty.clone()), ty);
        }
        let items = self.value(ast, None);
        self.items(items)
    }

    fn items(&mut self, mut items: Expr) -> (Source, Type) {
        if items.ty.kind() == Some(&Kind::Text) {
            let span = items.span;
            items = build::apply(Op::Letters, [items], Type::list(Type::TEXT), span);
        }
        let element =
            items.ty.element().cloned().unwrap_or_else(|| self.mismatch("a type, a range, a set or a list", &items).ty);
        // Nothing comes out of `[]` or `{}`, so any type will do.
        let is_empty = element == Type::Unknown && self.errors.is_empty();
        (Source::Items(items), if is_empty { Type::INT } else { element })
    }

    pub(super) fn each(&mut self, clauses: &[ast::Clause], body: &ast::Expr, span: Span) -> Expr {
        folded(Fold::Each, self.generator(clauses, false, |checker| checker.statement(body)), Type::Nothing, span)
    }

    /// The message of an `expect`, for the first turn of its loops in which the condition fails.
    pub(super) fn complaint(&mut self, condition: &ast::Expr, clauses: &[ast::Clause], message: &ast::Expr) -> Expr {
        let mut failure = None;
        let mut generator = self.generator(clauses, false, |checker| {
            failure = Some(Clause::If(build::not(checker.expect(condition, &Type::BOOL))));
            checker.expect(message, &Type::TEXT)
        });
        generator.clauses.extend(failure);
        folded(Fold::First, generator, Type::TEXT.optional(), condition.span)
    }

    pub(super) fn comprehension(
        &mut self,
        bracket: Bracket,
        body: &ast::Expr,
        clauses: &[ast::Clause],
        hint: Option<&Type>,
        span: Span,
    ) -> Expr {
        if bracket == Bracket::Round {
            let error = Diagnostic::new(span, "a bare `for` stands only in `all`, `any`, `sum`, `count` and their kin");
            return self.fail(error.hint("put `[ ]` round it for an array, or `{ }` for a set"));
        }
        let hint = hint.and_then(|hint| hint.present().element());
        let generator = self.generator(clauses, bracket == Bracket::Square, |checker| checker.value(body, hint));
        let element = generator.body.ty.clone();
        let (fold, ty) = match (bracket, generator.index.clone()) {
            (_, Some(Type::Unknown)) => return self.broken(span),
            (Bracket::Square, Some(index)) => (Fold::List, Type::array(index, element)),
            (Bracket::Square, None) => (Fold::List, Type::list(element)),
            _ if matches!(element, Type::Scalar(_) | Type::Unknown) => (Fold::Set, Type::set(element)),
            _ => {
                self.not_scalar(&element, body.span, Some(body.span));
                return self.broken(span);
            }
        };
        if self.within_limits(&ty, span) { folded(fold, generator, ty, span) } else { self.broken(span) }
    }

    /// `all(…)` and its kin, over a generator or over the elements of a collection.
    pub(super) fn gathering(&mut self, name: &str, argument: &ast::Expr, hint: Option<&Type>, span: Span) -> Expr {
        let mut generator = match &argument.node {
            Node::Generator(Bracket::Round, body, clauses) => {
                self.generator(clauses, false, |checker| checker.value(body, hint))
            }
            _ => {
                let (source, element) = self.source(argument, false);
                let local = self.new_local();
                Generator {
                    clauses: vec![Clause::For(local, source)],
                    body: build::read_local(local, element, argument.span),
                    index: None,
                }
            }
        };
        let element = generator.body.ty.clone();
        let is_ordered = element.kind().is_some_and(|kind| *kind != Kind::Text);
        let (fold, ty, fits, wanted) = match name {
            "all" => (Fold::All, Type::BOOL, element.kind() == Some(&Kind::Bool), "`bool`"),
            "any" => (Fold::Any, Type::BOOL, element.kind() == Some(&Kind::Bool), "`bool`"),
            "sum" => (Fold::Sum, Type::INT, element.kind() == Some(&Kind::Int), "a number"),
            "count" if element.is_optional_bool() => {
                let error = Diagnostic::new(generator.body.span, "this may be `none`, so it is no condition to count");
                return self.fail(error.hint("say what `none` counts as: `… or false`"));
            }
            "count" => (Fold::Sum, Type::INT, true, ""),
            "min" => (Fold::Min, element.clone(), is_ordered, "a number"),
            "max" => (Fold::Max, element.clone(), is_ordered, "a number"),
            "union" => (Fold::Union, element.clone(), matches!(element, Type::Set(_)), "a set"),
            _ => (Fold::First, element.clone().optional(), true, ""),
        };
        if !fits {
            return self.mismatch(wanted, &generator.body);
        }
        // `count` counts the conditions that hold, or else the values that get past the `if`.
        if name == "count" && element.kind() != Some(&Kind::Bool) {
            generator.body = build::block(vec![generator.body, build::int(1, span)], span);
        }
        folded(fold, generator, ty, span)
    }
}
