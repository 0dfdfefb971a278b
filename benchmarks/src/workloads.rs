//! The jobs to time. To add one, write a function that gives its races, and list it in [`WORKLOADS`].

use crate::race::{Entrant, Race};
use crate::{Result, peers};
use std::ffi::OsString;
use std::path::Path;

pub struct Workload {
    pub name: &'static str,
    pub about: &'static str,
    /// Whether it runs when no workload is named.
    pub is_routine: bool,
    /// The job at each size, the smallest first.
    pub races: fn(&Setup) -> Result<Vec<Race>>,
}

pub const WORKLOADS: &[Workload] = &[
    Workload { name: "doomsday", about: "solve the Doomsday maze", is_routine: true, races: doomsday },
    Workload {
        name: "doomsday-census",
        about: "count its states to a depth",
        is_routine: true,
        races: doomsday_census,
    },
    Workload { name: "hanoi", about: "count the states of Hanoi on four pegs", is_routine: true, races: hanoi },
    Workload { name: "pancakes", about: "count the stacks of pancakes", is_routine: true, races: pancakes },
    Workload { name: "design", about: "try designs of the Cast Disk, on one thread", is_routine: true, races: design },
    Workload { name: "tiles", about: "count the states of sliding tiles", is_routine: false, races: tiles },
    Workload { name: "pegs", about: "count the states of English peg solitaire", is_routine: false, races: pegs },
    Workload { name: "rush-hour", about: "solve every board of FILE", is_routine: false, races: rush_hour },
    Workload { name: "korf", about: "solve every 15 puzzle of FILE", is_routine: false, races: korf },
];

const EVERY_CENSUS: &[&str] = &["hash", "pathfinding", "stateright"];
/// The crates keep every state, which for hundreds of millions takes more memory than most machines have.
const LEAN_CENSUS: &[&str] = &["hash"];

/// What a workload is given.
pub struct Setup<'a> {
    pub unmaze: &'a Path,
    /// The file of `WORKLOAD=FILE`.
    pub file: Option<&'a Path>,
    /// A folder that goes when the run ends.
    pub scratch: &'a Path,
}

impl Setup<'_> {
    fn unmaze(&self, args: &[&str]) -> Entrant {
        let args = args.iter().chain(&["--json"]).map(OsString::from);
        Entrant { name: "unmaze", command: [self.unmaze.into()].into_iter().chain(args).collect() }
    }

    /// A file with the first line of the given one and `every` so many after it, and their number.
    fn lines(&self, every: usize, form: &str) -> Result<(String, usize)> {
        let file = self.file.ok_or_else(|| format!("name a file with {form}"))?;
        let text = std::fs::read_to_string(file).map_err(|cause| format!("cannot read {}: {cause}", file.display()))?;
        let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).step_by(every).collect();
        let path = self.scratch.join(format!("every-{every}.txt"));
        std::fs::write(&path, lines.join("\n"))?;
        Ok((path.to_string_lossy().into_owned(), lines.len()))
    }

    /// `unmaze explore` beside some general searches, which take a puzzle's name and its size.
    fn census(&self, size: String, args: &[&str], searches: &[&'static str], puzzle: &[&str]) -> Result<Race> {
        let ours = Ok(self.unmaze(&[&["explore"], args].concat()));
        let entrants = [ours].into_iter().chain(searches.iter().map(|name| peer(name, puzzle)));
        Ok(Race { size, field: "states", entrants: entrants.collect::<Result<_>>()? })
    }
}

/// One of [`peers::PEERS`], as a process of its own.
fn peer(name: &'static str, args: &[&str]) -> Result<Entrant> {
    let args = [peers::COMMAND, name].into_iter().chain(args.iter().copied()).map(OsString::from);
    Ok(Entrant { name, command: [std::env::current_exe()?.into()].into_iter().chain(args).collect() })
}

