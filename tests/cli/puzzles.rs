//! The bundled models against known answers.

use crate::harness::{Folder, answer, unmaze};

const THESEUS: &str = "+-+-+-+/|T   E|/+ +-+ +/| |M| |/+ + + +/|     |/+-+-+-+";
const TILT: &str = "+-+-+-+/|S    |/+ + + +/|  G  |/+-+ + +/|     |/+-+-+-+";
const ROOK: &str = "3 4 1 3 1 / 3 3 3 0 2 / 3 1 2 2 3 / 4 2 3 3 3 / 4 1 4 3 2";
const BLOCK: &str = "#######/#..X###/#..##O#/#....E#/#....E#/#.....#/#######";
const DIE: &str = "* 2 4 / 5 5 6 / 6 * * / row = 1 / column = 2 / top = 5 / south = 1";
const REWRITE: &str = "S -> SH / SSS -> HS / HH -> SHH / start = HHS / target = HSHHHS";
const DOOMSDAY: &str = "in - hall +7 / in - hall /2 / hall - out *3 / hall - out -5 / start = 9 / target = 10";
const JAM: &str = "ooBoooooBoooAABooooooooooooooooooooo";
const WAREHOUSE: &str = "######/#    #/# $@ #/#  . #/######";
/// A solved cube after `R U`.
const CUBE: &str = "..WW..../..GG..../GYRRWBOO/OOGYRRWB/..YB..../..YB....";
const SMALL_INGLENOOK: &[&str] =
    &["inglenook", "sidings = [3, 2, 2] / headshunt = 2 / start = [[1, 2, 3], [4, 5], []] / train = [5, 1, 3]"];

/// Solves a level, checks its length, and has `verify` read the notation back. Gives that notation.
#[track_caller]
fn solves(args: &[&str], length: u64) -> String {
    let found = answer(&[&["solve"], args].concat());
    assert_eq!(found["length"], length, "{args:?}");
    let notation = found["notation"].as_str().unwrap();
    assert_eq!(answer(&[&["verify", "--moves", notation], args].concat())["status"], "solved", "{args:?}");
    notation.to_owned()
}

fn states(args: &[&str]) -> u64 {
    answer(&[&["explore"], args].concat())["states"].as_u64().unwrap()
}

#[test]
fn hanayama_casts_and_oskars_cube() {
    solves(&["cast-duet"], 18);
    solves(&["cast-duet", "--set", "half=2"], 15);
    solves(&["cast-ogear"], 16);
    solves(&["oskars-cube"], 32);
    assert_eq!(["cast-duet", "cast-ogear", "oskars-cube"].map(|puzzle| states(&[puzzle])), [52, 120, 127]);
}

#[test]
fn chinese_rings_and_panex_follow_their_sequences() {
    // OEIS A000975 and A109175.
    for (rings, length) in [(1, 1), (2, 2), (3, 5), (7, 85), (10, 682)] {
        solves(&["chinese-rings", "--set", &format!("rings={rings}")], length);
    }
    for (tiles, length) in [(1, 1), (2, 3), (3, 9)] {
        solves(&["panex", "--set", &format!("tiles={tiles}")], length);
    }
}

#[test]
fn klotski_has_its_published_figures_in_both_metrics() {
    for (metric, length) in [("metric=moves", 81), ("metric=steps", 116)] {
        solves(&["klotski", "--set", metric], length);
        assert_eq!(states(&["klotski", "--set", metric]), 25_955);
    }
}

#[test]
fn klotski_takes_any_shape_and_any_goal() {
    // The small piece must leave the corner before the L can.
    let level = ["klotski", "LL../LB../..#.", "--set", "target=..LL/..L./...."];
    assert_eq!(solves(&level, 2), "b2-d2 a1-c1");
    // B already stands where A is wanted, and will do unless A is unique.
    let level = ["klotski", "A../..B", "--set", "target=.../..A"];
    solves(&level, 0);
    solves(&[&level[..], &["--set", "unique=A"]].concat(), 2);
}

