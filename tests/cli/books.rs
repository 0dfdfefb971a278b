//! `draw` to a PDF or a GIF. `tests/browser/books.test.js` reads the PDFs with other programs.

use crate::harness::Folder;

const LEVELS: &str = "; Easy\nS.G\n\n; Round a corner\nS.\n#G\n";

fn draw(folder: &Folder, line: &str) -> crate::harness::Run {
    folder.unmaze(&[&["draw"], &line.split(' ').collect::<Vec<_>>()[..]].concat())
}

#[test]
fn a_book_is_the_same_each_time() {
    let folder = Folder::new().with("two.txt", LEVELS);
    let [first, second] = ["a.pdf", "b.pdf"].map(|name| {
        draw(&folder, &format!("tilt two.txt -o {name}")).exits(0);
        std::fs::read(folder.path().join(name)).unwrap()
    });
    assert!(first.starts_with(b"%PDF-") && first == second);
}

#[test]
fn every_bundled_puzzle_has_rules_that_the_built_in_font_can_show() {
    for name in unmaze::bundled_names() {
        let rules = unmaze::Rules::bundled(name).unwrap();
        assert!(rules.syntax().header().chars().all(|character| character < '\u{2e80}'), "{name}");
    }
}

#[test]
fn a_level_without_a_proved_answer_is_printed_and_reported() {
    let folder = Folder::new().with("two.txt", "S.G\n\nS#G\n");
    draw(&folder, "tilt two.txt -o a.pdf").exits(1).complains("for 1 level the book has no solution");
    draw(&folder, "klotski --max-states 100 -o b.pdf").exits(3).complains("no answer that is proved shortest");
    assert!(["a.pdf", "b.pdf"].iter().all(|name| folder.path().join(name).exists()));
}

#[test]
fn bad_options_and_levels_are_refused_and_nothing_is_written() {
    let folder = Folder::new().with("two.txt", LEVELS).with("bad.txt", "S.G\n\nS?G\n");
    for (line, message) in [
        ("tilt two.txt -o a.pdf --per-page 0", "--per-page"),
        ("tilt two.txt -o a.pdf --paper a5", "letter"),
        ("tilt two.txt -o a.pdf --storyboard", "a book of puzzles"),
        ("tilt two.txt -o a.pdf --title \u{10FFFD}", "U+10FFFD"),
        ("tilt two.txt -o a.html --paper a4", "for a .pdf file"),
        ("tilt -o a.svg --title T", "`--title` is for"),
        ("tilt -o a.pdf --any", "a book of puzzles"),
        ("tilt -o a.pdf --wasm two.txt", "`--wasm` is for"),
        ("tilt -o a.html --wasm two.txt", "not the engine"),
        ("tilt -o a.gif --map", "a GIF animates a route"),
        ("tilt bad.txt -o a.pdf", "bad.txt:3"),
    ] {
        draw(&folder, line).exits(2).complains(message);
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_gif_loops_and_lasts_as_long_as_its_moves() {
    let folder = Folder::new();
    let hundredths = |moves: &str| {
        draw(&folder, &format!("tilt S./.G --moves {moves} --speed 2 --scale 0.5 -o a.gif")).exits(0);
        let mut decoder = gif::Decoder::new(std::fs::File::open(folder.path().join("a.gif")).unwrap()).unwrap();
        assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
        std::iter::from_fn(|| decoder.read_next_frame().unwrap().map(|frame| i32::from(frame.delay))).sum::<i32>()
    };
    assert!((hundredths("RLRD") - hundredths("RD") - 100).abs() <= 4);
}
