//! Operators and indexing.

use super::cells::Motion;
use super::habits::advice_on;
use super::{Checker, build};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{self, Comparison, Node, Operator};
use crate::tree::{Expr, Form, Op};
use crate::types::{DIRECTIONS, Kind, Type};

impl Checker<'_> {
    pub(super) fn negation(&mut self, operand: &ast::Expr, span: Span) -> Expr {
        if let Node::Int(number @ 0..) = operand.node {
            return build::int(-number, span);
        }
        let operand = self.value(operand, None);
        if super::cells::is_offset(&operand.ty) {
            return self.scaled(operand, build::int(-1, span), span);
        }
        build::arithmetic(Op::Subtract, build::int(0, span), self.coerce(operand, &Type::INT), span)
    }

    pub(super) fn binary(&mut self, operator: Operator, left: Expr, right: &ast::Expr, span: Span) -> Expr {
        match (operator, &left.ty) {
            (_, Type::Unknown) => {
                self.value(right, Some(&Type::Unknown));
                left
            }
            (Operator::Or, Type::Optional(inner)) if **inner == Type::Unknown => {
                build::block(vec![left, self.value(right, None)], span)
            }
            (Operator::Or, Type::Optional(inner)) => {
                let inner = (**inner).clone();
                let default = self.value(right, Some(&inner));
                let ty = self.joined(&inner, &default);
                self.with(left, span, |_, left| {
                    build::branch(build::is_none(left.clone()), default, build::retyped(left, inner), ty, span)
                })
            }
            (Operator::Or, _) => build::or(self.coerce(left, &Type::BOOL), self.expect(right, &Type::BOOL)),
            (Operator::And, _) => build::and(self.coerce(left, &Type::BOOL), self.expect(right, &Type::BOOL)),
            _ => {
                let is_cell = matches!(left.ty.present().kind(), Some(Kind::Cell(_)));
                let is_direction =
                    matches!(&right.node, Node::Name(name) if DIRECTIONS.iter().any(|(known, ..)| known == name));
                let steps = is_cell || super::cells::is_offset(&left.ty) || is_direction;
                let right = self.value(right, Some(&if steps { Type::dir() } else { left.ty.clone() }));
                match Motion::of(operator, &left.ty, &right.ty) {
                    _ if right.ty == Type::Unknown => right,
                    Some(motion) => self.geometry(motion, left, right, span),
                    None => self.combined(operator, left, right, span),
                }
            }
        }
    }

    fn combined(&mut self, operator: Operator, left: Expr, right: Expr, span: Span) -> Expr {
        let op = match (&left.ty, operator) {
            (Type::Set(_), Operator::Add) => Op::Union,
            (Type::Set(_), Operator::Subtract) => Op::Difference,
            (Type::Set(_), Operator::Multiply) => Op::Intersection,
            (Type::Array(_) | Type::List(..), Operator::Add) => Op::Concat,
            (ty, Operator::Add) if ty.kind() == Some(&Kind::Text) => Op::Format,
            (_, Operator::Add) => Op::Add,
            (_, Operator::Subtract) => Op::Subtract,
            (_, Operator::Multiply) => Op::Multiply,
            (_, Operator::Divide) => Op::Divide,
            _ => Op::Remainder,
        };
        let ty = match op {
            Op::Union => left.ty.join(&right.ty).filter(|ty| matches!(ty, Type::Set(_))),
            Op::Difference | Op::Intersection => Some(left.ty.clone()).filter(|ty| ty.accepts(&right.ty)),
            Op::Concat if matches!(right.ty, Type::Array(_) | Type::List(..)) => {
                left.ty.part(0).join(right.ty.part(0)).map(Type::list)
            }
            Op::Concat => None,
            Op::Format => return build::apply(op, [left, self.coerce(right, &Type::TEXT)], Type::TEXT, span),
            // One error is enough for one operator.
            _ if left.ty.present().kind() != Some(&Kind::Int) => return self.number(left),
            _ => return build::arithmetic(op, self.number(left), self.number(right), span),
        };
        match ty {
            Some(ty) => build::apply(op, [left, right], ty, span),
            None => self.unlike(&left.ty, &right),
        }
    }

    /// An operand of arithmetic.
    pub(super) fn number(&mut self, operand: Expr) -> Expr {
        if operand.ty.kind() == Some(&Kind::Int) { operand } else { self.mismatch("a number", &operand) }
    }

    /// `a < b <= c`: each operand is worked out once, and not at all once a link has failed.
    pub(super) fn comparisons(&mut self, first: &ast::Expr, links: &[(Comparison, ast::Expr)], span: Span) -> Expr {
        // In `left == room`, the right side says which `left` is meant.
        if let [(comparison, right)] = links
            && self.needs_context(first)
            && !self.needs_context(right)
            && !matches!(right.node, Node::Range { .. })
            && !self.is_type(right)
        {
            let is_membership = matches!(comparison, Comparison::In | Comparison::NotIn);
            let right = if is_membership { self.members(right, None) } else { self.value(right, None) };
            let left = self.value(first, Some(if is_membership { right.ty.part(0) } else { &right.ty }));
            return self.comparison(*comparison, left, right, span);
        }
        let named = Some(&links[0].1).filter(|_| self.needs_context(first)).and_then(|right| self.named_type(right));
        let first = self.value(first, named.as_ref());
        self.links(first, links, span)
    }

    fn links(&mut self, left: Expr, links: &[(Comparison, ast::Expr)], span: Span) -> Expr {
        let ((comparison, right), rest) = (&links[0], &links[1..]);
        if matches!(comparison, Comparison::In | Comparison::NotIn) {
            if !rest.is_empty() {
                return self.error(span, "`in` cannot be chained with another comparison; use `and`");
            }
            let test = self.membership(left, right, span);
            return if *comparison == Comparison::In { test } else { build::not(test) };
        }
        let right = self.value(right, Some(&left.ty));
        if rest.is_empty() {
            return self.comparison(*comparison, left, right, span);
        }
        let mut statements = Vec::new();
        let (left, right) = (self.keep(left, &mut statements), self.keep(right, &mut statements));
        let link = self.comparison(*comparison, left, right.clone(), span);
        statements.push(build::and(link, crate::limits::with_stack(|| self.links(right, rest, span))));
        build::block(statements, span)
    }

    pub(super) fn comparison(&mut self, comparison: Comparison, left: Expr, right: Expr, span: Span) -> Expr {
        match comparison {
            _ if left.ty == Type::Unknown || right.ty == Type::Unknown => {
                return build::retyped(self.broken(span), Type::BOOL);
            }
            Comparison::In => return self.contains(right, left, span),
            Comparison::NotIn => return build::not(self.contains(right, left, span)),
            _ => {}
        }
        let Some(common) = left.ty.join(&right.ty).filter(|_| !left.ty.differs_in_length(&right.ty)) else {
            let (a, b) = (self.describe(&left.ty), self.describe(&right.ty));
            let mut error = Diagnostic::new(span, format!("`{a}` cannot be compared with `{b}`"));
            error.hints.extend(
                [&left, &right]
                    .into_iter()
                    .filter(|side| side.ty.domain().is_some())
                    .find_map(advice_on)
                    .map(String::from),
            );
            return self.fail(error);
        };
        let is_ordered = matches!(&common, Type::Scalar(domain) if domain.kind != Kind::Text);
        match comparison {
            Comparison::Equal => build::test(Op::Equal, left, right, span),
            Comparison::NotEqual => build::not(build::test(Op::Equal, left, right, span)),
            Comparison::AtMost | Comparison::AtLeast if matches!(common, Type::Set(_)) => {
                let (part, whole) = if comparison == Comparison::AtMost { (left, right) } else { (right, left) };
                let rest = build::apply(Op::Difference, [part, whole], common.clone(), span);
                build::test(Op::Equal, rest, build::apply(Op::MakeSet, [], common, span), span)
            }
            _ if !is_ordered => self
                .mismatch("a number, an enum value or a cell", if left.ty.domain().is_some() { &right } else { &left }),
            Comparison::Less => build::test(Op::Less, left, right, span),
            Comparison::AtLeast => build::not(build::test(Op::Less, left, right, span)),
            _ => self.with(left, span, |_, left| {
                let greater = build::test(Op::Less, right, left, span);
                if comparison == Comparison::Greater { greater } else { build::not(greater) }
            }),
        }
    }

    /// `item in whole`, where that may be a range or a type too.
    pub(super) fn membership(&mut self, item: Expr, whole: &ast::Expr, span: Span) -> Expr {
        let is_optional = matches!(item.ty, Type::Optional(_));
        let test = if let Node::Range { low, high, inclusive } = &whole.node {
            let (low, high) = (self.expect(low, &Type::INT), self.expect(high, &Type::INT));
            self.if_present(item, span, |checker, item| {
                let item = checker.number(item);
                checker.with(item, span, |checker, item| {
                    let below = if *inclusive { Comparison::AtMost } else { Comparison::Less };
                    let above_low = checker.comparison(Comparison::AtLeast, item.clone(), low, span);
                    build::and(above_low, checker.comparison(below, item, high, span))
                })
            })
        } else if let Some(ty) = self.plain_type(whole) {
            if ty.domain().is_none() && ty != Type::Unknown {
                return self.error(whole.span, "`in` tests only for a type of numbers, enum values, cells or texts");
            }
            if !ty.accepts(item.ty.present()) {
                return self.unlike(&ty, &item);
            }
            self.if_present(item, span, |_, item| {
                build::apply(Op::Within, [item, build::value(crate::Value::None, ty, span)], Type::BOOL, span)
            })
        } else {
            let whole = self.members(whole, Some(item.ty.present()));
            return self.with(item, span, |checker, item| checker.contains(whole, item, span));
        };
        if is_optional { build::test(Op::Equal, test, build::truth(true, span), span) } else { test }
    }

    /// What follows `in`. A set that is written out there may hold any values, even `none` or arrays.
    fn members(&mut self, ast: &ast::Expr, element: Option<&Type>) -> Expr {
        let Node::Set(members) = &ast.node else { return self.value(ast, element.cloned().map(Type::set).as_ref()) };
        let (members, element) = self
            .nested(ast.span, |checker| Some(checker.alike(members, element)))
            .unwrap_or((Vec::new(), Type::Unknown));
        match element {
            Type::Scalar(_) | Type::Unknown => build::apply(Op::MakeSet, members, Type::set(element), ast.span),
            _ => {
                let ty = Type::row(members.len(), element);
                build::apply(Op::MakeList, members, ty, ast.span)
            }
        }
    }

    fn contains(&mut self, whole: Expr, item: Expr, span: Span) -> Expr {
        if whole.ty.kind() == Some(&Kind::Text) && item.ty.present().kind() == Some(&Kind::Text) {
            let found = self.if_present(item, span, |_, item| build::test(Op::Substring, whole, item, span));
            return build::test(Op::Equal, found, build::truth(true, span), span);
        }
        match whole.ty.element() {
            Some(element) if element.join(&item.ty).is_some() => build::test(Op::Contains, whole, item, span),
            Some(element) => self.unlike(&element.widened(), &item),
            None => self.mismatch("a set, a list or a range", &whole),
        }
    }

    pub(super) fn unwrapped(&mut self, operand: &ast::Expr, hint: Option<&Type>, span: Span) -> Expr {
        let operand = self.value(operand, hint);
        let inner = match &operand.ty {
            Type::Optional(inner) if **inner != Type::Unknown => (**inner).clone(),
            Type::Unknown => return operand,
            ty => {
                let message = format!("`?` needs an optional value, and this is `{}`", self.describe(ty));
                return self.fail(Diagnostic::new(span, message).hint("remove the `?`"));
            }
        };
        self.with(operand, span, |checker, operand| {
            let present = checker.requirement(build::not(build::is_none(operand.clone())), "`?`", span);
            build::block(vec![present, Expr { span, ..build::retyped(operand, inner) }], span)
        })
    }

    pub(super) fn index(&mut self, whole: &ast::Expr, index: &ast::Expr, span: Span) -> Expr {
        let whole = self.value(whole, None);
        if whole.ty.kind() == Some(&Kind::Text) {
            let letters = build::apply(Op::Letters, [whole], Type::list(Type::TEXT), span);
            let part = self.part(letters, index, span);
            let is_slice = matches!(index.node, Node::Range { .. });
            return if is_slice {
                build::apply(Op::Join, [part, self.literal_text("", span)], Type::TEXT, span)
            } else {
                part
            };
        }
        self.part(whole, index, span)
    }

    fn part(&mut self, whole: Expr, index: &ast::Expr, span: Span) -> Expr {
        if let Node::Range { low, high, inclusive } = &index.node {
            return self.slice(whole, [low, high], *inclusive, span);
        }
        let Some((wanted, ty)) = self.indexing(&whole.ty, whole.span) else {
            self.value(index, Some(&Type::Unknown));
            return self.broken(span);
        };
        let index = self.value(index, Some(&wanted));
        let element = |checker: &mut Self, index: Expr| {
            let index = checker.index_of(index, &wanted);
            build::apply(Op::Index, [whole, index], ty, span)
        };
        // A step off the board leads to no cell, and so to no element.
        let is_step = matches!(index.ty.present().kind(), Some(Kind::Cell(_))) && wanted.domain().is_some();
        if is_step { self.if_present(index, span, element) } else { element(self, index) }
    }

    /// What a value of `ty` is indexed by, and what it holds.
    pub(super) fn indexing(&mut self, ty: &Type, span: Span) -> Option<(Type, Type)> {
        match ty {
            Type::Array(array) => Some((array.index.clone(), array.element.clone())),
            Type::List(element, _) => Some((Type::INT, (**element).clone())),
            Type::Grid(style, shape) => Some((Type::whole(Kind::Cell(*shape)), style.symbol())),
            _ => {
                self.mismatch("an array", &Expr { form: Form::Block(Vec::new()), ty: ty.clone(), span });
                None
            }
        }
    }

    /// An index is checked against its array when it is used, so here only its kind matters.
    pub(super) fn index_of(&mut self, index: Expr, wanted: &Type) -> Expr {
        match wanted.present() {
            Type::Scalar(_) if wanted.accepts(&index.ty) => index,
            _ => self.coerce(index, wanted),
        }
    }

    fn slice(&mut self, whole: Expr, ends: [&ast::Expr; 2], inclusive: bool, span: Span) -> Expr {
        let first = match &whole.ty {
            Type::Array(array) if array.index.kind() == Some(&Kind::Int) => {
                array.index.domain().map_or(0, |domain| domain.low)
            }
            Type::List(..) => 0,
            _ => return self.mismatch("a list, or an array indexed by numbers", &whole),
        };
        let shifts = [first, first.saturating_sub(inclusive.into())];
        let [low, high] = [0, 1].map(|end| {
            build::arithmetic(Op::Subtract, self.expect(ends[end], &Type::INT), build::int(shifts[end], span), span)
        });
        let ty = Type::list(whole.ty.part(0).clone());
        build::apply(Op::Slice, [whole, low, high], ty, span)
    }
}