#[test]
fn rush_hour_counts_slides_or_steps() {
    assert_eq!(solves(&["rush-hour", JAM], 2), "B+3 A+4");
    solves(&["rush-hour", JAM, "--set", "metric=steps"], 7);
    assert_eq!(states(&["rush-hour", JAM]), 14);
    assert_eq!(solves(&["rush-hour", "..A./XXA./..../...."], 2), "A+2 X+2");
    unmaze(&["solve", "rush-hour", "..B./AAB./..x./...."]).exits(1);
}

#[test]
fn sokoban_counts_moves_or_pushes() {
    assert_eq!(solves(&["sokoban", WAREHOUSE], 6), "ulDldR");
    let pushes = solves(&["sokoban", WAREHOUSE, "--set", "metric=pushes"], 2);
    assert_eq!(pushes.matches(char::is_uppercase).count(), 2);
    assert_eq!(answer(&["solve", "sokoban", WAREHOUSE, "--set", "metric=pushes"])["unit"], "pushes");
    unmaze(&["solve", "sokoban", "#####/#$@.#/#####"]).exits(1);
}

#[test]
fn number_puzzles() {
    assert_eq!(solves(&["calculator", "--set", "start=4", "--set", "target=5"], 4), "4 /2 +7 +7 -11 = 5");
    solves(&["calculator", "--set", "start=117", "--set", "target=118"], 7);
    assert_eq!(solves(&["number-maze", DOOMSDAY], 4), "9 +7 /2 +7 -5 = 10");
    // Only the one-way corridor makes 2, and it cannot be walked backwards.
    unmaze(&["solve", "number-maze", "out -> in +1 / in - out +5 / start = 1 / target = 2", "--max-moves", "9"])
        .exits(3);
    assert_eq!(solves(&["number-maze", "in - a +1 / in - out +1 / start = 1 / target = 2"], 1), "1 +1>out = 2");
}

#[test]
fn logic_mazes() {
    solves(&["rewrite", REWRITE], 5);
    solves(&["rook-jumping", ROOK], 13);
    solves(&["rolling-block", BLOCK], 10);
    solves(&["rolling-die", DIE], 8);
    assert_eq!(solves(&["alice", "S→ +→ . -2 / . . . G"], 3), "R R D");
    assert_eq!(solves(&["no-left-turn", "##G##/S..../##.#./##..."], 11), "RRRRDDLLUUU");
    assert_eq!(solves(&["tilt", "+-+-+-+/|S  | |/+ + + +/|  G  |/+ +-+ +/|     |/+-+-+-+"], 2), "RD");
    assert_eq!(solves(&["beeline", " B F/. . ./ . H"], 3), "R L DR");
    // Round one corner: the short way is by the right of b1.
    assert_eq!(solves(&["switchback", "S.G/..."], 2), "RR");
    assert_eq!(solves(&["switchback", "SLG/..."], 4), "DRRU");
    // The ball rolls over the goal, but never stops there.
    unmaze(&["solve", "tilt", TILT]).exits(1);
}

#[test]
fn the_minotaur_goes_sideways_first_and_never_round_a_wall() {
    assert_eq!(solves(&["theseus", THESEUS], 2), "RR");
    // Theseus reaches the exit, and is caught on it.
    unmaze(&["solve", "theseus", "TE.M"]).exits(1);
    solves(&["theseus", "ET.#M"], 1);
}

#[test]
fn a_maze_may_be_drawn_in_many_ways() {
    let drawings = [
        "#####/#S#G#/# # #/#   #/#####",
        "█ █ █/█ █ █/█   █/█████",
        "+--+--+--+/|S |  |G |/+  +  +  +/|  |  |  |/+  +--+  +/|        |/+--+--+--+",
        "o---o---o---o/| S |   | G |/o   o   o   o/|   |   |   |/o   o---o   o/|           |/o---o---o---o",
        "┌───┬───┬───┐/│ S │   │ G │/│   │   │   │/│   │   │   │/│   └───┘   │/│           │/└───────────┘",
        "╷ ┌─┐ ╷/│ │ │ │/│ └─┘ │/└─────┘",
    ];
    drawings.iter().for_each(|drawing| assert_eq!(solves(&["maze", drawing], 6), "DDRRUU", "{drawing}"));
    assert_eq!(solves(&["maze", "a.SAG"], 6), "LLRRRR");
    unmaze(&["solve", "maze", "SAaG"]).exits(1);
}

