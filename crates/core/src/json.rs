//! What the JSON of all answers has in common.

use crate::text::is_control;
use serde::{Serialize, Serializer};
use serde_json::Value as Json;
use std::io::{self, Write};
use unmaze_lang::{Kind, Model, Type, Value};
use unmaze_search::{BigUint, Extent, Limit, Status};

/// The first two fields of an answer.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct StatusFields {
    pub status: &'static str,
    /// The limit that stopped the work, if the status is "limit".
    #[serde(serialize_with = "limit_name")]
    pub limit: Option<Limit>,
}

impl From<&'static str> for StatusFields {
    fn from(status: &'static str) -> StatusFields {
        StatusFields { status, limit: None }
    }
}

impl From<Limit> for StatusFields {
    fn from(limit: Limit) -> StatusFields {
        if limit == Limit::FirstRoute { "found".into() } else { StatusFields { status: "limit", limit: Some(limit) } }
    }
}

impl From<Status> for StatusFields {
    fn from(status: Status) -> StatusFields {
        match status {
            Status::Solved => "solved".into(),
            Status::Unsolvable => "unsolvable".into(),
            Status::Limit(limit) => limit.into(),
        }
    }
}

impl From<Extent> for StatusFields {
    fn from(extent: Extent) -> StatusFields {
        match extent {
            Extent::Complete => "complete".into(),
            Extent::Partial => "partial".into(),
            Extent::Limit(limit) => limit.into(),
        }
    }
}

fn limit_name<S: Serializer>(limit: &Option<Limit>, out: S) -> Result<S::Ok, S::Error> {
    limit.map(Limit::name).serialize(out)
}

pub(crate) fn status<S: Serializer>(extent: &Extent, out: S) -> Result<S::Ok, S::Error> {
    StatusFields::from(*extent).serialize(out)
}

/// A count is a string, since it may be too large for a reader's numbers.
pub(crate) fn count<S: Serializer>(count: &Option<BigUint>, out: S) -> Result<S::Ok, S::Error> {
    count.as_ref().map(BigUint::to_string).serialize(out)
}

/// A value of the language. A grid is its rows, with line ends between them.
pub fn value(model: &Model, whole: &Value, ty: &Type) -> Json {
    let part = |(position, item): (usize, &Value)| value(model, item, ty.present().part(position));
    match (whole, ty.present()) {
        (Value::None, _) => Json::Null,
        (Value::Int(number), ty) => match ty.kind() {
            Some(Kind::Bool) => (*number != 0).into(),
            Some(Kind::Int) => (*number).into(),
            Some(Kind::Text) => model.texts.text(*number).into(),
            _ => model.texts.write(whole, ty).into(),
        },
        (Value::List(items), Type::Record(record)) => {
            record.fields.iter().map(|(name, _)| name.clone()).zip(items.iter().enumerate().map(part)).collect()
        }
        (Value::List(items), _) => items.iter().enumerate().map(part).collect(),
        (Value::Set(members), _) => members.iter().map(|&member| part((0, &Value::Int(member)))).collect(),
        (Value::Grid(grid), Type::Grid(style, _)) => grid.rows(*style, &model.texts).join("\n").into(),
        (Value::Grid(_), _) => Json::Null,
    }
}

/// Writes JSON on one line.
pub fn write(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, EscapeControls))?)
}

/// Like [`write()`], to a string.
pub fn line(value: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    write(value, &mut bytes).expect("every map in an answer has strings for keys");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

/// Also escapes the control characters that JSON allows, so that the output is safe for a terminal.
struct EscapeControls;

impl serde_json::ser::Formatter for EscapeControls {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, mut text: &str) -> io::Result<()> {
        while let Some((at, control)) = text.char_indices().find(|&(_, c)| is_control(c)) {
            write!(out, "{}\\u{:04x}", &text[..at], u32::from(control))?;
            text = &text[at + control.len_utf8()..];
        }
        out.write_all(text.as_bytes())
    }
}
