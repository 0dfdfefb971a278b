//! `unmaze play`, a line at a time.

use crate::harness::{Folder, Run, command, finish};

fn play(args: &[&str], lines: &str) -> Run {
    finish(&mut command(&[&["play"], args].concat()), lines.as_bytes()).exits(0)
}

fn play_model(model: &str, lines: &str) -> Run {
    let folder = Folder::new().with("test.maze", model);
    finish(command(&["play", "test.maze"]).current_dir(folder.path()), lines.as_bytes()).exits(0)
}

/// A walker on the left of three cells, and a lamp in the middle one, as `view` draws them.
fn walker(view: &str, lines: &str) -> Run {
    let rules = "param board = grid \"...\"\nvar me: board.cells = a1\nvar lit: set of board.cells = {b1}
        move go(d: Dir) \"{d.letter}\" { me = (me + d)? }\nmove flip { lit = {c for c in board.cells if c not in lit} }";
    play_model(&format!("{rules}\nview {{ {view} }}"), lines)
}

#[test]
fn moves_are_given_by_label_number_or_direction() {
    let run = play(&["cast-disk"], "\u{feff}D\r\nright\n\n1\nR\nD\nD\nL\nU\nL\nD\nL\nD\nR\nD\nr\n");
    run.prints("Solved!").prints("Solved in 15 moves, the fewest possible: DRDRDDLULDLDRDR");
}

#[test]
fn a_cell_picks_a_piece_and_a_direction_or_a_cell_moves_it() {
    let run = play(&["rush-hour", "..B./AAB./..../...."], "a4\nc1\nc4\nb2\nright\nd2\n");
    run.prints("No move starts or ends there")
        .prints("Which one?")
        .prints("Solved in 3 moves (it can be done in 2): B+2 A+1 A+1");
}

#[test]
fn a_hint_the_moves_left_undo_and_restart() {
    let run = play(&["cast-disk", "--moves-left"], "undo\nhint\nD\nR\nundo\nrestart\nD\nsideways\nquit\nR\n");
    let left: Vec<&str> = run.out.lines().filter_map(|line| line.strip_suffix(" moves to go")).collect();
    assert_eq!(left, ["15", "14", "13", "14", "15", "14"]);
    let run = run.prints("nothing to undo").prints("Hint: D: turn the left disk anticlockwise to slot 1");
    run.prints("`sideways` is not a move of this puzzle").prints("Stopped after 1 move: D");
}

#[test]
fn a_dead_end_is_reported_only_on_request() {
    let (level, warning) = ("#######/#. $@ #/#     #/#######", "The goal cannot be reached from here");
    let moves = "down\nleft\nleft\nup\nright\nright\n";
    assert_eq!(play(&["sokoban", level, "--warn"], moves).out.matches(warning).count(), 1);
    assert!(!play(&["sokoban", level], moves).out.contains(warning));
    play(&["sokoban", level], &format!("{moves}hint")).prints(warning);
}

#[test]
fn a_board_is_drawn_in_text() {
    play(&["sokoban", "######/#.$@*#/######"], "").prints("████████████\n██• ■ ● ✓ ██\n████████████\n");
    play(&["tilt", "+--+--+/|S |G |/+  +  +/|     |/+--+--+"], "")
        .prints("┌───┬───┐\n│ ● │ ★ │\n│   ╵   │\n│ ·   · │\n└───────┘");
    play(&["peg-solitaire", "oo./.../..."], "").prints("  a b c\n1 ● ● •\n");
}

#[test]
fn a_label_that_is_a_number_is_the_moves_number() {
    play(&["pancakes", "--set", "n=3", "--set", "order=[3,2,1]"], "3\n").prints("Solved in 1 move");
}

#[test]
fn no_control_character_reaches_the_terminal() {
    let folder = Folder::new().with("odd.maze", crate::pictures::HOSTILE.replace("goal e == b", ""));
    let mut play = command(&["play", "odd.maze"]);
    let run =
        finish(play.current_dir(folder.path()), b"1\n\x1b[2J\xff\nhint\n").exits(0).prints("e = ␛[31m").prints("`␛[2J");
    run.prints("This model has no goal");
}

