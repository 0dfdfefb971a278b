//! Times the release build of `unmaze` beside its peers, each as a whole process. See `benchmarks/README.md`.

mod measure;
mod peers;
mod race;
mod workloads;

use std::path::PathBuf;
use std::process::{Command, ExitCode};
use workloads::{Setup, WORKLOADS};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let result = match &words[..] {
        [peer, name, rest @ ..] if peer == peers::COMMAND => peers::run(name, rest),
        _ => compare(&words),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn usage() -> String {
    let line = |workload: &workloads::Workload| {
        format!(
            "  {:16}{}{}\n",
            workload.name,
            workload.about,
            if workload.is_routine { "" } else { " (only by name)" }
        )
    };
    let workloads: String = WORKLOADS.iter().map(line).collect();
    format!("Usage: cargo run --release -p unmaze-benchmarks -- [--quick] [WORKLOAD[=FILE]...]\n\n{workloads}")
}

fn compare(words: &[String]) -> Result<()> {
    if words.iter().any(|word| word == "--help" || word == "-h") {
        print!("{}", usage());
        return Ok(());
    }
    let (flags, names): (Vec<_>, Vec<_>) = words.iter().partition(|word| *word == "--quick");
    let mut chosen = Vec::new();
    for word in names {
        let (name, file) =
            word.split_once('=').map_or((&**word, None), |(name, file)| (name, Some(PathBuf::from(file))));
        let workload = WORKLOADS.iter().find(|workload| workload.name == name);
        chosen.push((workload.ok_or_else(|| format!("there is no workload `{name}`\n\n{}", usage()))?, file));
    }
    if chosen.is_empty() {
        chosen.extend(WORKLOADS.iter().filter(|workload| workload.is_routine).map(|workload| (workload, None)));
    }
    if cfg!(debug_assertions) {
        eprintln!("warning: without --release the peers are slow, and the ratios mean nothing");
    }
    let (unmaze, scratch) = (unmaze_binary()?, tempfile::tempdir()?);
    println!("{} cores", std::thread::available_parallelism()?);
    for (workload, file) in chosen {
        println!("\n## {}: {}\n", workload.name, workload.about);
        let races = (workload.races)(&Setup { unmaze: &unmaze, file: file.as_deref(), scratch: scratch.path() })?;
        race::run_all(&races[..if flags.is_empty() { races.len() } else { 1 }])?;
    }
    Ok(())
}

/// The binary that `UNMAZE` names, or else a fresh release build.
fn unmaze_binary() -> Result<PathBuf> {
    if let Some(path) = std::env::var_os("UNMAZE") {
        return Ok(path.into());
    }
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--release", "--bin", "unmaze"]).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    if !build.status()?.success() {
        return Err("cannot build unmaze".into());
    }
    let own = std::env::current_exe()?;
    Ok(own.ancestors().nth(2).ok_or("cannot find the target folder")?.join("release/unmaze"))
}
