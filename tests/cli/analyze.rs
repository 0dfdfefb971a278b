use crate::harness::{Folder, answer, on_model, unmaze};
use serde_json::{Value, json};

/// A cupboard off the hall, and a pit off the stairs. Nobody can get at the attic.
const HOUSE: &str = r#"
param plan = graph "hall - stairs / hall - cupboard / stairs - roof / stairs -> pit / attic -> roof"
var room: plan.places = "hall"
move go(arc in plan.arcs) "{arc.from}>{arc.to}" { require room == arc.from; room = arc.to }
goal room == "roof"
"#;

#[track_caller]
fn has(report: &Value, wanted: Value) {
    wanted.as_object().unwrap().iter().for_each(|(name, value)| assert_eq!(&report[name], value, "{name}"));
}

#[test]
fn every_figure_of_a_small_maze() {
    let report = on_model("analyze", HOUSE, &["--json"]).exits(0).json();
    has(&report, json!({"states": 5, "length": 2, "count": "1", "traps": 1, "choices": 2, "dead_ends": 2}));
    has(&report, json!({"first_loss": 2, "first_loss_moves": ["hall>stairs", "stairs>pit"], "walk": 12.0}));
    has(&report, json!({"reversible": false, "one_way": 1, "returns": false, "unused_moves": ["attic>roof"]}));
    has(&report, json!({"hardest": 3, "hardest_level": "var room = \"cupboard\"\n"}));
    on_model("analyze", HOUSE, &[]).prints("2 moves, in 1 way").prints("Positions from which the game cannot be won.");
}

#[test]
fn the_cast_disk_has_no_traps() {
    let report = answer(&["analyze", "cast-disk", "--set", "assembly=opposite"]);
    has(&report, json!({"states": 49, "length": 12, "count": "1", "traps": 0, "hardest": 13, "reversible": true}));
}

/// The formula is from Alekseyev and Berger, "Solving the Tower of Hanoi with Random Moves".
#[test]
fn a_random_walk_through_hanoi_takes_what_theory_says() {
    for discs in [1, 3, 7] {
        let (threes, fives) = (3f64.powi(discs), 5f64.powi(discs));
        let expected = (threes - 1.0) * (fives - threes) / (2.0 * threes / 3.0);
        let report = answer(&["analyze", "hanoi", "--set", "pegs=3", "--set", &format!("discs={discs}")]);
        assert!((report["walk"].as_f64().unwrap() / expected - 1.0).abs() < 1e-7, "{report}");
    }
}

#[test]
fn an_endless_space_is_measured_to_a_depth() {
    let model = "var n = 0\nmove on { require n >= 0; n += 1 }\nmove fall { require n == 1; n = -1 }\ngoal n == 3";
    let report = on_model("analyze", model, &["--max-moves", "6", "--json"]).exits(0).json();
    has(&report, json!({"status": "partial", "states": 8, "radius": 6, "length": 3, "traps": 1, "walk": null}));
    on_model("analyze", model, &["--max-moves", "6"]).prints("within 6 moves of the start").prints("1 or more");
    has(&on_model("analyze", model, &["--max-moves", "2", "--json"]).json(), json!({"length": null, "count": null}));
}

#[test]
fn reports_agree_with_solve_and_the_hardest_start_reads_back() {
    for puzzle in ["theseus", "rush-hour", "sokoban", "rolling-die", "river", "bridge", "cast-duet", "rewrite"] {
        let (report, solved) = (answer(&["analyze", puzzle]), answer(&["solve", puzzle, "--count"]));
        has(&report, json!({"length": solved["length"], "count": solved["count"], "moves": solved["moves"]}));
        let folder = Folder::new().with("hardest.txt", report["hardest_level"].as_str().unwrap());
        let again = folder.unmaze(&["solve", puzzle, "hardest.txt", "--json"]).exits(0).json();
        assert_eq!(again["length"], report["hardest"], "{puzzle}");
    }
}

#[test]
fn the_hardest_start_is_redrawn_where_that_can_be_done() {
    let level = |args: &[&str]| unmaze(&[&["analyze", "--hardest"], args].concat()).exits(0).out;
    assert_eq!(level(&["rush-hour", "..../..AA/...B/...B"]), "; 2 moves\n...B\nAA.B\n....\n....\n\n");
    assert_eq!(level(&["tiles", "1 2 / 3 0"]), "; 6 moves\n0 3\n2 1\n\n");
}

#[test]
fn a_puzzle_may_lack_a_solution_or_a_goal() {
    let model = "var n: 0..2 = 0\nmove on { n = (n + 1) % 3 }\n";
    has(
        &on_model("analyze", model, &["--json"]).exits(0).json(),
        json!({"traps": null, "one_way": 3, "returns": true}),
    );
    let report = on_model("analyze", &format!("{model}goal n > 2"), &["--json"]).exits(1).json();
    has(&report, json!({"length": null, "count": "0", "traps": 3, "hardest": null}));
}

#[test]
fn a_variable_that_is_set_must_exist_and_fit() {
    unmaze(&["solve", "cast-disk", "--set", "var c=1"]).exits(2).complains("no variable `c`");
    unmaze(&["solve", "cast-disk", "--set", "var a=7"]).exits(2).complains("0..6");
}

#[test]
fn an_unused_move_is_not_called_by_a_label_that_others_share() {
    let model =
        "var n: 0..1 = 0\nmove hop(by: 1..2) \"x\" { require n + by < 2; n += by }\nmove never \"y\" { require false }";
    assert_eq!(on_model("analyze", model, &["--json"]).exits(0).json()["unused_moves"], json!(["hop(2)", "y"]));
}

#[test]
fn a_hardest_start_that_the_model_refuses_says_so() {
    let model = "var x: 0..3 = 2\nexpect x > 0 else \"x is 0\"\nmove step(by in [-1, 1]) { require x + by in 0..3; x += by }\ngoal x == 3";
    on_model("analyze", model, &["--hardest"])
        .exits(0)
        .prints("; The model refuses this as a start: x is 0\nvar x = 0");
}