#[test]
fn classic_riddles() {
    solves(&["jugs"], 7);
    solves(&["jugs", "--set", "sizes=[3, 5]", "--set", "target=4", "--set", "tap=true"], 6);
    assert_eq!(states(&["jugs"]), 16);
    solves(&["river"], 7);
    solves(&["river", "--set", "seats=2"], 3);
    solves(&["bridge"], 17);
    solves(&["bridge", "--set", "minutes=[1, 3, 6, 8, 12]"], 29);
}

#[test]
fn robots_tubes_and_the_cube() {
    // G must go first, to stop R on the target.
    assert_eq!(solves(&["ricochet-robots", "R.r./...G"], 2), "G-up R-right");
    solves(&["water-sort", "AB./BA."], 3);
    assert_eq!(solves(&["pocket-cube", CUBE], 2), "U' R'");
    // OEIS A079761 and A079762.
    for (metric, layers) in [("metric=half", [1, 9, 54, 321, 1847]), ("metric=quarter", [1, 6, 27, 120, 534])] {
        let census = answer(&["explore", "pocket-cube", "--set", metric, "--max-moves", "4"]);
        assert_eq!(census["layers"], serde_json::json!(layers));
    }
}

#[test]
fn lunar_lockout_stops_a_robot_only_at_another() {
    solves(&["lunar-lockout"], 10);
    assert_eq!(solves(&["lunar-lockout", "X..A."], 1), "X-right");
    let corners = ["lunar-lockout", "A.B.C/...../...../...../D.X.E"];
    solves(&corners, 5);
    assert_eq!(states(&corners), 32_678);
    unmaze(&["solve", "lunar-lockout", "X..../...../...../...../....A"]).exits(1);
}

#[test]
fn lights_out_reaches_only_some_patterns() {
    solves(&["lights-out"], 6);
    solves(&["lights-out", "***/***/***"], 5);
    solves(&["lights-out", "****/****/****/****"], 4);
    assert_eq!(["***/***/***", "****/****/****/****"].map(|level| states(&["lights-out", level])), [512, 4_096]);
    unmaze(&["solve", "lights-out", "*.../..../..../...."]).exits(1);
}

#[test]
fn topspin_exchanges_two_tokens_only_on_an_even_ring() {
    solves(&["topspin"], 19);
    solves(&["topspin", "--set", "order=[2, 1, 3, 4, 5, 6]"], 8);
    solves(&["topspin", "--set", "order=[3, 1, 2, 5, 4]", "--set", "turnstile=2"], 6);
    let odd = ["topspin", "--set", "order=[2, 1, 3, 4, 5, 6, 7]"];
    unmaze(&[&["solve"], &odd[..]].concat()).exits(1);
    assert_eq!([states(&["topspin"]), states(&odd)], [40_320, 2_520]);
}

#[test]
fn inglenook_in_both_its_sizes() {
    solves(&["inglenook"], 11);
    solves(SMALL_INGLENOOK, 7);
    assert_eq!(states(SMALL_INGLENOOK), 2_640);
}

#[test]
fn planks_count_only_when_laid_and_never_cross() {
    solves(&["planks"], 9);
    assert_eq!(states(&["planks"]), 475);
    assert_eq!(solves(&["planks", "S-o.o.G"], 2), "R take-L lay-R R take-L lay-R R");
    solves(&["planks", "..o../...../S...G/|..../|.o../|..../o...."], 1);
    unmaze(&["solve", "planks", "..o../..|../S.|.G/|.|../|.o../|..../o...."]).exits(1);
}

#[test]
fn actions_slices_and_filters_compile_to_what_the_evaluator_does() {
    let topspin = ["topspin", "--set", "order=[2, 1, 3, 4, 5, 6]"];
    for level in [
        &["lunar-lockout"][..],
        &["beeline"],
        &["switchback"],
        &["lights-out", "***/***/***"],
        &topspin,
        SMALL_INGLENOOK,
        &["planks"],
    ] {
        let [native, evaluated] = ["native", "evaluator"]
            .map(|engine| unmaze(&[&["explore", "--json", "-v", "--engine", engine], level].concat()).exits(0));
        assert_eq!(native.json()["layers"], evaluated.json()["layers"], "{level:?}");
        assert!(native.err.contains("Cranelift") && !native.err.contains("evaluator"), "{}", native.err);
    }
}

