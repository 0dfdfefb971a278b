use super::*;
use unmaze_core::Rules;

struct Fixture {
    choices: Vec<Move>,
    controls: Controls,
}

impl Fixture {
    fn new(name: &str, board: Option<&str>) -> Fixture {
        let rules = Rules::bundled(name).unwrap();
        let puzzle = board.into_iter().fold(rules, |rules, board| rules.set("board", board)).check().unwrap();
        let (model, choices) = (puzzle.model(), puzzle.start().moves().unwrap());
        let mut builder = SceneBuilder::new(model);
        let scene = builder.scene(&puzzle.start()).unwrap();
        Fixture { controls: Controls::new(&mut builder, &puzzle.start(), &scene, &choices), choices }
    }

    fn describe(&self, response: InputMatch) -> String {
        match response {
            InputMatch::None => "nothing".to_owned(),
            InputMatch::Unique(choice) => self.choices[choice].label.clone(),
            InputMatch::Ambiguous(choices) => {
                choices.iter().map(|&at| &*self.choices[at].label).collect::<Vec<_>>().join(" or ")
            }
        }
    }

    /// What up, down, left and right do.
    fn arrows(&self) -> [String; 4] {
        [0, 1, 2, 3].map(|direction| self.describe(self.controls.arrow(direction, &[])))
    }

    /// What a series of clicks on these cells, counted from 0, selects.
    fn clicks(&self, cells: &[(i64, i64)]) -> String {
        let click = |last: InputMatch, &cell| {
            self.controls.tap(Point::of_cell(cell), if let InputMatch::Ambiguous(among) = &last { among } else { &[] })
        };
        self.describe(cells.iter().fold(InputMatch::None, click))
    }
}

#[test]
fn arrows_follow_a_parameter_a_label_or_the_picture() {
    assert_eq!(Fixture::new("sokoban", Some("######/#.$@ #/######")).arrows(), ["nothing", "nothing", "L", "r"]);
    assert_eq!(Fixture::new("cast-disk", None).arrows(), ["nothing", "D", "L", "nothing"]);
    assert_eq!(
        Fixture::new("rush-hour", Some("..B./AAB./..../....")).arrows(),
        ["nothing", "B+1", "nothing", "nothing"]
    );
}

#[test]
fn a_piece_that_another_statement_draws_after_the_move_has_a_track() {
    let Controls(gestures) = Fixture::new("no-left-turn", Some("S./.G")).controls;
    let shifts: Vec<Point> = gestures.iter().map(|it| it.track[0].to - it.track[0].from).collect();
    assert_eq!(shifts, [Point::new(0.0, 100.0), Point::new(100.0, 0.0)]);
}

#[test]
fn waiting_is_not_west() {
    assert_eq!(Fixture::new("theseus", Some("E.T...M")).arrows(), ["nothing", "nothing", "L", "R"]);
}

#[test]
fn a_click_takes_a_piece_and_the_next_puts_it_down() {
    let cars = Fixture::new("rush-hour", Some("..B./AAB./..../...."));
    assert_eq!(cars.clicks(&[(1, 2)]), "B+1 or B+2");
    assert_eq!(cars.clicks(&[(1, 2), (3, 2)]), "B+2");
    assert_eq!(cars.clicks(&[(3, 0)]), "nothing");
    let pegs = Fixture::new("peg-solitaire", None);
    assert_eq!(pegs.clicks(&[(1, 3)]), "d2 down");
    assert_eq!(pegs.clicks(&[(2, 3)]), "nothing");
}

#[test]
fn a_tap_on_a_lamp_presses_that_lamp_alone() {
    assert_eq!(Fixture::new("lights-out", None).clicks(&[(2, 2)]), "c3");
}

#[test]
fn a_view_ties_its_shapes_to_moves() {
    let tap = |fixture: &Fixture, x, y, among: &[usize]| fixture.controls.tap(Point::new(x, y), among);
    let calculator = Fixture::new("calculator", None);
    assert_eq!(calculator.describe(tap(&calculator, 87.0, 10.0, &[])), "+7");
    let tubes = Fixture::new("water-sort", None);
    let InputMatch::Ambiguous(pours) = tap(&tubes, 260.0, 0.0, &[]) else { panic!("a tube has two pours") };
    assert_eq!(tubes.describe(tap(&tubes, 780.0, -200.0, &pours)), "2>6");
    assert_eq!(tap(&tubes, 780.0, -200.0, &[]), InputMatch::None);
    let cube = Fixture::new("rubiks-cube", None);
    let spins = cube.controls.0.iter().map(|gesture| gesture.spin.map(|spin| (spin.area.centre(), spin.degrees)));
    let top = Point::of_cell((1, 4));
    assert_eq!(spins.take(3).collect::<Vec<_>>(), [90.0, 180.0, -90.0].map(|degrees| Some((top, degrees))));
}

#[test]
fn a_walk_moves_nothing_else_on_the_board() {
    let walks = |name, board| {
        let Fixture { choices, controls } = Fixture::new(name, Some(board));
        let walks =
            choices.iter().zip(controls.0).map(|(it, gesture)| (it.label.clone(), gesture.walk.map(|it| it.goes_on)));
        format!("{:?}", walks.collect::<Vec<_>>())
    };
    assert_eq!(walks("sokoban", "######/#.$@ #/######"), r#"[("r", Some(true)), ("L", None)]"#);
    assert_eq!(walks("maze", "#######/#aS.AG#/#######"), r#"[("L", Some(false)), ("R", Some(true))]"#);
}

#[test]
fn a_piece_that_wraps_round_leaves_by_one_edge_and_enters_by_the_other() {
    let Fixture { choices, controls } = Fixture::new("cast-disk", None);
    let parts: Vec<_> =
        choices.iter().zip(&controls.0).map(|(it, gesture)| (&*it.label, gesture.track.len())).collect();
    assert_eq!(parts, [("D", 1), ("L", 2)]);
}
