use crate::harness::{Folder, Run, on_model, unmaze};
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};
use unmaze::{Extent, GenerateOptions, Limit, Limits, Objective, Observer, Progress, Rules, Want};

/// A walk from `start` to `target`, by strides that are only ever forward.
const STRIDES: &str = "
param start = 0
param target = 6
param strides: set of 1..4 = {1}
var n: 0..20 = start
expect start < target else \"the target is behind\"
move go(by in strides) { require n + by <= target; n += by }
goal n == target
";

/// Runs `generate` with the words of `line`, and then `more`.
fn generate(line: &str, more: &[&str]) -> Run {
    unmaze(&[&["generate"], &line.split(' ').collect::<Vec<_>>()[..], more].concat())
}

fn on(model: &str, line: &str) -> Run {
    on_model("generate", model, &line.split(' ').collect::<Vec<_>>())
}

fn params(run: &Run, name: &str) -> Vec<Value> {
    run.rows().iter().map(|row| row["params"][name].clone()).collect()
}

fn boards(run: &Run) -> Vec<String> {
    params(run, "board").iter().map(|board| board.as_str().unwrap().to_owned()).collect()
}

#[test]
fn friedmans_mazes_are_found_again() {
    let line = "doomsday --vary start=2..45 --vary target=2..46 --max-moves 8 --keep 100 --json --where";
    let run = generate(line, &["target == start + 1 and length == 8 and count == 1"]).exits(0);
    assert_eq!(params(&run, "start"), [3, 10, 13, 14, 18, 23, 24, 26, 34, 37, 43]);
    run.complains("tried all 1,980 candidates").complains("1,936 ruled out by their params");
}

#[test]
fn a_small_space_is_searched_exhaustively_and_what_fails_is_counted() {
    // Three ways is the most: 2+4, 3+3 and 4+2, or a 4 among two 1s.
    let run = on(STRIDES, "--vary strides --maximize count --keep 3 --json").complains("tried all 16 candidates");
    assert_eq!(params(&run, "strides"), [json!([2, 3, 4]), json!([1, 4]), json!([1, 2, 3, 4])]);
    let run = on(STRIDES, "--vary start=0..9 --max-states 5 --minimize length --json").exits(0);
    assert_eq!(params(&run, "start"), [5]);
    run.complains("2 too large").complains("4 invalid (as in: the target is behind)");
    on(STRIDES, "--vary start=0..5 --where length>6").exits(1).complains("0 finds");
    let run = on(STRIDES, "--vary strides --count members=1 --where not(solvable) --keep 9 --json");
    assert_eq!(params(&run, "strides"), [json!([4])]);
}

#[test]
fn every_arrangement_is_tried_once() {
    let model = "param order: permutation of 0..3 = [0, 1, 2, 3]\nparam board = grid \"S../..G\"\nvar n = 0";
    let model = format!("{model}\nmove stay {{ require n > 0 }}");
    for (line, size) in [
        ("--vary order", 24),
        ("--vary order --pin order[1]", 6),
        ("--vary board=.#", 30 * 16),
        ("--vary board=.# --count #=1..2 --pin a1", 5 * (4 + 6)),
    ] {
        let run = on(&model, &format!("{line} --keep 1000 --json")).exits(0);
        let distinct: std::collections::BTreeSet<String> =
            run.rows().iter().map(|row| row["params"].to_string()).collect();
        assert_eq!((distinct.len(), &run.rows()[0]["tried"]), (size, &json!(size)), "{line}");
    }
}

#[test]
fn a_seed_gives_the_same_finds_on_any_threads() {
    for line in [
        "cast-disk --vary disk_a --vary disk_b --where count==1 --maximize length --tries 12k",
        "rook-jumping --vary board=1..4 --where length==11",
    ] {
        let [one, three] =
            ["1", "3"].map(|threads| generate(line, &["--keep=4", "--seed=7", "--json", "--threads", threads]));
        assert_eq!((one.rows().len(), &one.out), (4, &three.out), "{line}");
        assert_ne!(one.out, generate(line, &["--keep=4", "--seed=8", "--json"]).out);
    }
}

/// The evaluator cannot say which data a state reads, so with it every state's moves are computed for each candidate.
#[test]
fn every_engine_gives_the_same_finds() {
    for line in ["cast-disk --vary disk_a --vary disk_b --vary assembly", "rook-jumping --vary board=1..3"] {
        let [evaluator, native] = ["evaluator", "native"].map(|engine| {
            generate(line, &["--maximize=length+count", "--keep=20", "--seed=3", "--tries=600", "--engine", engine])
                .exits(0)
        });
        assert_eq!(evaluator.out, native.out, "{line}");
    }
}

