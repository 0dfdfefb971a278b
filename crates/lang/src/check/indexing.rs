//! Elements and parts of arrays, lists, grids and texts.

use super::{Checker, build};
use crate::diagnostic::Span;
use crate::syntax::ast::{self, Node};
use crate::tree::{Expr, Form, Op};
use crate::types::{Domain, Kind, Type};

impl Checker<'_> {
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
            Type::Array(array)
                if let Some(Domain { kind: Kind::Int, low, listed: None, .. }) = array.index.domain() =>
            {
                *low
            }
            Type::List(..) => 0,
            _ => return self.mismatch("a list, or an array indexed by a range", &whole),
        };
        let shifts = [first, first.saturating_sub(inclusive.into())];
        let [low, high] = [0, 1].map(|end| {
            build::arithmetic(Op::Subtract, self.expect(ends[end], &Type::INT), build::int(shifts[end], span), span)
        });
        let ty = Type::list(whole.ty.part(0).clone());
        build::apply(Op::Slice, [whole, low, high], ty, span)
    }
}
