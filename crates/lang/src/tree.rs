//! The typed tree of a checked model. Names are resolved, every expression has a type, and it is desugared.

use crate::data::{Legend, Texts, Value};
use crate::diagnostic::Span;
use crate::types::Type;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Everything in a model but the values of its constants.
#[derive(Debug, Default)]
pub struct Rules {
    /// The texts that values refer to.
    pub texts: Arc<Texts>,
    /// The text after `puzzle`.
    pub title: Option<String>,
    /// The text after `family`.
    pub family: Option<String>,
    /// The text after `counts`: the unit of a solution's length.
    pub unit: Option<String>,
    /// The text after `reads`, which names a level format, and its span.
    pub level_format: Option<(String, Span)>,
    /// Constants and params. Each depends only on those before it.
    pub constants: Vec<Constant>,
    /// The state variables. Each initial value depends only on those before it.
    pub variables: Vec<Variable>,
    /// The functions.
    pub functions: Vec<Function>,
    /// The moves, as declared.
    pub moves: Vec<Move>,
    /// The symmetries, as declared, without those whose `if` fails.
    pub symmetries: Vec<Symmetry>,
    /// The condition that ends a solution.
    pub goal: Option<Body>,
    /// An admissible heuristic: a lower bound on the distance from a state to a goal.
    pub bound: Option<Body>,
    /// The scores after `prefer`, the most important first. A state with a higher one is more promising.
    pub preferences: Vec<Body>,
    /// Conditions that hold in every goal, and that no move changes.
    pub invariants: Vec<Invariant>,
    /// The patterns that the model suggests for pattern databases.
    pub patterns: Vec<Pattern>,
    /// What the params must satisfy.
    pub expectations: Vec<Expectation>,
    /// How a solution is written on one line.
    pub notation: Option<Notation>,
    /// The headings and values of a step table, where they are not just the variables.
    pub columns: Option<Vec<(String, Body)>>,
    /// The statements that draw a state.
    pub view: Option<Body>,
    /// The values that depend on params and went into types or fixed texts, in order of evaluation.
    pub assumptions: Vec<Assumption>,
}

/// A value that some type depends on. The rules hold for other values of the params only while it stays the same.
#[derive(Debug)]
pub struct Assumption {
    /// The expression that gives it.
    pub definition: Body,
    /// Its value when the model was checked.
    pub value: Value,
    /// It reads only this many of [`Rules::constants`]. The later ones may depend on it.
    pub constants_before: usize,
}

/// An expression and the size of its frame. Parameters are the first locals.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    /// The expression.
    pub expr: Expr,
    /// The number of locals.
    pub locals: usize,
    /// The params that it reads, directly or not, as positions in [`Rules::constants`].
    pub params: BTreeSet<usize>,
    /// Whether it reads a variable.
    pub reads_state: bool,
}

/// A `const` or a `param`.
#[derive(Debug)]
pub struct Constant {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Whether it is a `param`.
    pub is_param: bool,
    /// The expression that gives its value.
    pub definition: Body,
    /// The comment on it, if it is a param.
    pub comment: String,
    /// What its symbols mean, if it is a drawn param that has a `legend`.
    pub legend: Option<Arc<Legend>>,
    /// The span of its name.
    pub span: Span,
}

/// A `var`.
#[derive(Debug)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Its initial value.
    pub start: Body,
    /// The comment on it.
    pub comment: String,
    /// The span of its name.
    pub span: Span,
}

/// A `fn`.
#[derive(Debug, PartialEq)]
pub struct Function {
    /// Its body; absent only while that is being checked.
    pub body: Option<Body>,
}

/// A `move`, which stands for one instance for each combination of its parameters.
#[derive(Debug, PartialEq)]
pub struct Move {
    /// Its name.
    pub name: String,
    /// Its parameters.
    pub parameters: Vec<Parameter>,
    /// The number of its first instance among those of all moves.
    pub first: u32,
    /// The number of its instances.
    pub count: u32,
    /// Its statements.
    pub body: Body,
    /// Its label, from the state before it.
    pub label: Body,
    /// Its `says` text, from the state before it.
    pub says: Option<Body>,
    /// Its cost, from the state before it.
    pub cost: Option<Body>,
    /// The span of its name.
    pub span: Span,
}

/// A move's parameter.
#[derive(Debug, PartialEq)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Its values, where they are not all those of its type.
    pub listed: Option<Vec<Value>>,
    /// A set, made from the state and the parameters before it, that it must be in.
    pub within: Option<Body>,
}

impl Parameter {
    /// The number of its values.
    pub fn count(&self) -> u64 {
        self.listed.as_ref().map_or_else(|| self.ty.count().unwrap_or(0), |values| values.len() as u64)
    }

    /// Its value at `position`.
    pub fn value_at(&self, position: u64) -> Value {
        self.listed.as_ref().map_or_else(|| self.ty.value_at(position), |values| values[position as usize].clone())
    }
}

/// A `symmetry`: statements that turn a state into its image.
#[derive(Debug, PartialEq)]
pub struct Symmetry {
    /// Its name.
    pub name: String,
    /// Its statements.
    pub body: Body,
    /// The span of its name.
    pub span: Span,
}

/// An `invariant`.
#[derive(Debug)]
pub struct Invariant {
    /// It holds in every goal, and no move changes it.
    pub condition: Body,
    /// Why a state in which it fails has no solution.
    pub reason: Body,
}