#[test]
fn finds_read_back_with_the_figures_that_were_reported() {
    for line in [
        "cast-disk --vary disk_a --vary assembly",
        "theseus --vary board",
        "rush-hour ...B/AA.B/..../CC.. --vary board --set metric=steps",
        "sokoban --vary board --set metric=pushes --max-states 300 --max-moves 9 ######/#----#/#-$@-#/#--.-#/######",
        "alice --vary board",
        "rolling-die --vary board --vary top --vary row=1..5",
    ] {
        let line = format!("{line} --maximize length+traps --keep 3 --seed 1 --tries 60");
        let (reported, puzzle) = (generate(&line, &["--json"]).exits(0).rows(), line.split(' ').next().unwrap());
        let folder = Folder::new().with("finds.txt", generate(&line, &[]).out);
        let limit = if puzzle == "sokoban" { "9" } else { "1000" };
        let measured = folder.unmaze(&["analyze", puzzle, "finds.txt", "--json", "--max-moves", limit]).exits(0).rows();
        let figures = |rows: &[Value]| {
            rows.iter().map(|row| json!([row["length"], row["count"], row["traps"]])).collect::<Vec<_>>()
        };
        assert_eq!(figures(&reported), figures(&measured), "{line}");
    }
}

#[test]
fn pins_and_counts_hold_in_a_local_search() {
    let tray = "+-+-+-+-+/|S      |/+ + + + +/|       |/+ + + + +/|       |/+ + + + +/|      G|/+-+-+-+-+";
    let line = "tilt --vary board --pin a1 --count walls=9 --where traps==0 --keep 3 --seed 1 --tries 9k --json";
    let run = generate(line, &[tray]);
    for board in boards(&run.exits(0)) {
        assert!(board.lines().nth(1).unwrap().starts_with("| S"), "{board}");
        assert_eq!(board.matches('|').count() + board.matches("---").count(), 16 + 9, "{board}");
    }
    let line =
        "rush-hour ....../....../AA..B./....B./CC..../.....x --vary board --pin a3,b3 --count A=2 --seed 1 --json";
    for board in boards(&generate(line, &["--where", "length >= 5", "--keep=2"]).exits(0)) {
        assert!(board.lines().nth(2).unwrap().starts_with("AA") && board.matches('x').count() == 1, "{board}");
    }
}

#[test]
fn a_param_that_shapes_a_type_is_compiled_for_each_value() {
    let run = generate("hanoi --vary discs=1..5 --vary pegs=3,4 --where length==7 -v --json", &[]).exits(0);
    assert_eq!(run.json()["params"], json!({"discs": 3, "pegs": 3}));
    run.complains("10 candidates changed a type");
    on(STRIDES, "--vary start=0..5 -v").complains("data to one compiled model");
}

#[test]
fn bad_options_are_explained() {
    for (line, message) in [
        ("--vary strat=1..3", "did you mean `start`?"),
        ("--vary start", "--vary start=1..100"),
        ("--vary start=5..1", "no value of `start`"),
        ("--vary start=true", "does not suit `start`"),
        ("--vary strides --where lenght>2", "--where:1:1"),
        ("--vary strides --maximize length+", "--maximize:1:"),
        ("--vary strides --count members=5", "meets every `--count`"),
        ("--vary strides --pin a1", "no part of a varied param"),
    ] {
        on(STRIDES, line).exits(2).complains(message);
    }
    generate("tilt --vary board --pin z9", &[]).exits(2).complains("not a cell from a1 to f6");
    generate("tilt --vary board --where length>99 --time 50ms", &[]).exits(3).complains("stopped at --time");
}

#[test]
fn a_param_that_can_hardly_vary_gets_a_message() {
    let lamps = "param board = grid \"..*\"\nvar n = 0\nmove up { n += 1 }\ngoal n == len(board.find(\"*\"))";
    on_model("generate", lamps, &["--vary", "board"]).exits(0).complains("the marks of `board` only change places");
    let run = on_model("generate", lamps, &["--vary", "board=.*", "--maximize", "length"]).exits(0).prints("***");
    assert!(!run.err.contains("only change places"));
    let plan = "param plan = graph \"a-b\"\nvar n = 0\ngoal n == 0";
    on_model("generate", plan, &["--vary", "plan"]).exits(2).complains("is a graph, which cannot be varied");
}

#[test]
fn a_count_covers_all_of_a_set_and_a_range_leaves_out_none() {
    let model = "param s: set of 0..2 = {1}\nparam o: 0..3? = none\nvar n = 0\ngoal n == 0";
    let found = |name: &str, args: &[&str]| {
        let run = on_model("generate", model, &[args, &["--keep", "9", "--json"]].concat()).exits(0);
        let mut found: Vec<String> = run.rows().iter().map(|row| row["params"][name].to_string()).collect();
        found.sort();
        found
    };
    assert_eq!(found("s", &["--vary", "s=0,2", "--count", "members=2"]), ["[0,1]", "[1,2]"]);
    assert_eq!(found("o", &["--vary", "o=1..2"]), ["1", "2"]);
    assert_eq!(found("o", &["--vary", "o"]).len(), 5);
}

