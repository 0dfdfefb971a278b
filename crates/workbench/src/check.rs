//! Checks a draft, and describes the form controls for its params and levels. `web/params.js` builds them.

use crate::caption::Caption;
use crate::draft::ParsedDraft;
use crate::mistakes::sanitized_mistakes;
use serde::Serialize;
use unmaze_core::text::{clean, shortened};
use unmaze_core::{Level, Mistake, Puzzle, Rules, params};
use unmaze_lang::tree::Variable;
use unmaze_lang::{Kind, Model, Setting, Type, Value};

/// A type with more values than this gets a text field, not a menu.
const MAX_CHOICES: usize = 40;
const MAX_TITLE_CHARS: usize = 60;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CheckResult {
    /// `None` if there are mistakes.
    caption: Option<Caption>,
    mistakes: Vec<Mistake>,
    /// `None` if the model fails even with its default params.
    params: Option<Vec<ParamControl>>,
    /// Whether the model has a mistake whatever its params are.
    is_broken: bool,
    /// Whether the levels hold nothing that could be shown and mended.
    is_unreadable: bool,
    takes_levels: bool,
    /// The title of each level.
    levels: Vec<Option<String>>,
}

#[derive(Serialize)]
struct ParamControl {
    name: String,
    comment: String,
    kind: InputKind,
    value: String,
    /// The options of a menu, if it is one.
    choices: Option<Vec<String>>,
    /// For an array that has such a menu for each element: the index and the value of each.
    elements: Option<Vec<[String; 2]>>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum InputKind {
    Board,
    Drawing,
    Number,
    Text,
}

/// Also gives the puzzle, if the draft has no mistakes.
pub fn check(draft: &ParsedDraft) -> (CheckResult, Option<Puzzle>) {
    let (puzzle, defaults) = (draft.puzzle(), &draft.defaults);
    let (params, mistakes) = match &puzzle {
        Ok(puzzle) => (Some(controls(puzzle.rules(), puzzle.model())), Vec::new()),
        // The mistake may be in a control, so they are still shown.
        Err(error) => (defaults.model().ok().map(|model| controls(defaults, &model)), sanitized_mistakes(error)),
    };
    let title = |level: &Level| level.title().map(|title| shortened(title, MAX_TITLE_CHARS).into_owned());
    let syntax = defaults.syntax();
    let result = CheckResult {
        caption: puzzle.as_ref().ok().map(Caption::new),
        mistakes,
        is_broken: params.is_none(),
        is_unreadable: params.is_some() && puzzle.is_err() && is_unreadable(draft),
        params,
        takes_levels: syntax.level_format().is_some() || syntax.params().any(|(_, style)| style.is_some()),
        levels: draft.levels.iter().flatten().map(title).collect(),
    };
    (result, puzzle.ok())
}

fn is_unreadable(draft: &ParsedDraft) -> bool {
    let lacks_board = |rules: Rules| {
        let mut drawn = rules.syntax().params().filter(|(_, style)| style.is_some());
        drawn.next().is_some_and(|(name, _)| Model::param_alone(rules.syntax(), rules.settings(), name).is_none())
    };
    draft.levels.iter().flatten().count() < 2 && draft.rules().map_or(true, lacks_board)
}

fn controls(rules: &Rules, model: &Model) -> Vec<ParamControl> {
    let controls = params(model).into_iter().map(|(param, value)| {
        let is_drawn = rules.syntax().params().any(|(name, style)| name == param.name && style.is_some());
        let (kind, value) = match param.ty.kind() {
            _ if matches!(param.ty, Type::Grid(..)) && is_drawn => (InputKind::Board, String::new()),
            _ if is_drawn => (InputKind::Drawing, unquote_drawing(rules.quote(param.definition.expr.span))),
            Some(Kind::Int) => (InputKind::Number, model.texts.write(value, &param.ty)),
            _ => (InputKind::Text, model.texts.write(value, &param.ty)),
        };
        let (comment, choices) =
            (clean(&param.comment).into_owned(), choices(model, &param.ty).filter(|_| is_named(&param.ty)));
        ParamControl { name: param.name.clone(), comment, kind, value, choices, elements: None }
    });
    // A variable that starts as a board says is set by painting that board.
    let is_painted =
        |variable: &Variable| variable.start.params.iter().any(|&at| matches!(model.constants[at].ty, Type::Grid(..)));
    let variables = model.variables.iter().zip(model.start()).filter(|(variable, _)| !is_painted(variable));
    let mut controls: Vec<_> =
        controls.chain(variables.map(|(variable, value)| variable_control(model, variable, value))).collect();
    // What must be typed in the model's syntax is changed least often.
    controls.sort_by_key(|control| control.choices.is_none() && control.value.starts_with(['[', '{']));
    controls
}

fn variable_control(model: &Model, variable: &Variable, value: &Value) -> ParamControl {
    let (ty, texts) = (&variable.ty, &model.texts);
    let mut control = ParamControl {
        name: Setting::of_variable(&variable.name),
        comment: clean(&variable.comment).into_owned(),
        kind: if ty.kind() == Some(&Kind::Int) { InputKind::Number } else { InputKind::Text },
        value: texts.write(value, ty),
        choices: choices(model, ty),
        elements: None,
    };
    if let Type::Array(array) = ty
        && value.items().len() <= MAX_CHOICES
        && let choices @ Some(_) = choices(model, &array.element)
    {
        let pairs = array.index.values().zip(value.items());
        let elements = pairs.map(|(index, item)| [texts.show(&index, &array.index), texts.write(item, &array.element)]);
        (control.choices, control.elements) = (choices, Some(elements.collect()));
    }
    control
}

fn is_named(ty: &Type) -> bool {
    matches!(ty.kind(), Some(Kind::Bool | Kind::Enum(_)))
}

fn choices(model: &Model, ty: &Type) -> Option<Vec<String>> {
    let is_short = ty.present().kind().is_some() && ty.count().is_some_and(|count| count <= MAX_CHOICES as u64);
    is_short.then(|| ty.values().map(|value| model.texts.write(&value, ty)).collect())
}

/// The rows of a drawing's literal, without its quotes and their common indent.
fn unquote_drawing(literal: &str) -> String {
    let inside = literal.split_once('"').map_or(literal, |(_, rest)| rest.trim_end().trim_matches('"'));
    let rows = inside.trim_end().lines().skip_while(|row| row.trim().is_empty());
    let indent = |row: &str| row.len() - row.trim_start_matches(' ').len();
    let common = rows.clone().filter(|row| !row.trim().is_empty()).map(indent).min().unwrap_or(0);
    rows.map(|row| &row[common.min(indent(row))..]).collect::<Vec<_>>().join("\n")
}
