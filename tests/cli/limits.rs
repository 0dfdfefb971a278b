//! `--time`, `--memory` and cancelling in each phase. Without its limit, each of these would run for minutes or hours.

use crate::harness::{Folder, on_model, unmaze};
use serde_json::json;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;
use unmaze::{ErrorKind, Extent, Limit, Limits, Method, Observer, Rules, SolveOptions, Status, Want, within};

const SLOW_CONSTANT: &str =
    "const n = sum(i * j % 3 for i in 1..4000 for j in 1..4000)\nvar x = n\nmove m { x += 1 }\ngoal x == 0";
const LARGE_CONSTANT: &str = "const all = [i for i in 1..10000000]\nvar x = len(all)\nmove m { x += 1 }\ngoal x == 0";
/// Too large to unroll, so the evaluator runs it.
const SLOW_MOVE: &str = "param side = 2000\nvar x = 0
move m(d: 1..2000) { x += d + sum((i * j + x) % 3 for i in 1..side for j in 1..side) % 2 }\ngoal x == -1";
/// Compiled, with a long loop in each of many instances.
const SLOW_LOOP: &str = "var x: 0..999 = 0\nvar n: 0..99999 = 90000
move m(d: 1..1000000) { while n > x { n -= 1 }; n = 90000; require d == 1; x = (x + 1) % 1000 }\ngoal n == 0";
const PATHS: &str = "var x: 0..30 = 0\nvar y: 0..30 = 0
move R { require x < 30; x += 1 }\nmove D { require y < 30; y += 1 }\ngoal x == 30 and y == 30";

#[test]
fn time_stops_the_checking_of_a_model() {
    let row = on_model("solve", SLOW_CONSTANT, &["--time", "1ms", "--json"]).exits(3).json();
    assert_eq!([&row["status"], &row["limit"], &row["length"]], [&json!("limit"), &json!("time"), &json!(null)]);
    on_model("check", SLOW_CONSTANT, &["--time", "1ms"]).exits(3).prints("stopped at --time before anything");
    on_model("graph", SLOW_CONSTANT, &["--time", "1ms"]).exits(3).complains("stopped at --time; nothing was written");
}

#[test]
#[cfg(target_os = "linux")]
fn memory_stops_the_checking_of_a_model() {
    assert_eq!(on_model("solve", LARGE_CONSTANT, &["--memory", "64M", "--json"]).exits(3).json()["limit"], "memory");
}

#[test]
fn each_level_of_a_collection_has_its_own_time() {
    let model = "param side = 1\nconst n = sum(i * j % 3 for i in 1..side for j in 1..side)
var x: 0..1 = 0\nmove m { x = min(n, 1) }\ngoal x == 1";
    let folder = Folder::new().with("a.maze", model).with("levels.txt", "side = 4000\n\nside = 2\n");
    let rows =
        folder.unmaze(&["verify", "a.maze", "levels.txt", "--moves", "m", "--time", "1ms", "--json"]).exits(3).rows();
    assert_eq!([&rows[0]["status"], &rows[1]["status"]], ["limit", "solved"]);
}

#[test]
fn time_stops_one_heavy_move_in_every_engine() {
    for (model, engine) in
        [(SLOW_MOVE, "auto"), (SLOW_MOVE, "evaluator"), (SLOW_LOOP, "interpreter"), (SLOW_LOOP, "native")]
    {
        for search in ["bfs", "bidirectional", "astar", "idastar"] {
            let args = ["--engine", engine, "--search", search, "--time", "100ms", "--json"];
            assert_eq!(on_model("solve", model, &args).exits(3).json()["limit"], "time", "{engine} {search}");
        }
    }
}

#[test]
fn a_heavy_move_stops_every_command_and_is_no_error() {
    let commands: [&[&str]; 7] = [
        &["explore"],
        &["check"],
        &["analyze"],
        &["map"],
        &["graph"],
        &["draw", "--storyboard"],
        &["generate", "--vary", "side=2000..2001"],
    ];
    for command in commands {
        let run = on_model(command[0], SLOW_MOVE, &[&command[1..], &["--time", "50ms"]].concat()).exits(3);
        assert!(format!("{}{}", run.out, run.err).contains("stopped at --time"), "{command:?}: {}{}", run.out, run.err);
    }
}

#[test]
fn time_stops_verify_among_millions_of_labels() {
    let model = "var x: 0..16000000 = 0\nmove m(k: 1..16000000) { x = k }\ngoal x == 7";
    assert_eq!(
        on_model("verify", model, &["--moves", "m(7)", "--time", "50ms", "--json"]).exits(3).json()["limit"],
        "time"
    );
}

#[test]
fn a_loop_that_outlasts_its_fuel_gives_the_same_answer() {
    let model = SLOW_LOOP.replace("1000000", "50").replace("goal n == 0", "goal x == 3");
    let row = on_model("solve", &model, &["--engine", "native", "--count", "--json"]).exits(0).json();
    assert_eq!([&row["length"], &row["count"]], [&json!(3), &json!("1")]);
}

#[test]
fn a_list_that_is_cut_short_says_so() {
    let row = on_model("solve", PATHS, &["--all", "--time", "300ms", "--json"]).exits(3).json();
    assert_eq!([&row["status"], &row["limit"]], ["limit", "time"]);
    let text = on_model("solve", PATHS, &["--all", "--time", "300ms"]).exits(3).out;
    assert!(text.lines().last().unwrap().contains("stopped at --time"), "{text}");
    let whole = on_model("solve", &PATHS.replace("30", "2"), &["--all", "--time", "1h", "--json"]).exits(0).json();
    assert_eq!((&whole["status"], whole["solutions"].as_array().unwrap().len()), (&json!("solved"), 6));
}

