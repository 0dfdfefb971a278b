//! Checkpoints that the first release wrote. Every later one must go on from them, so they are never written again.
//!
//! Between them they have a ranking, a permutation, a set, a grid, texts, costs, a widened `int` and a symmetry.

use crate::harness::{Folder, answer};
use std::fs;
use std::path::Path;

/// Each folder of `saved/`, with the command that made it and the distance at which that stopped.
const SAVED: [(&str, &[&str], u64); 9] = [
    ("hanoi", &["explore", "hanoi", "--set", "discs=5"], 6),
    ("classes", &["explore", "hanoi", "--set", "discs=5", "--symmetry"], 6),
    ("tiles", &["solve", "tiles", "4 1 3 / 7 2 6 / 0 5 8", "--count"], 4),
    ("pegs", &["explore", "peg-triangle"], 4),
    ("sokoban", &["solve", "sokoban", "######/#    #/# $@ #/#  . #/######"], 3),
    ("water", &["solve", "water-sort"], 3),
    ("bridge", &["solve", "bridge"], 11),
    ("doomsday", &["solve", "doomsday", "--set", "start=3", "--set", "target=4"], 5),
    ("wide", &["solve", "tests/cli/saved/wide.maze"], 30),
];

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.file_type().unwrap().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => _ = fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
        }
    }
}

#[test]
fn every_checkpoint_of_the_first_release_goes_on_to_the_right_answer() {
    for (name, args, stop) in SAVED {
        let folder = Folder::new();
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/saved").join(name), folder.path());
        let saving = ["--checkpoint", folder.path().to_str().unwrap(), "--json", "-v"];
        let run = crate::harness::unmaze(&[args, &saving].concat()).exits(0);
        let (resumed, fresh) = (run.complains(&format!("checkpoint at distance {stop}")).json(), answer(args));
        for field in ["layers", "farthest", "moves", "count"] {
            assert_eq!(resumed[field], fresh[field], "{name}: {field}");
        }
    }
}

#[test]
fn a_checkpoint_outlives_changes_to_comments_and_views_but_not_to_rules() {
    let model = "var n: 0..9 = 0\nmove up { require n < 9; n += 1 }\n";
    let run = |folder: &Folder| folder.unmaze(&["explore", "m.maze", "--checkpoint", "saved", "-v"]);
    let folder = Folder::new().with("m.maze", model);
    run(&folder).exits(0);
    let folder =
        folder.with("m.maze", format!("# Counting\n{}\nview {{ text([0, 0], n) }}", model.replace(" < ", "<")));
    run(&folder).exits(0).complains("resumed");
    run(&folder.with("m.maze", model.replace("< 9", "< 8"))).exits(2).complains("another model");
}