#[test]
fn the_librarys_finds_are_the_commands_json() {
    let rules = Rules::parse("strides.maze", STRIDES).unwrap();
    let options = GenerateOptions {
        vary: vec!["strides".into()],
        conditions: vec!["not reversible and states > 2".into()],
        objective: Some(Objective::Minimize("length".into())),
        ..GenerateOptions::default()
    };
    let generated = rules.check().unwrap().generate(&options).unwrap();
    assert_eq!((generated.extent, generated.candidates.tried), (Extent::Complete, 16));
    let find = &generated.finds[0];
    let line = serde_json::to_string(find).unwrap();
    let expected = concat!(
        r#"{"params":{"strides":[3]},"length":2,"unit":"moves","count":"1","score":2,"text":"strides = {3}\n","#,
        r#""tried":16,"tried_all":true,"states":3,"reversible":false}"#
    );
    assert_eq!(line, expected);
    let args = ["--vary=strides", "--where", &options.conditions[0], "--minimize=length", "--json"];
    assert_eq!(on_model("generate", STRIDES, &args).out.trim_end(), line);

    let (name, value) = &find.params[0];
    let found = rules.set(name, value).check().unwrap();
    assert_eq!(found.solve(Want::One, &Limits::default()).unwrap().best.map(|best| best.length), find.length);
    assert!(found.generate(&GenerateOptions::default()).unwrap_err().to_string().contains("no param to vary"));
    assert!(found.generate(&GenerateOptions { keep: 0, ..options }).unwrap_err().to_string().contains("1 or more"));
}

#[test]
fn an_observer_sees_the_best_find_and_can_cancel() {
    #[derive(Default)]
    struct UntilAFind(Mutex<Progress>);

    impl Observer for UntilAFind {
        fn progress(&self, progress: &Progress) {
            *self.0.lock().unwrap() = *progress;
        }

        fn is_cancelled(&self) -> bool {
            let progress = self.0.lock().unwrap();
            progress.done > 0 && progress.best_length.is_some()
        }
    }

    let observer = Arc::new(UntilAFind::default());
    let options = GenerateOptions {
        vary: vec!["board=1..4".into()],
        objective: Some(Objective::Minimize("length".into())),
        tries: Some(100_000_000),
        limits: Limits { observer: Some(observer.clone()), ..Limits::default() },
        ..GenerateOptions::default()
    };
    let generated = Rules::bundled("rook-jumping").unwrap().check().unwrap().generate(&options).unwrap();
    let last = *observer.0.lock().unwrap();
    assert_eq!((generated.extent, last.total), (Extent::Limit(Limit::Cancelled), options.tries));
    assert_eq!(last.best_score, last.best_length.map(|length| length as i64));
    assert!(last.done <= generated.candidates.tried && generated.finds[0].score.unwrap() <= last.best_score.unwrap());
}

#[test]
fn memoized_moves_give_the_same_search_as_loaded_ones() {
    let rooms = |param: &str, condition: &str| {
        format!(
            "type Room = 0..5\nparam doors{param}\nvar room: Room = 0\nvar came: Room = 0
            move go(to: Room) {{ require {condition} and to != came; came = room; room = to }}\ngoal room == 5"
        )
    };
    for (model, vary) in [
        (rooms(": array[Room] of set of Room = [{1}, {2}, {3}, {4}, {5}, {0}]", "to in doors[room]"), "doors"),
        (rooms(": array[Room] of 1..3 = [1, 1, 1, 1, 1, 1]", "abs(to - room) == doors[room]"), "doors"),
        (rooms(" = [1, 1, 1, 1, 1, 1]", "abs(to - room) == doors[doors[room]]"), "doors=1..3"),
        (rooms(": list[6] of 1..3 = [1, 1, 1, 1, 1, 1]", "abs(to - room) == doors[room]"), "doors"),
    ] {
        // A condition on the params needs each candidate to be loaded.
        let [memoized, loaded] = ["", " --where len(doors)==6"].map(|more| {
            let line = format!("--vary {vary} --where count==1 --maximize length --keep 5 --seed 1 --tries 600 --json");
            let run = on(&model, &(line + more)).exits(0);
            (run.out, run.err.lines().filter(|line| line.starts_with("skipped")).collect::<String>())
        });
        assert_eq!(memoized, loaded, "{model}");
    }
}