#[test]
fn a_direction_chooses_only_among_the_distances_of_one_move() {
    let row = "param board = grid \"....\"\nvar me: board.cells = a1\nvar mood = 0\nview { disc(me, mood) }\n";
    let after_right = |moves: &str| play_model(&format!("{row}{moves}"), "right\n");
    after_right("move go(d: Dir, n: 1..3) \"go {4 - n}\" { me = (me + d * (4 - n))? }").prints("1 move: go 1");
    for moves in [
        "move walk(d: Dir) { me = (me + d)? }\nmove jump(d: Dir) { me = (me + d * 2)? }",
        "move go(d: Dir, m: 1..2) { me = (me + d)?; mood = m }",
        "move go(d: Dir, n: 0..1) { require d == right; me = (me + d * n)?; mood = 1 }",
    ] {
        after_right(moves).prints("Which one?").prints("Stopped after 0 moves");
    }
    play(&["rush-hour", "..BBB./AA..../......"], "c1\nleft\n").prints("1 move: B-1");
}

#[test]
fn without_colour_shapes_that_differ_get_different_glyphs() {
    let lamps = walker("grid(board); for c in board.cells { box(c, if c in lit { yellow } else { grey }) }", "flip\n");
    lamps.prints("■ □ ■\n■ grey   □ yellow\n1)").prints("□ ■ □\n■ grey   □ yellow\n1)");
    walker("disc(me, white, label: \"N\"); disc(lit, black, label: \"N\")", "")
        .prints("(N) [N]  ·\n(N) white   [N] black\n1)");
    walker("disc(board.cells, brown, 44); disc(me, red, 28)", "R\n").prints("○ ● ●\n").prints("● ○ ●\n");
    walker("box(me, blue, 100, 30); box(lit, blue, 30, 100)", "").prints("═ ║ ·\n1)");
}

#[test]
fn a_line_between_cells_is_on_the_board() {
    walker("grid(board); line(me, board.at(1, 3)); disc(me)", "R\n").prints(" ●━━━━━━━╸\n1)").prints(" ·   ●━━━╸\n1)");
}

#[test]
fn the_variables_are_printed_when_the_board_hides_one() {
    let covered = walker("box(lit, yellow); disc(me)", "R\n");
    covered.prints("● ■ ·\n1)").prints("· ● ·\nme = b1\nlit = {b1}\n");
    walker("disc(me); box([0, 0], red, 10 * len(lit))", "").prints("● · ·\nme = a1\n");
    walker("disc(me); box([0, 0], red)", "").prints("● · ·\n1)");
    walker("for n in 0..7 { disc(me, n) }", "").prints("me = a1\n");
}

#[test]
fn a_view_that_draws_only_on_cells_is_on_a_grid() {
    let model = "param board = grid \"../..\"\nvar lit: set of board.cells = {}
        move light(c: board.cells) \"light {c}\" { lit += {c} }\nview { box(lit) }";
    play_model(model, "b2\n").prints("  a b\n1 · ·\n2 · ·\n").prints("2 · ■\n").prints("1 move: light b2");
}

#[test]
fn a_blocked_move_is_refused_with_its_condition() {
    let model = "var n = 0\nmove raise \"U\" { n += 1 }\nmove lower \"D\" { require n > 0; n -= 1 }";
    let refusal = "`D` is not available: refused by `require n > 0` at test.maze:3:18\n";
    for line in ["D\n", "d\n", "down\n"] {
        play_model(model, line).prints(refusal);
    }
    play_model(model, "X\n").prints("`X` is not a move of this puzzle");
}

#[test]
fn a_letter_is_a_command_unless_it_is_a_label() {
    let run = play(&["doomsday"], "+7\nu\n+7\nr\nh\n\n\nq\n/2\n");
    run.prints("Hint: +7  (Enter plays it)").prints("Stopped after 1 move");
    // Up and right are blocked, and neither takes the step back.
    play(&["sokoban", "######/#.$ @#/######"], "l\nr\nu\nr\n").prints("Stopped after 2 moves: lr");
}

#[test]
fn no_menu_number_is_another_moves_label() {
    let model = "var n = 0\nmove five \"5\" { n = 5 }\nmove far { n = 9 }\nmove one \"1\" { n = 1 }
        move two \"2\" { require n > 0; n = 2 }";
    play_model(model, "2\n3\n").prints("1) 1     3) far   5) 5\n").prints("`2` is not available").prints("1 move: far");
}

#[test]
fn a_view_off_the_grid_is_shown_in_blocks_where_there_is_colour() {
    let run = finish(command(&["play", "hanoi"]).env("CLICOLOR_FORCE", "1"), b"").exits(0);
    run.prints("▀").prints("[1, 1, 1");
    assert!(!play(&["hanoi"], "").out.contains('▀'));
}
