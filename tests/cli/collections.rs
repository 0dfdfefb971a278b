use crate::harness::{Folder, Run, command, finish, unmaze};
use serde_json::{Value, json};

const WALK: &str = r##"
param board = grid "S.G"
expect count(board[c] == "G" for c in board.cells) == 1 else "there must be one G"
type Floor = board.cells(except: "#")
var at: Floor = board.one("S")
move step(d: Dir) "{d}" { at = (at + d)? }
goal board[at] == "G"
"##;

fn walk(levels: &str, args: &[&str]) -> Run {
    let folder = Folder::new().with("walk.maze", WALK).with("levels.txt", levels);
    folder.unmaze(&[&["solve", "walk.maze", "levels.txt"], args].concat())
}

fn column(run: &Run, field: &str) -> Value {
    run.rows().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn answers_come_in_the_order_of_the_file_on_any_threads() {
    let lengths: Vec<usize> = (0..300).map(|level| level * 37 % 50 + 1).collect();
    let levels: String = lengths.iter().map(|length| format!("S{}G\n\n", ".".repeat(length - 1))).collect();
    for threads in ["1", "5"] {
        let run = walk(&levels, &["--json", "--threads", threads]).exits(0).complains(": 300 solved");
        assert_eq!(column(&run, "length"), json!(lengths));
    }
    assert_eq!(column(&walk(&levels, &["--json", "--level", "7..8,3"]), "level"), json!([3, 7, 8]));
    walk(&levels, &["--level", "301"]).exits(2).complains("there is no level 301");
}

#[test]
fn a_bad_level_is_reported_at_its_own_line_and_spares_the_rest() {
    let run = walk("; Short\nSG\n\n; Lost\nS.\n..\n\nS#G\n", &["--json"]).exits(2).complains("levels.txt:5:1");
    assert_eq!(column(&run, "status"), json!(["solved", "error", "unsolvable"]));
    assert_eq!(column(&run, "title"), json!(["Short", "Lost", null]));
    let fields =
        |row: &Value| row.as_object().unwrap().keys().filter(|key| *key != "error").cloned().collect::<Vec<_>>();
    assert_eq!(fields(&run.rows()[1]), fields(&run.rows()[0]));
    run.complains("there must be one G").complains("1 solved, 1 with an error, 1 unsolvable");
}

#[test]
fn a_limit_outranks_an_unsolvable_level() {
    let levels = "SG\n\nS#G\n\nS....G\n";
    walk(levels, &[]).exits(1).prints("level 1: solved in 1 move: right\nlevel 2: unsolvable");
    walk(levels, &["--max-moves", "2"]).exits(3);
    walk(levels, &["--all"]).exits(1).prints("1. (1 move) right");
}

#[test]
fn a_mistake_in_a_setting_is_told_once() {
    let run = walk("SG\n\nS.G\n", &["--set", "bord=1", "--json"]).exits(2);
    assert_eq!((run.err.matches("error").count(), run.out.as_str()), (1, ""));
}

#[test]
fn levels_come_from_standard_input_or_the_command_line() {
    let run = finish(&mut command(&["solve", "tiles", "-", "--json"]), b"1 2\n0 3\n\n0 2\n1 3\n").exits(0);
    assert_eq!(column(&run, "length"), json!([1, 2]));
    unmaze(&["solve", "tiles", "0 2 / 1 3"]).exits(0).prints("solved in 2 moves");
    unmaze(&["solve", "tiles", "0 2 / 2 3"]).exits(2).complains("no file `0 2 / 2 3`").complains("typed in place");
    unmaze(&["solve", "tiles", "--level", "2"]).exits(2).complains("none is given");
}

#[test]
fn a_sokoban_file_needs_no_puzzle_name() {
    Folder::new().with("one.xsb", "######\n#@ $.#\n######\n").unmaze(&["solve", "one.xsb"]).exits(0).prints("\nrR\n");
}

#[test]
fn a_level_too_large_for_its_share_of_memory_runs_again_alone() {
    // A binary tree, whose second variable only keeps a bitmap from holding it.
    let model = "param last = 1\nvar n = 1\nvar m = 0\nmove down(b: 0..1) { require n <= last; n = 2 * n + b; m = n }";
    let levels = "last = 150000\n\n".to_owned() + &"last = 1\n\n".repeat(63);
    let folder = Folder::new().with("tree.maze", model).with("levels.txt", levels);
    let explore = |more: &[&str]| {
        folder.unmaze(&[&["explore", "tree.maze", "levels.txt", "--disk", "0", "--json"], more].concat())
    };
    assert_eq!(explore(&["--level", "1", "--memory", "1M"]).exits(3).json()["limit"], "memory");
    let rows = explore(&["--threads", "64", "--memory", "64M"]).exits(0).rows();
    assert_eq!([&rows[0]["states"], &rows[63]["states"]], [300_001, 3]);
}
