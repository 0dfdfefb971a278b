//! The README and the page on commands show what the binary really prints.

use crate::harness::Folder;

const README: &str = include_str!("../../README.md");
const COMMANDS: &str = include_str!("../../docs/commands.md");

/// The fenced blocks of one language.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// The words of a command, where double quotes hold one together.
fn words(command: &str) -> Vec<&str> {
    let parts = command.split('"').enumerate();
    parts
        .flat_map(|(position, part)| if position % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .collect()
}

/// The number of states searched depends on the method, so it is not compared.
fn without_statistic(line: &str) -> &str {
    line.rsplit_once(" (").filter(|(_, rest)| rest.ends_with("searched)")).map_or(line, |(verdict, _)| verdict)
}

#[test]
fn every_session_that_is_shown_is_true() {
    let folder = Folder::new().with("jugs.maze", blocks(README, "maze").next().unwrap());
    let shown = [README, COMMANDS].into_iter().flat_map(|page| blocks(page, "console"));
    let examples: Vec<&str> = shown.flat_map(|block| block.split("$ unmaze ").skip(1)).collect();
    assert!(examples.len() >= 5);
    for example in examples {
        let (command, expected) = example.split_once('\n').unwrap();
        let run = folder.unmaze(&words(command));
        let printed = run.out + &run.err;
        let mut lines = printed.lines().map(without_statistic);
        for line in expected.lines().filter(|line| !["", "…"].contains(&line.trim())).map(without_statistic) {
            assert!(lines.any(|printed| printed == line), "`{command}` does not print {line:?}:\n{printed}");
        }
    }
}
