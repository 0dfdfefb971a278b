//! A model's text with the chosen values written into it, so that the file solves as the page does.

use crate::painting::Painting;
use std::collections::BTreeMap;
use unmaze_core::{Error, Puzzle, Result, Rules, params, written_params};
use unmaze_lang::{Model, Setting, Style, Type, Value};

/// Only the values that a control or a level gives are replaced. Comments and all else stay as they are.
pub fn source_with_values(puzzle: &Puzzle) -> Result<String> {
    let (rules, model) = (puzzle.rules(), puzzle.model());
    let (syntax, values) = (rules.syntax(), written_params(model));
    // Of two settings for one name, the later counts.
    let replacements: BTreeMap<_, _> = (rules.settings().iter())
        .filter_map(|Setting { name, value }| match Setting::variable(name) {
            Some(variable) => Some((syntax.initializer(variable)?, value.clone())),
            None if syntax.params().any(|param| param == (name, Some(Style::Graph))) => {
                Some((syntax.initializer(name)?, graph_literal(value)))
            }
            None => {
                let plain = || Some(values.iter().find(|it| it.name == *name)?.value.clone());
                Some((syntax.initializer(name)?, literal_with_blank_edge(puzzle, name).or_else(plain)?))
            }
        })
        .collect();
    let mut source = syntax.source().to_owned();
    for (span, literal) in replacements.into_iter().rev() {
        source.replace_range(span.range(), &indented(&literal));
    }
    // A default may be all that gives a param its type, which a value such as `{}` does not.
    let start = |model: &Model| model.describe(model.start());
    match Rules::parse("", &source).and_then(|rules| rules.model()) {
        Ok(written) if written_params(&written) == values && start(&written) == start(model) => Ok(source),
        _ => Err(Error::input("the values of the controls cannot be written into the model; give its params types")),
    }
}

/// A plain drawing would lose a blank row or column at its edge, and the cells would get other names.
fn literal_with_blank_edge(puzzle: &Puzzle, name: &str) -> Option<String> {
    let (model, legend) = (puzzle.model(), puzzle.rules().syntax().legend(name));
    let (param, value) = params(model).into_iter().find(|(param, _)| param.name == name)?;
    let (Value::Grid(grid), Type::Grid(Style::Grid, _)) = (value, &param.ty) else { return None };
    let painting = Some(Painting::new(grid, Style::Grid, &model.texts)).filter(Painting::has_blank_edge)?;
    Some(format!("grid \"\"\"\n{}\"\"\"", painting.drawing(Style::Grid, legend.map(AsRef::as_ref)).ok()?))
}

/// A graph's value is a record that no longer says how it was drawn, so the setting's own text is used.
fn graph_literal(setting: &str) -> String {
    match setting.trim().strip_prefix("graph \"").unwrap_or(setting).trim_end().trim_matches('"') {
        rows if rows.contains('\n') => format!("graph \"\"\"\n{}\n\"\"\"", rows.trim_matches('\n')),
        row => format!("graph \"{row}\""),
    }
}

/// The rows of a drawing stand further in than its quotes.
fn indented(literal: &str) -> String {
    match literal.rsplit_once('\n') {
        Some((rows, quotes)) => format!("{}\n{quotes}", rows.replace('\n', "\n    ")),
        None => literal.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use unmaze_levels::Source;

    fn written(rules: &Rules) -> Result<String> {
        source_with_values(&rules.check()?)
    }

    #[test]
    fn only_what_is_set_is_replaced() {
        let source = |size: &str, name: &str, board: &str, start: &str| {
            format!(
                "param size = {size}  # how many\nparam twice = 2 * size\nparam name = {name}\nparam board = {board}\n\
                 var n: 0..9 = {start}\nmove up {{ require n < 9; n += 1 }}\n"
            )
        };
        let rules = Rules::parse("a.maze", &source("(1 + 2)", "\"a\"", "grid \"..\"", "0")).unwrap();
        assert_eq!(written(&rules).unwrap(), rules.syntax().source());
        let rules = rules.set("size", 4).set("name", "{é}").set("board", "ab/cd").set("var n", 7).set("size", "2 + 3");
        assert_eq!(written(&rules).unwrap(), source("5", "\"{{é}}\"", "grid \"\"\"\n    ab\n    cd\n\"\"\"", "7"));
    }

    #[test]
    fn a_level_is_written_into_the_model() {
        let rules = Rules::bundled("sokoban").unwrap();
        let levels = rules.chosen_levels(Source::new("a.xsb", " #######\n##@ $ .#\n########\n"), None).unwrap();
        let source = written(&rules.with_level(&levels[0]).unwrap()).unwrap();
        let [old, new] = [rules.with_level(&levels[0]).unwrap(), Rules::parse("b.maze", &source).unwrap()]
            .map(|rules| rules.model().unwrap());
        assert_eq!(new.describe(new.start()), old.describe(old.start()));
        assert!(source.contains("##@") && !rules.syntax().source().contains("##@"), "{source}");
    }

    #[test]
    fn a_board_keeps_its_blank_edges() {
        let rules = Rules::bundled("peg-solitaire").unwrap().set("board", " , , , , ,\n ,o,o,., ,\n , , , , ,\n");
        let model = Rules::parse("b.maze", &written(&rules).unwrap()).unwrap().model().unwrap();
        assert_eq!(model.describe(model.start()), "pegs = {b2, c2}");
    }

    #[test]
    fn every_bundled_model_takes_its_own_values() {
        for name in unmaze_core::bundled_names() {
            let rules = Rules::bundled(name).unwrap();
            let model = rules.model().unwrap();
            let rules = written_params(&model).into_iter().fold(rules.clone(), |set, Setting { name, value }| {
                set.set(&name, rules.syntax().drawing(&name).unwrap_or(&value))
            });
            assert_eq!(written(&rules).err().map(|error| error.to_string()), None, "{name}");
        }
    }
}
