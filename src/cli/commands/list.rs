//! `unmaze list`

use crate::cli::Exit;
use crate::cli::terminal::{self, BOLD, DIM};
use crate::error::Result;
use crate::puzzle::Rules;
use crate::puzzle::catalog::bundled_names;
use crate::text::clean;
use serde_json::json;
use std::io::Write;
use unicode_width::UnicodeWidthStr;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  unmaze list\n  unmaze list --json")]
pub(in crate::cli) struct Args {
    /// Print one JSON object for each puzzle, a line each
    #[arg(long)]
    json: bool,
}

struct Listing {
    name: &'static str,
    title: String,
    family: String,
    params: Vec<String>,
}

fn listing(name: &'static str) -> Result<Listing> {
    let rules = Rules::bundled(name)?;
    let model = rules.model()?;
    Ok(Listing {
        name,
        title: model.title.clone().unwrap_or_default(),
        family: model.family.clone().unwrap_or_else(|| "Other puzzles".to_owned()),
        params: rules.syntax().params().map(|(param, _)| param.to_owned()).collect(),
    })
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let mut all = bundled_names().map(listing).collect::<Result<Vec<_>>>()?;
    all.sort_by(|a, b| a.family.cmp(&b.family));
    let mut out = terminal::stdout();
    if args.json {
        for Listing { name, title, family, params } in &all {
            let row = json!({ "name": name, "title": title, "family": family, "params": params });
            writeln!(out, "{}", terminal::json(&row))?;
        }
    } else {
        let names = all.iter().map(|puzzle| puzzle.name.len()).max().unwrap_or(0);
        let titles = all.iter().map(|puzzle| puzzle.title.width()).max().unwrap_or(0);
        for family in all.chunk_by(|a, b| a.family == b.family) {
            writeln!(out, "{BOLD}{}{BOLD:#}", clean(&family[0].family))?;
            for Listing { name, title, params, .. } in family {
                let gap = " ".repeat(if params.is_empty() { 0 } else { titles - title.width() + 2 });
                writeln!(out, "  {name:names$}  {}{gap}{DIM}{}{DIM:#}", clean(title), params.join(", "))?;
            }
            writeln!(out)?;
        }
        writeln!(
            out,
            "`unmaze solve NAME --help` gives a puzzle's rules and params; `unmaze show NAME` prints its model."
        )?;
    }
    out.flush()?;
    Ok(Exit::Answered)
}
