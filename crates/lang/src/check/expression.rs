//! The ways in to check an expression, and the literals.

use super::{Checker, build};
use crate::data::Value;
use crate::diagnostic::{Diagnostic, Span, counted};
use crate::syntax::ast::{self, Node, Piece};
use crate::tree::{Expr, Form, Op};
use crate::types::{Kind, Type};

impl Checker<'_> {
    /// Checks an expression, or with the hint [`Type::Nothing`] a statement.
    pub(super) fn expression(&mut self, ast: &ast::Expr, hint: Option<&Type>) -> Expr {
        let checked = self.nested(ast.span, |checker| Some(checker.node(ast, hint)));
        checked.filter(|expr| expr.ty != Type::Unknown).unwrap_or_else(|| self.broken(ast.span))
    }

    /// Checks an expression that must give a value.
    pub(super) fn value(&mut self, ast: &ast::Expr, hint: Option<&Type>) -> Expr {
        let expr = self.expression(ast, hint.filter(|hint| **hint != Type::Nothing));
        if expr.ty != Type::Nothing {
            return expr;
        }
        if self.frame.is_meant_as_action {
            return self.broken(ast.span);
        }
        let mut last = ast;
        while let Node::Block(statements) = &last.node
            && let Some(inner) = statements.last()
        {
            last = inner;
        }
        let hint = match last.node {
            Node::If(..) => "an `if` gives a value only if it ends in `else`",
            Node::Require(_) => "a block's value is its last expression; statements that give none make an `action`",
            Node::Call(..) => "a call of an action, or one that draws, stands as a statement of its own",
            _ => "a block's value is its last expression",
        };
        self.fail(Diagnostic::new(last.span, "this gives no value, but one is needed").hint(hint))
    }

    /// Checks an expression that is stored as a `ty`.
    pub(super) fn expect(&mut self, ast: &ast::Expr, ty: &Type) -> Expr {
        // A literal is checked element by element, so that an error points at the one that is wrong.
        if let (Node::List(items), whole @ Type::Array(array)) = (&ast.node, ty.present()) {
            if items.len() != whole.parts().len() {
                let (found, wanted) = (counted(items.len(), "element"), whole.parts().len());
                return self.error(ast.span, format!("this has {found}, but `{}` has {wanted}", self.describe(whole)));
            }
            let items: Vec<Expr> = items.iter().map(|item| self.expect(item, &array.element)).collect();
            return build::retyped(build::apply(Op::MakeList, items, whole.clone(), ast.span), ty.clone());
        }
        let expr = self.value(ast, Some(ty));
        self.coerce(expr, ty)
    }

    pub(super) fn typed_or_not(&mut self, ast: &ast::Expr, ty: Option<&Type>) -> Expr {
        match ty {
            Some(ty) => self.expect(ast, ty),
            None => self.value(ast, None),
        }
    }

    /// Gives `expr` the type `ty`, with a check at run time where its value might not fit.
    pub(super) fn coerce(&mut self, mut expr: Expr, ty: &Type) -> Expr {
        if *ty == Type::offset() && expr.ty.kind().is_some_and(Kind::is_direction) {
            return self.offset(expr);
        }
        if expr.ty == Type::Unknown || *ty == Type::Unknown {
            return self.broken(expr.span);
        }
        // What a block gives is checked where it is given.
        if let Form::Block(statements) = &mut expr.form
            && let Some(last) = statements.pop()
        {
            statements.push(self.coerce(last, ty));
            return Expr { ty: ty.clone(), ..expr };
        }
        if !ty.accepts(&expr.ty) {
            return self.unlike(ty, &expr);
        }
        let span = expr.span;
        if ty.covers(&expr.ty) {
            build::retyped(expr, ty.clone())
        } else {
            build::apply(Op::Fit, [expr], ty.clone(), span)
        }
    }

    fn node(&mut self, ast: &ast::Expr, hint: Option<&Type>) -> Expr {
        let span = ast.span;
        match &ast.node {
            Node::Int(number) => build::int(*number, span),
            Node::Bool(truth) => build::truth(*truth, span),
            Node::None => build::none(span),
            Node::Text(pieces) => self.template(pieces, span),
            Node::Drawing(style, text, inner) => Expr { span, ..self.drawing(*style, text, *inner) },
            Node::Name(name) => self.name(name, span, hint),
            Node::Negate(operand) => self.negation(operand, span),
            Node::Not(operand) => Expr { span, ..build::not(self.expect(operand, &Type::BOOL)) },
            Node::Binary(operator, left, right) => {
                let left = self.value(left, hint.filter(|hint| hint.present().kind() != Some(&Kind::Int)));
                self.binary(*operator, left, right, span)
            }
            Node::Compare(first, links) => self.comparisons(first, links, span),
            Node::Question(operand) => self.unwrapped(operand, hint, span),
            Node::Index(whole, index) => self.index(whole, index, span),
            Node::Member(whole, name) => self.member(whole, name, &[], span),
            Node::Call(callee, arguments) => self.call(callee, arguments, hint, span),
            Node::List(items) => self.list(items, hint, span),
            Node::Set(members) => self.set(members, hint, span),
            Node::Generator(bracket, body, clauses) => self.comprehension(*bracket, body, clauses, hint, span),
            Node::If(condition, then, otherwise) => self.conditional(condition, then, otherwise.as_deref(), hint, span),
            Node::Match(subject, arms) => self.choice(subject, arms, hint, span),
            Node::Block(statements) => self.block(statements, hint, span),
            Node::Let(name, ty, value) => self.binding(name, ty.as_deref(), value),
            Node::Assign(targets, operator, values) => self.assignment(targets, *operator, values, span),
            Node::Require(condition) => self.requirement(condition, span),
            Node::For(clauses, body) => self.each(clauses, body, span),
            Node::While(condition, body) => {
                let parts = [self.expect(condition, &Type::BOOL), self.statement(body)];
                Expr { form: Form::While(Box::new(parts)), ty: Type::Nothing, span }
            }
            Node::OpenRange { .. } => {
                let error = Diagnostic::new(span, "this range needs both its ends");
                self.fail(error.hint("only a part of a list may leave one out, as in `s[1..]`"))
            }
            Node::Range { .. } | Node::Container(..) => {
                let error = Diagnostic::new(span, "this is a type, but a value is needed here");
                self.fail(
                    error.hint("`type` names a type, `x in …` tests for one, and `[x for x in …]` lists its values"),
                )
            }
        }
    }

    pub(super) fn literal_text(&self, text: &str, span: Span) -> Expr {
        build::value(Value::Int(self.rules.texts.key(text)), Type::TEXT, span)
    }

    pub(super) fn template(&mut self, pieces: &[Piece], span: Span) -> Expr {
        if let [Piece::Literal(text)] = pieces {
            return self.literal_text(text, span);
        }
        let piece = |piece: &Piece| match piece {
            Piece::Literal(text) => self.literal_text(text, span),
            Piece::Value { value, signed: false } => self.value(value, None),
            Piece::Value { value, .. } => build::apply(Op::Signed, [self.expect(value, &Type::INT)], Type::TEXT, span),
        };
        build::apply(Op::Format, pieces.iter().map(piece).collect::<Vec<_>>(), Type::TEXT, span)
    }

    /// Checks expressions that must have a type in common, and gives that too.
    pub(super) fn alike(&mut self, items: &[ast::Expr], hint: Option<&Type>) -> (Vec<Expr>, Type) {
        let mut common = Type::Unknown;
        let checked = self.settled_first(&items.iter().collect::<Vec<_>>(), |checker, item| {
            let item = checker.value(item, hint.or(Some(&common).filter(|ty| !ty.is_vague())));
            common = checker.joined(&common, &item);
            item
        });
        (checked, common)
    }

    pub(super) fn joined(&mut self, earlier: &Type, next: &Expr) -> Type {
        earlier.join(&next.ty).unwrap_or_else(|| {
            self.mismatch(&format!("`{}` like the others", self.describe(&earlier.widened())), next);
            earlier.clone()
        })
    }

    fn list(&mut self, items: &[ast::Expr], hint: Option<&Type>, span: Span) -> Expr {
        let (items, element) = self.alike(items, hint.and_then(|hint| hint.present().element()));
        if element == Type::Unknown && !items.is_empty() {
            return self.broken(span);
        }
        let ty = Type::row(items.len(), element);
        if self.within_limits(&ty, span) { build::apply(Op::MakeList, items, ty, span) } else { self.broken(span) }
    }

    fn set(&mut self, members: &[ast::Expr], hint: Option<&Type>, span: Span) -> Expr {
        let (members, element) = self.alike(members, hint.and_then(|hint| hint.present().element()));
        if !matches!(element, Type::Scalar(_) | Type::Unknown) {
            let optional =
                members.iter().find(|member| matches!(member.ty, Type::Optional(_)) && !member.ty.is_vague());
            self.not_scalar(&element, span, optional.map(|member| member.span));
            return self.broken(span);
        }
        build::apply(Op::MakeSet, members, Type::set(element), span)
    }
}