/// A `pattern`: some pieces of an array.
#[derive(Debug)]
pub struct Pattern {
    /// The array, as a position among the variables.
    pub variable: usize,
    /// Whether the pieces are values of a permutation, rather than indices.
    pub is_by_value: bool,
    /// The pieces, as positions in their type.
    pub positions: Vec<usize>,
}

/// An `expect`.
#[derive(Debug)]
pub struct Expectation {
    /// Evaluates to the error message if the condition fails, else to `none`.
    pub failure_message: Body,
    /// The condition.
    pub span: Span,
}

/// A `notation`.
#[derive(Debug)]
pub struct Notation {
    /// The text before the moves, from the initial state.
    pub before: Body,
    /// The text after the moves, from the last state.
    pub after: Body,
    /// The text between two moves.
    pub separator: String,
}

/// An expression or a statement.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    /// What it does.
    pub form: Form,
    /// A type that all its values have.
    pub ty: Type,
    /// Its span.
    pub span: Span,
}

/// What an expression does.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// Gives this value.
    Value(Value),
    /// Reads one of [`Rules::constants`].
    Constant(usize),
    /// Reads a variable or a local.
    Read(Slot),
    /// Evaluates every operand, left to right, then applies the operation.
    Apply(Op, Vec<Expr>),
    /// Calls one of [`Rules::functions`].
    Call(usize, Vec<Expr>),
    /// A condition and its two branches.
    If(Box<[Expr; 3]>),
    /// Runs each in turn and gives the last one's value.
    Block(Vec<Expr>),
    /// Stores a value.
    Store(Box<Place>, Box<Expr>),
    /// Makes the move unavailable unless the condition holds.
    Require(Box<Expr>),
    /// A `for` loop, a comprehension or an aggregate.
    Fold(Fold, Vec<Clause>, Box<Expr>),
    /// A condition and a body.
    While(Box<[Expr; 2]>),
}

/// A mutable location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// One of [`Rules::variables`].
    Variable(usize),
    /// A local of the enclosing body.
    Local(usize),
}

/// A slot or a part of one.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// The slot.
    pub slot: Slot,
    /// The slot's type.
    pub ty: Type,
    /// Indexes from the outside in. A field is indexed by its position.
    pub path: Vec<Expr>,
    /// Whether this store is half of a swap of two elements, which keeps a permutation valid.
    pub is_swap: bool,
}

/// What a loop accumulates. `All`, `Any` and `First` stop early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Fold {
    Each,
    All,
    Any,
    Sum,
    Min,
    Max,
    First,
    List,
    Set,
    Union,
}

/// One level of a loop.
#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    /// Sets a local to each value of a source.
    For(usize, Source),
    /// Skips the iterations for which the condition fails.
    If(Expr),
}

/// What a loop runs over.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// The values of a finite type.
    Type(Type),
    /// The numbers between two ends, and whether the upper end is one of them.
    Range(Box<[Expr; 2]>, bool),
    /// The elements of an array, list or set.
    Items(Expr),
}

/// A built-in operation. `eval/operations.rs` gives each its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Abs,
    Min,
    Max,
    Less,
    /// `<` for texts, by their characters, and for arrays, lists and records, by their first parts that differ.
    Precedes,
    Equal,
    Not,
    /// The first operand, if it is a value of the result's type; else an error. Any further operands are its message.
    CheckedCast,
    /// The operand, which is known to be a value of the result's type.
    Cast,
    /// Whether the first operand is a value of the second one's type.
    Within,
    Index,
    MakeList,
    MakeSet,
    Contains,
    Union,
    Difference,
    Intersection,
    Len,
    Slice,
    Concat,
    Reverse,
    Sorted,
    /// Sorts texts by their characters, where `Sorted` would go by their keys.
    Alphabetical,
    Distinct,
    Position,
    Step,
    Shift,
    Flood,
    Wall,
    Find,
    One,
    Symbols,
    Format,
    Signed,
    Upper,
    Lower,
    Letters,
    Words,
    Number,
    Join,
    Substring,
    /// A drawing statement. It occurs only in views, which are never compiled.
    Draw,
}

impl Expr {
    /// Calls `visit` on this expression and on every one inside it.
    pub fn walk(&self, visit: &mut impl FnMut(&Expr)) {
        visit(self);
        let mut inner = |expr: &Expr| crate::limits::with_stack(|| expr.walk(visit));
        match &self.form {
            Form::Value(_) | Form::Constant(_) | Form::Read(_) => {}
            Form::Apply(_, parts) | Form::Call(_, parts) | Form::Block(parts) => parts.iter().for_each(inner),
            Form::If(parts) => parts.iter().for_each(inner),
            Form::While(parts) => parts.iter().for_each(inner),
            Form::Store(place, value) => place.path.iter().chain([&**value]).for_each(inner),
            Form::Require(condition) => inner(condition),
            Form::Fold(_, clauses, body) => {
                for clause in clauses {
                    match clause {
                        Clause::If(expr) | Clause::For(_, Source::Items(expr)) => inner(expr),
                        Clause::For(_, Source::Range(ends, _)) => ends.iter().for_each(&mut inner),
                        Clause::For(_, Source::Type(_)) => {}
                    }
                }
                inner(body);
            }
        }
    }
}
