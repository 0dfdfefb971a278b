use crate::harness::{answer, on_model, unmaze};
use serde_json::json;

#[test]
fn cast_disk_has_one_shortest_route_in_each_assembly() {
    for (assembly, route) in [("assembly=same", "DRDRDDLULDLDRDR"), ("assembly=opposite", "ULULURURDDRD")] {
        let found = answer(&["solve", "cast-disk", "--set", assembly, "--count"]);
        assert_eq!([&found["notation"], &found["count"]], [route, "1"]);
    }
    unmaze(&["solve", "cast-disk"]).prints("     8  U     3  1  turn the left disk clockwise to slot 3\n");
}

#[test]
fn the_plain_map_has_a_slot_for_each_move() {
    let run = unmaze(&["map", "cast-disk", "--plain"]).exits(0);
    let lines: Vec<&str> = run.out.lines().collect();
    assert_eq!((lines.len(), lines[3]), (7, "DUR ,D  L,DUR ,D RL,D  L,DUR ,D  L,"));
    // Each of the 53 edges is a move from both of its ends.
    assert_eq!(run.out.matches(char::is_alphabetic).count(), 2 * 53);
}

const RING: &str = "
var y: 0..1 = 0
var x: 0..3 = 0
move L { require y == 0 and x != 2; x = (x - 1) % 4 }
move R { require y == 0 and x != 1; x = (x + 1) % 4 }
move D { require y == 0 and x == 3; y = 1 }
move U { require y == 1 and x == 0; y = 0 }
goal y == 1
";

#[test]
fn the_drawing_marks_start_exit_route_wraps_and_one_way_moves() {
    let drawing = "
        x
        0     1     2     3
  y
  0 ╍╍╍ S ─── o     o ─── 1 ╍╍╍
        ^                 v
  1     E     E     E     E
";
    on_model("map", RING, &[]).exits(0).prints(drawing).prints("one way").prints("wraps round");
    on_model("map", RING, &["--distances"]).prints("S0 ── 1     2 ─── 1 ╍╍╍");
    on_model("map", RING, &["--distances=exit"]).prints("S2 ── 3     2 ─── 1 ╍╍╍");
}

#[test]
fn cells_that_cannot_be_reached_still_show_their_moves() {
    assert_eq!(on_model("map", RING, &["--plain"]).out, "LR  ,L   , R  ,LRD ,\n   U,    ,    ,    ,\n");
}

#[test]
fn axes_can_be_chosen_and_other_variables_are_owned_up_to() {
    let args = ["map", "hanoi", "--set", "discs=3", "--set", "pegs=3", "--rows", "peg[3]"];
    unmaze(&args).exits(0).prints("peg[2] also varies, so a cell stands for several states");
    unmaze(&[&args[..], &["--plain"]].concat()).exits(0).complains("peg[2] also varies");
    let map = answer(&args);
    assert_eq!([&map["rows"]["name"], &map["columns"]["name"]], ["peg[3]", "peg[1]"]);
    assert_eq!([&map["length"], &map["cells"][0][0]["states"]], [&json!(7), &json!(3)]);
    unmaze(&["map", "doomsday", "--rows", "rom"]).exits(2).complains("did you mean `room`?");
    unmaze(&["map", "cast-disk", "--rows", "a", "--columns", "a"]).exits(2).complains("overlap");
}

#[test]
fn an_infinite_space_gets_a_map_that_says_it_is_cut_short() {
    unmaze(&["map", "doomsday", "--max-moves", "2"]).exits(0).prints("ends at --max-moves").prints("middle, 2018  *3");
    let args = ["map", "doomsday", "--max-states", "5000"];
    unmaze(&args).exits(3).prints("not complete").prints("number also varies");
    unmaze(&[&args[..], &["--rows", "number"]].concat()).exits(2).complains("too many for a map");
}

#[test]
fn one_variable_or_none_will_do() {
    assert_eq!(on_model("map", crate::solve::STAIRS, &["--plain"]).out, "+1+2,\n+1+2,\n+1  ,\n    ,\n");
    on_model("map", "var n = 0\ngoal n == 0", &[]).exits(0).prints("SE");
}