#[test]
fn a_check_that_is_cut_short_is_not_ok() {
    let row = unmaze(&["check", "doomsday", "--max-states", "1000M", "--time", "50ms", "--json"]).exits(3).json();
    assert_eq!([&row["status"], &row["limit"]], ["limit", "time"]);
}

#[test]
fn a_graph_that_is_cut_short_says_so_in_every_format() {
    for (format, words) in [("dot", "not complete"), ("graphml", "not complete"), ("json", r#""limit":"states""#)] {
        unmaze(&["graph", "doomsday", "--max-states", "10", "--format", format]).exits(3).prints(words);
    }
}

#[test]
fn a_program_puts_checking_under_its_limits() {
    let limits = Limits { time: Some(Duration::ZERO), ..Limits::default() };
    let error = within(&limits, || Rules::parse("a.maze", SLOW_CONSTANT)?.check()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit(Limit::Time));
    let puzzle = Rules::bundled("doomsday").unwrap().check().unwrap();
    let census = within(&limits, || puzzle.explore(&Limits::default())).unwrap();
    assert_eq!(census.extent, Extent::Limit(Limit::Time));
}

/// Cancels at its nth poll, so that a test can stop the work at every point in turn.
struct CancelAfter(AtomicU32);

impl Observer for CancelAfter {
    fn is_cancelled(&self) -> bool {
        self.0.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_err()
    }
}

fn cancelled_after(polls: u32) -> Limits {
    Limits { observer: Some(Arc::new(CancelAfter(polls.into()))), threads: Some(1), ..Limits::default() }
}

/// Every move, goal test and bound is long enough to be polled.
const POLLED: &str = "var x: 0..4 = 0
fn zero() -> int { len([i for i in 0..x + 20000 if i < 0]) }
move up(by: 1..2) { require x + by <= 4; x += by + zero() }\ngoal x + zero() == 4\nbound zero()";

#[test]
fn wherever_a_search_is_cancelled_it_claims_only_what_is_true() {
    let rules = Rules::parse("a.maze", POLLED).unwrap();
    let rules = rules.tuned(unmaze_core::Tuning { engine: unmaze_core::Engine::Evaluator, store: None });
    let puzzle = rules.check().unwrap();
    let questions = [
        (Method::Bfs, Want::Count),
        (Method::Bfs, Want::First(2)),
        (Method::AStar, Want::One),
        (Method::IdaStar, Want::One),
    ];
    for (method, want) in questions {
        for polls in 0.. {
            let options = SolveOptions { method, want, limits: cancelled_after(polls), ..Default::default() };
            let answer = puzzle.solve_with(&options).unwrap();
            let length = answer.best.as_ref().map(|best| best.length);
            if answer.status == Status::Solved {
                assert!(length == Some(2) && polls > 5, "{method:?} after {polls}: {answer:?}");
                break;
            }
            assert_eq!(answer.status, Status::Limit(Limit::Cancelled), "{method:?} after {polls}");
            assert!(length == Some(2) || answer.none_within < Some(2), "{method:?} after {polls}: {answer:?}");
        }
    }
}

#[test]
fn a_compile_that_was_cancelled_is_not_kept() {
    let model = "var x: 0..99 = 0
move m(d: 1..2) { x = (x + d + sum((i * j + x) % 3 for i in 1..40 for j in 1..40) * 100) % 100 }\ngoal x == 99";
    let puzzle = Rules::parse("a.maze", model).unwrap().check().unwrap();
    for polls in 0..6 {
        assert_eq!(puzzle.solve(Want::One, &cancelled_after(polls)).unwrap().status, Status::Limit(Limit::Cancelled));
    }
    let answer = puzzle.solve(Want::One, &Limits::default()).unwrap();
    assert!(answer.notes.iter().all(|note| !note.contains("evaluator")), "{:?}", answer.notes);
    assert_eq!(answer.best.unwrap().length, 50);
}

#[test]
fn a_programs_list_of_solutions_ends_with_its_limit() {
    let puzzle = Rules::parse("a.maze", PATHS).unwrap().check().unwrap();
    let mut answer = puzzle.solve(Want::All, &cancelled_after(5_000)).unwrap();
    assert_eq!(answer.status, Status::Solved);
    assert_eq!(answer.solutions().last().unwrap().unwrap_err().kind(), ErrorKind::Limit(Limit::Cancelled));
    assert_eq!((answer.status, answer.none_within), (Status::Limit(Limit::Cancelled), Some(59)));
}

#[test]
fn a_search_that_begins_past_its_limit_on_states_proves_nothing() {
    for command in [&["solve"][..], &["solve", "--count"], &["solve", "--any"], &["explore"], &["analyze"]] {
        for puzzle in ["jugs", "doomsday", "bridge"] {
            let run = crate::harness::unmaze(&[command, &[puzzle, "--max-states", "0", "--json"]].concat());
            assert!(["limit", "found"].contains(&run.json()["status"].as_str().unwrap()), "{command:?} {puzzle}");
        }
    }
    let folder = crate::harness::Folder::new();
    let resumed = |max| folder.unmaze(&["explore", "klotski", "--checkpoint", "saved", "--max-states", max, "--json"]);
    assert_eq!(["5000", "100", "0"].map(|max| resumed(max).json()["status"].clone()), ["limit"; 3]);
}
