//! Values and types as text.

use super::{Domain, Kind, Type};
use crate::data::{Texts, Tiling, Value};
use crate::limits;

impl Texts {
    /// A value as a label shows it: an enum value by its label, a text without quotes.
    pub fn show(&self, value: &Value, ty: &Type) -> String {
        self.render(value, ty, false)
    }

    /// A value as it is written in a model or a setting.
    pub fn write(&self, value: &Value, ty: &Type) -> String {
        self.render(value, ty, true)
    }

    fn render(&self, value: &Value, ty: &Type, as_source: bool) -> String {
        let ty = ty.present();
        let part = |(position, item)| self.render(item, ty.part(position), as_source);
        match (value, ty) {
            (Value::None, _) => "none".to_owned(),
            (Value::Int(number), _) => self.scalar(*number, ty.kind().unwrap_or(&Kind::Int), as_source),
            (Value::List(items), Type::Record(record)) => {
                let fields = record.fields.iter().zip(items.iter().enumerate());
                format!(
                    "{}({})",
                    record.name,
                    comma_list(fields.map(|((name, _), item)| format!("{name}: {}", part(item))))
                )
            }
            (Value::List(items), _) => format!("[{}]", comma_list(items.iter().enumerate().map(part))),
            (Value::Set(members), _) => {
                let member = |member: &i64| self.render(&Value::Int(*member), ty.part(0), as_source);
                format!("{{{}}}", comma_list(members.iter().map(member)))
            }
            (Value::Grid(grid), Type::Grid(style, _)) if as_source => {
                format!("{} \"\"\"\n{}\n\"\"\"", style.name(), grid.rows(*style, self).join("\n"))
            }
            (Value::Grid(grid), Type::Grid(style, _)) => grid.rows(*style, self).join("/"),
            (Value::Grid(_), _) => String::new(),
        }
    }

    fn scalar(&self, number: i64, kind: &Kind, as_source: bool) -> String {
        match kind {
            Kind::Bool => (number != 0).to_string(),
            Kind::Int => number.to_string(),
            Kind::Enum(values) => {
                let words = if as_source { &values.names } else { &values.labels };
                words.get(number as usize).cloned().unwrap_or_default()
            }
            Kind::Cell(shape) => shape.name(number),
            Kind::Text if as_source => {
                let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("{", "{{"), ("}", "}}"), ("\n", "\\n")];
                format!("\"{}\"", escapes.iter().fold(self.text(number), |text, (from, to)| text.replace(from, to)))
            }
            Kind::Text => self.text(number),
        }
    }

    /// A type as it is written in a model, or as near as can be.
    pub fn describe(&self, ty: &Type) -> String {
        match ty {
            Type::Scalar(domain) => self.describe_domain(domain),
            Type::Optional(inner) if **inner == Type::Unknown => "none".to_owned(),
            Type::Optional(inner) => match self.describe(inner) {
                compound if compound.contains([' ', '.']) => format!("({compound})?"),
                simple => format!("{simple}?"),
            },
            Type::Array(array) => {
                let word = if array.is_permutation { "permutation" } else { "array" };
                format!("{word}[{}] of {}", self.describe(&array.index), self.describe(&array.element))
            }
            Type::List(element, u64::MAX) => format!("list of {}", self.describe(element)),
            Type::List(element, max) => format!("list[{max}] of {}", self.describe(element)),
            Type::Set(element) => format!("set of {}", self.describe(element)),
            Type::Record(record) => record.name.clone(),
            Type::Grid(style, _) => style.name().to_owned(),
            Type::Nothing => "nothing".to_owned(),
            Type::Unknown => "anything".to_owned(),
        }
    }

    fn describe_domain(&self, domain: &Domain) -> String {
        const MAX_SHOWN: usize = 8;
        let is_whole = *domain == Domain::whole(domain.kind.clone());
        match &domain.kind {
            Kind::Bool if is_whole => "bool".to_owned(),
            Kind::Int if is_whole => "int".to_owned(),
            Kind::Text if is_whole => "text".to_owned(),
            Kind::Int if domain.listed.is_none() && domain.count() > 0 => format!("{}..{}", domain.low, domain.high),
            Kind::Cell(shape) if shape.tiling == (Tiling::Triangles { up_parity: 1 }) => {
                "cell, where a1 points down".to_owned()
            }
            Kind::Cell(_) => "cell".to_owned(),
            kind if kind.is_direction() && is_whole => "Compass".to_owned(),
            Kind::Enum(values)
                if is_whole
                    || [Type::dir(), Type::sides(Tiling::Hexes)].iter().any(|it| it.domain() == Some(domain)) =>
            {
                values.name.clone()
            }
            kind => {
                let shown = domain.members().take(MAX_SHOWN).map(|member| self.scalar(member, kind, true));
                format!("{{{}}}", comma_list(shown.chain((domain.count() > MAX_SHOWN as u64).then(|| "…".to_owned()))))
            }
        }
    }
}

/// Stops once the result is longer than a text may be.
fn comma_list(parts: impl Iterator<Item = String>) -> String {
    let mut joined = String::new();
    for (position, part) in parts.enumerate() {
        if joined.len() as u64 > limits::ELEMENTS {
            return joined + ", …";
        }
        joined.extend([if position > 0 { ", " } else { "" }, &part]);
    }
    joined
}
