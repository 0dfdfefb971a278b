//! `generate` for a set: varied, graded, tidy and symmetric.

use crate::harness::{Folder, Run, on_model, unmaze};

const ROOM: &str = "S..../...../..#../.#.../....G";

fn generate(line: &str) -> Run {
    unmaze(&[&["generate", "--json", "--seed", "1"], &line.split(' ').collect::<Vec<_>>()[..]].concat())
}

/// The rows of each find's board.
fn boards(run: &Run) -> Vec<Vec<String>> {
    let rows = |row: &serde_json::Value| row["text"].as_str().unwrap().lines().map(str::to_owned).collect();
    run.rows().iter().map(rows).collect()
}

#[test]
fn mirror_images_and_idle_walls_are_one_find() {
    // On two by two, a ball reaches the goal in one roll, or in two round a corner.
    let line = "tilt S./.G --vary board=.# --keep 50";
    assert_eq!(generate(line).rows().len(), 44);
    let run = generate(&format!("{line} --varied")).exits(0).complains("only 2 of the 50");
    let mut lengths: Vec<u64> = run.rows().iter().map(|row| row["length"].as_u64().unwrap()).collect();
    lengths.sort_unstable();
    assert_eq!(lengths, [1, 2]);
}

#[test]
fn a_graded_set_has_a_find_in_each_band_on_any_threads() {
    let line = format!("tilt {ROOM} --vary board --where count==1 --difficulty 5..24 --keep 5 --tidy --tries 20k");
    let [one, three] = [1, 3].map(|threads| generate(&format!("{line} --threads {threads}")).exits(0));
    assert_eq!(one.out, three.out);
    let bands: Vec<u64> = one.rows().iter().map(|row| (row["difficulty"].as_u64().unwrap() - 5) / 4).collect();
    assert_eq!(bands, [0, 1, 2, 3, 4]);
    for (row, board) in one.rows().iter().zip(boards(&one)) {
        let analysis = unmaze(&["analyze", "tilt", &board.join("/"), "--json"]).json();
        assert_eq!((&analysis["difficulty"], analysis["count"].as_str()), (&row["difficulty"], Some("1")));
    }
}

#[test]
fn a_level_that_is_hard_to_beat_does_not_crowd_out_the_rest() {
    let run = generate("tilt --vary board --where count==1 --maximize length --varied --keep 4 --tries 8k");
    assert_eq!(run.rows().len(), 4);
}

#[test]
fn a_range_that_cannot_be_filled_gets_a_note() {
    generate(&format!("tilt {ROOM} --vary board --difficulty 5..404 --keep 4 --tries 4k"))
        .complains("3 of the 4 bands");
}

#[test]
fn difficulty_counts_choices_pitfalls_and_detours() {
    // The first step leads away from the goal, and from the second cell one may fall into the pit.
    let model = "param board = grid \"S#G/.../#o#\"\nvar at: board.cells = a1
        move go(d: Dir) { require board[at] != \"o\"; at = board.step(at, d)? }\ngoal at == c1";
    let found = on_model("analyze", model, &["--json"]).json();
    let figures = ["length", "choices", "pitfalls", "detours", "difficulty"].map(|name| found[name].as_u64().unwrap());
    assert_eq!(figures, [4, 1, 1, 1, 9]);
}

#[test]
fn tidying_leaves_only_the_walls_that_matter_and_those_that_are_pinned() {
    let run =
        generate(&format!("tilt {ROOM} --vary board --pin c3 --where count==1 --maximize length --tidy --tries 2k"));
    let (board, length) = (boards(&run)[0].join("/"), run.json()["length"].clone());
    let pinned = 2 * "S..../".len() + 2;
    assert_eq!(&board[pinned..=pinned], "#");
    let route = |board: &str| {
        let found = unmaze(&["solve", "tilt", board, "--count", "--json"]).json();
        (found["length"].clone(), found["moves"].clone(), found["count"].clone())
    };
    let own = route(&board);
    assert!(own.0 == length && length.as_u64() > Some(6), "{own:?}");
    for (at, _) in board.match_indices('#').filter(|&(at, _)| at != pinned) {
        assert_ne!(route(&format!("{}.{}", &board[..at], &board[at + 1..])), own, "{board} at {at}");
    }
}

#[test]
fn a_symmetric_board_stays_so_with_pins_counts_and_tidying() {
    let walls = |row: &String| row.trim().chars().map(|symbol| symbol == '#').collect::<Vec<_>>();
    for (level, pin) in [(&*format!("tilt {ROOM} --vary board"), "b4"), ("beeline --vary comb --count F=2..4", "c2")] {
        for (kind, mirrors, flips) in [("mirror", true, false), ("flip", false, true), ("half-turn", true, true)] {
            let line =
                format!("{level} --symmetric {kind} --pin {pin} --count #=2..8 --keep 3 --varied --tidy --tries 3k");
            let found = boards(&generate(&line).exits(0));
            assert_eq!(found.len(), 3, "{line}");
            for board in found {
                let own: Vec<Vec<bool>> = board.iter().map(walls).collect();
                let mut image = own.clone();
                image.iter_mut().filter(|_| mirrors).for_each(|row| row.reverse());
                if flips {
                    image.reverse();
                }
                assert_eq!(own, image, "{line}");
                let (column, row) = (pin.as_bytes()[0] - b'a', pin.as_bytes()[1] - b'1');
                assert_eq!(board[row as usize].as_bytes()[column as usize], b'#', "{line}");
            }
        }
    }
}

#[test]
fn generated_hexagons_and_triangles_read_back() {
    for (puzzle, vary) in [("beeline", "comb"), ("switchback", "board=.LR")] {
        let made = unmaze(&["generate", puzzle, "--vary", vary, "--where", "length==12", "--keep", "3", "--seed", "1"]);
        let solved = Folder::new().with("made.txt", made.exits(0).out).unmaze(&["solve", puzzle, "made.txt", "--json"]);
        let lengths: Vec<_> = solved.rows().iter().filter_map(|row| row["length"].as_u64()).collect();
        assert_eq!(lengths, [12; 3], "{puzzle}");
    }
}

#[test]
fn bad_options_are_refused_before_the_search() {
    for (line, message) in [
        ("tilt --vary board --difficulty 9..3", "a rising range"),
        ("tilt --vary board --difficulty hard", "--difficulty"),
        ("tilt --vary board --symmetric round", "mirror"),
        ("beeline --vary comb --pin a1", "no cell"),
        ("cast-disk --vary disk_a --symmetric mirror", "needs a grid"),
        ("rush-hour --vary board --symmetric mirror", "whole pieces"),
        ("tilt S.#/..G --vary board=.# --symmetric mirror --pin a1,c1", "no symmetric board"),
    ] {
        assert!(!generate(line).exits(2).complains(message).err.contains("tried"), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_finds_so_far() {
    use std::io::{BufRead, BufReader};
    let line = "generate tilt --vary board --varied --keep 5 --maximize length --tidy --time 1h --json -v";
    let mut child = crate::harness::command(&line.split(' ').collect::<Vec<_>>()).spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(notes.any(|note| note.unwrap().contains("best")));
    crate::terminal::interrupt(&child);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert!(String::from_utf8(output.stdout).unwrap().contains("\"length\":"));
}
