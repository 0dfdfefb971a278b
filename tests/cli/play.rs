//! `unmaze play`, a line at a time.

use crate::harness::{Folder, Run, command, finish};

fn play(args: &[&str], lines: &str) -> Run {
    finish(&mut command(&[&["play"], args].concat()), lines.as_bytes()).exits(0)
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
    let run = run.prints("nothing to undo").prints("Hint: D: turn the left disk on to slot 1");
    run.prints("`sideways` is not a move here").prints("Stopped after 1 move: D");
}

#[test]
fn a_lost_game_is_told_only_on_request() {
    let (level, warning) = ("#######/#. $@ #/#     #/#######", "The goal cannot be reached from here");
    let moves = "down\nleft\nleft\nup\nright\nright\n";
    assert_eq!(play(&["sokoban", level, "--warn"], moves).out.matches(warning).count(), 1);
    assert!(!play(&["sokoban", level], moves).out.contains(warning));
    play(&["sokoban", level], &format!("{moves}hint")).prints(warning);
}

#[test]
fn a_board_is_drawn_in_text() {
    play(&["sokoban", "######/#.$@*#/######"], "").prints("████████████\n██• ■ ● ▣ ██\n████████████\n");
    play(&["tilt", "+--+--+/|S |G |/+  +  +/|     |/+--+--+"], "")
        .prints("┌───┬───┐\n│ ● │ ★ │\n│   ╵   │\n│ ·   · │\n└───────┘");
    play(&["peg-solitaire", "oo./.../..."], "").prints("  a b c\n1 ● ● •\n");
}

#[test]
fn moves_that_are_called_by_numbers_keep_them() {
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
