use crate::harness::{Folder, on_model, unmaze};

#[test]
fn each_mistake_is_drawn_under_its_line() {
    let run = on_model("check", "var count = 0\nmove up { cuont += 1 }\ngoal count == true\n", &[]).exits(2);
    let drawn = " --> test.maze:2:11\n  |\n2 | move up { cuont += 1 }\n  |           ^^^^^\n";
    run.complains(drawn).complains("did you mean `count`?").complains("test.maze:3:");
}

#[test]
fn a_mistake_in_a_setting_points_into_the_setting() {
    unmaze(&["solve", "doomsday", "--set", "targte=5"]).exits(2).complains("did you mean `target`?");
    unmaze(&["solve", "doomsday", "--set", "start=1+oops"]).exits(2).complains("start=1+oops\n  |         ^^^^");
    unmaze(&["solve", "doomsday", "--set", "start"]).exits(2).complains("NAME=VALUE");
}

#[test]
fn an_error_in_a_search_comes_with_its_state_and_moves() {
    let model = "var n: 0..5 = 1\nmove double { n *= 2 }\ngoal n == 5";
    for args in [&["solve"][..], &["explore"], &["check"], &["map"], &["verify", "--moves", "double double double"]] {
        let run = on_model(args[0], model, &args[1..]).exits(2).complains("test.maze:2:").complains("state: n = 4");
        run.complains("reached by 2 moves: double double");
    }
    assert_eq!(on_model("solve", model, &["--json"]).exits(2).json()["status"], "error");
}

#[test]
fn a_solution_outranks_an_error_beyond_it() {
    let model = "var n: 0..5 = 1\nmove double { n *= 2 }\ngoal n == 4";
    on_model("solve", model, &[]).exits(0);
    on_model("check", model, &[]).exits(0).complains("past the nearest goal, and will fail at test.maze:2:");
}

#[test]
fn check_goes_on_through_goals_and_runs_what_no_search_does() {
    let model = "var n: 0..5 = 0\nconst few = [1]\nmove up { require n < 5; n += 1 }\ngoal n == 0\n";
    assert_eq!(on_model("check", model, &["--json"]).exits(0).json()["states"], 6);
    for more in ["view { text([0, 0], few[n + 1]) }", "columns few[n + 1]", "move odd \"{few[n + 1]}\" {}"] {
        on_model("check", &format!("{model}{more}"), &[]).exits(2).complains("test.maze:5:").complains("n = 0");
    }
}

#[test]
fn a_start_without_a_move_is_pointed_out() {
    let model = "var n = 0\nmove up { require n > 0; n += 1 }\ngoal n == 2";
    on_model("solve", model, &[]).exits(1).prints("unsolvable: no move is available at the start");
    on_model("check", model, &[]).exits(0).complains("no move is available at the start");
}

#[test]
fn columns_count_characters_on_lines_of_any_length_and_script() {
    on_model("check", "var 数 = 0\n\tgoal\t数 == 甲", &[]).exits(2).complains("test.maze:2:12");
    let padding = " ".repeat(1_000_000);
    let run =
        on_model("check", &format!("goal{padding}oops{padding}== 1"), &[]).exits(2).complains("test.maze:1:1000005");
    assert!(run.err.len() < 1000, "{}", run.err.len());
    on_model("check", "var n = 0\nmove up {\n", &[]).exits(2).complains("test.maze:");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let evil = "\x1b[2J\x07\u{9b}\u{202e}";
    let model = format!(
        "puzzle \"{evil}\"\ncounts \"{evil}\"\nenum E {{ a \"{evil}\", b }}\nvar e: E = a\nmove m \"x{evil}\" says \"{evil}\" {{ e = b }}\ngoal e == b"
    );
    let folder = Folder::new().with("a.maze", model).with("bad.maze", format!("goal oops # {evil}"));
    let commands = ["solve", "explore", "map", "check", "show"].map(|command| vec![command, "a.maze"]);
    let others =
        [vec!["solve", "a.maze", "--json"], vec!["verify", "a.maze", "--moves", evil], vec!["check", "bad.maze"]];
    for args in commands.iter().chain(&others) {
        // In colour nothing is stripped on the way out.
        let mut command = crate::harness::command(args);
        let run = crate::harness::finish(command.current_dir(folder.path()).env("CLICOLOR_FORCE", "1"), b"");
        let text = run.out + &run.err;
        assert!(text.contains("[2J"), "{args:?}: {text}");
        assert!(!text.contains("\x1b[2J") && !text.contains(['\x07', '\u{9b}', '\u{202e}']), "{args:?}: {text:?}");
    }
}

#[test]
fn a_mistyped_puzzle_gets_a_suggestion() {
    unmaze(&["solve", "domsday"]).exits(2).complains("did you mean `doomsday`?");
    unmaze(&["solve", "hanoi.maze"]).exits(2).complains("did you mean `hanoi`?");
    let folder = Folder::new().with("mine.maze", "var n = 0").with("boards.txt", "##\n.. x y");
    folder.unmaze(&["solve", "mine"]).exits(2).complains("did you mean `mine.maze`?");
    folder.unmaze(&["solve", "mine.maze"]).exits(2).complains("has no `goal`");
    folder.unmaze(&["solve", "boards.txt"]).exits(2).complains("name their puzzle first");
    folder.unmaze(&["solve", "."]).exits(2).complains("is a folder");
}

#[test]
fn a_model_saved_as_utf16_reads_like_any_other() {
    let text = format!("\u{feff}{}", crate::solve::STAIRS.replace('\n', "\r\n"));
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    Folder::new().with("a.maze", bytes).unmaze(&["solve", "a.maze"]).exits(0).prints("+1 +2");
}