fn doomsday(setup: &Setup) -> Result<Vec<Race>> {
    let command = vec!["python3".into(), concat!(env!("CARGO_MANIFEST_DIR"), "/python/doomsday.py").into()];
    let entrants = vec![setup.unmaze(&["solve", "doomsday"]), Entrant { name: "Python", command }];
    Ok(vec![Race { size: "2011 to 2012".to_owned(), field: "length", entrants }])
}

fn doomsday_census(setup: &Setup) -> Result<Vec<Race>> {
    let race = |moves: &str| {
        setup.census(format!("{moves} moves"), &["doomsday", "--max-moves", moves], EVERY_CENSUS, &["doomsday", moves])
    };
    ["36", "44"].into_iter().map(race).collect()
}

fn hanoi(setup: &Setup) -> Result<Vec<Race>> {
    let race = |discs: &str| {
        let args = ["hanoi", "--set", &format!("discs={discs}")];
        setup.census(format!("{discs} discs"), &args, EVERY_CENSUS, &["hanoi", discs])
    };
    ["10", "12"].into_iter().map(race).collect()
}

fn pancakes(setup: &Setup) -> Result<Vec<Race>> {
    let race = |n: &str| {
        setup.census(format!("{n} pancakes"), &["pancakes", "--set", &format!("n={n}")], EVERY_CENSUS, &["pancakes", n])
    };
    ["9", "10"].into_iter().map(race).collect()
}

fn design(setup: &Setup) -> Result<Vec<Race>> {
    let race = |tries: &str| {
        let search = "generate cast-disk --vary disk_a --vary disk_b --where count==1 --maximize length --seed 1";
        let args: Vec<&str> = search.split(' ').chain(["--threads", "1", "--tries", tries]).collect();
        let entrants = vec![setup.unmaze(&args), peer("annealer", &[tries])?];
        Ok(Race { size: format!("{tries} designs"), field: "tried", entrants })
    };
    ["1000000", "4000000"].into_iter().map(race).collect()
}

fn tiles(setup: &Setup) -> Result<Vec<Race>> {
    Ok(vec![
        setup.census("5×2".into(), &["tiles", "0 1 2 3 4 / 5 6 7 8 9"], EVERY_CENSUS, &["tiles", "5", "2"])?,
        setup.census("4×3".into(), &["tiles", "0 1 2 3 / 4 5 6 7 / 8 9 10 11"], LEAN_CENSUS, &["tiles", "4", "3"])?,
    ])
}

fn pegs(setup: &Setup) -> Result<Vec<Race>> {
    Ok(vec![
        setup.census("13 jumps".into(), &["peg-solitaire", "--max-moves", "13"], LEAN_CENSUS, &["pegs", "13"])?,
        setup.census("all".into(), &["peg-solitaire"], LEAN_CENSUS, &["pegs"])?,
    ])
}

fn rush_hour(setup: &Setup) -> Result<Vec<Race>> {
    let race = |every| {
        let (path, count) = setup.lines(every, "a board on each line, as in rush-hour=boards.txt")?;
        let entrants = vec![setup.unmaze(&["solve", "rush-hour", &path]), peer("bitboard", &[&path])?];
        Ok(Race { size: format!("{count} boards"), field: "length", entrants })
    };
    [10, 1].into_iter().map(race).collect()
}

fn korf(setup: &Setup) -> Result<Vec<Race>> {
    let race = |every| {
        let (path, count) = setup.lines(every, "a scramble on each line, as in korf=korf100.txt")?;
        let mut ours = setup.unmaze(&["solve", "tiles", &path, "--set", "blank=first"]);
        // With no cache, every round builds its tables.
        ours.command.splice(..0, ["env", "XDG_CACHE_HOME=/dev/null"].map(OsString::from));
        Ok(Race {
            size: format!("{count} scrambles"),
            field: "length",
            entrants: vec![ours, peer("manhattan", &[&path])?],
        })
    };
    [5, 1].into_iter().map(race).collect()
}