#[test]
fn default_levels_are_solved_and_verified() {
    let puzzles = "alice beeline switchback calculator freecell maze no-left-turn number-maze pocket-cube rewrite ricochet-robots \
        rolling-block rolling-die rook-jumping rush-hour sokoban theseus tilt water-sort year-maze";
    for puzzle in puzzles.split_whitespace() {
        let found = answer(&["solve", puzzle]);
        assert!(found["length"].as_u64() > Some(5), "{puzzle} is too easy");
        let replay = answer(&["verify", puzzle, "--moves", found["notation"].as_str().unwrap()]);
        assert_eq!(replay["status"], "solved", "{puzzle}");
    }
}

#[test]
fn a_level_that_makes_no_sense_names_its_cause() {
    let cases = [
        ("sokoban", "#####/# $.#/#####", "there is no keeper"),
        ("sokoban", "######/#@$.@#/######", "at b2 and another at e2"),
        ("sokoban", "######/#@$$.#/######", "the boxes number 2, but the targets 1"),
        ("sokoban", "#####/#@$.#/## ##", "the wall is open at c3"),
        ("sokoban", "########/#@$.#$.#/########", "`$` at f2 is walled off"),
        ("rush-hour", "BB../AA../B.../....", "car B is bent or broken at a1"),
        ("rush-hour", "B.../AA../..../....", "car B at a1 is only one cell long"),
        ("rush-hour", "BB../..../..../....", "there is no red car"),
        ("rush-hour", "A.../A.../..../....", "does not lie along a row"),
        ("klotski", "AAB./AA.B", "piece B at c1 is in separate parts"),
        ("klotski", "AB../AB..", "no piece fits A of the target"),
        ("tiles", "1 2 / 2 0", "tile 2 is at b1 and again at a2"),
        ("tiles", "1 2 / 4 0", "there is no tile 4"),
        ("maze", "S.B.G", "`B` at c1 is not"),
        ("maze", "###/#.#/###", "there is no start"),
        ("number-maze", "in - out ^2", "from in to out needs one operation"),
        ("number-maze", "a - b +1", "there is no room `in`"),
        ("rook-jumping", "1 1 / 1 1", "the grid has no `0`"),
        ("rolling-die", "1 7 / row = 1 / column = 1", "`7` at b1"),
        ("alice", "S? G", "`?` at a1"),
        ("theseus", "T.E", "the grid has no `M`"),
        ("water-sort", "A./.A", "floats on air"),
        ("lunar-lockout", "X..A", "has no centre"),
        ("lunar-lockout", "X.#", "`#` at c1 is not a symbol"),
        ("lunar-lockout", "A.B", "there is no red robot"),
        ("lunar-lockout", "XAA", "at b1 and another at c1"),
        ("lights-out", "*.o", "`o` at c1"),
        ("topspin", "order = [1, 2, 2, 4]", "token 3 is missing"),
        ("topspin", "turnstile = 9", "from 2 tokens to all 8, not 9"),
        ("inglenook", "sidings = [5, 2, 3]", "siding B has more wagons than it holds"),
        ("inglenook", "sidings = [5, 3]", "there are 2 sidings, but `start` has 3"),
        ("inglenook", "start = [[1, 2], [2], []]", "wagon 2 stands in two places"),
        ("inglenook", "train = [1, 9]", "needs wagon 9"),
        ("inglenook", "train = [1, 1]", "name each wagon once"),
        ("planks", "S-.G", "the plank at b1 does not reach"),
        ("planks", "S-oG", "the stump at c1 touches another"),
        ("planks", "S#G", "`#` at b1"),
        ("number-maze", "in - a +1/a - out +2", "goes on to another `-`"),
    ];
    for (puzzle, level, cause) in cases {
        unmaze(&["solve", puzzle, level]).exits(2).complains(cause);
    }
}

#[test]
fn a_copy_of_a_bundled_model_reads_the_same_files() {
    let model = unmaze(&["show", "sokoban"]).exits(0).out;
    let folder = Folder::new().with("mine.maze", model).with("one.txt", "6#|#@-$.#|6#\n");
    assert_eq!(folder.unmaze(&["solve", "mine.maze", "one.txt", "--json"]).exits(0).json()["notation"], "rR");
}
