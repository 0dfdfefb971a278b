use super::*;
use crate::picture::{Artist, Point};
use crate::{Limits, Puzzle, Rules};
use std::time::Duration;

struct Table {
    choices: Vec<Choice>,
    controls: Controls,
}

impl Table {
    fn new(name: &str, board: Option<&str>) -> Table {
        let rules = Rules::bundled(name).unwrap();
        let puzzle = board.into_iter().fold(rules, |rules, board| rules.set("board", board)).check().unwrap();
        let (model, choices) = (puzzle.model(), Session::new(puzzle.model()).choices().unwrap());
        let mut artist = Artist::new(model);
        let scene = artist.scene(model.start()).unwrap();
        Table { controls: Controls::new(model, &mut artist, &scene, &choices), choices }
    }

    fn says(&self, response: Response) -> String {
        match response {
            Response::Nothing => "nothing".to_owned(),
            Response::Play(choice) => self.choices[choice].label.clone(),
            Response::Narrow(choices) => {
                choices.iter().map(|&at| &*self.choices[at].label).collect::<Vec<_>>().join(" or ")
            }
        }
    }

    /// What up, down, left and right do.
    fn arrows(&self) -> [String; 4] {
        [0, 1, 2, 3].map(|direction| self.says(self.controls.arrow(direction, &[])))
    }

    /// What clicks on these cells, counted from 0, come to.
    fn clicks(&self, cells: &[(i64, i64)]) -> String {
        let click = |last: Response, &cell| {
            self.controls.click(Point::of_cell(cell), if let Response::Narrow(among) = &last { among } else { &[] })
        };
        self.says(cells.iter().fold(Response::Nothing, click))
    }
}

#[test]
fn arrows_follow_a_parameter_a_label_or_the_picture() {
    assert_eq!(Table::new("sokoban", Some("######/#.$@ #/######")).arrows(), ["nothing", "nothing", "L", "r"]);
    assert_eq!(Table::new("cast-disk", None).arrows(), ["nothing", "D", "L", "nothing"]);
    assert_eq!(Table::new("rush-hour", Some("..B./AAB./..../....")).arrows(), ["nothing", "B+1", "nothing", "nothing"]);
}

#[test]
fn waiting_is_not_west() {
    assert_eq!(Table::new("theseus", Some("E.T...M")).arrows(), ["nothing", "nothing", "L", "R"]);
}

#[test]
fn a_click_takes_a_piece_and_the_next_puts_it_down() {
    let cars = Table::new("rush-hour", Some("..B./AAB./..../...."));
    assert_eq!(cars.clicks(&[(1, 2)]), "B+1 or B+2");
    assert_eq!(cars.clicks(&[(1, 2), (3, 2)]), "B+2");
    assert_eq!(cars.clicks(&[(3, 0)]), "nothing");
    let pegs = Table::new("peg-solitaire", None);
    assert_eq!(pegs.clicks(&[(1, 3)]), "d2 down");
    assert_eq!(pegs.clicks(&[(2, 3)]), "nothing");
}

/// The game that the hints play, the length left before each, and whether they came from a whole graph.
fn follow_hints(puzzle: &Puzzle) -> (Session, Vec<u64>, bool) {
    let (mut session, mut lefts) = (Session::new(puzzle.model()), Vec::new());
    let mut guide = Guide::new(
        puzzle,
        Limits { time: Some(Duration::from_secs(600)), max_states: Some(2_000_000), ..Limits::default() },
    );
    while let Outlook::Open { left, hint } = guide.outlook(session.state()).unwrap() {
        assert!(session.play(hint).unwrap());
        lefts.push(left);
    }
    assert!(puzzle.is_goal(session.state()).unwrap());
    (session, lefts, guide.graph().is_some())
}

#[test]
fn hints_are_shortest_in_a_small_graph_and_in_an_endless_one() {
    for (name, length, is_small) in [("cast-disk", 15, true), ("doomsday", 28, false)] {
        let (_, lefts, has_graph) = follow_hints(&Rules::bundled(name).unwrap().check().unwrap());
        assert_eq!(lefts, (1..=length).rev().collect::<Vec<_>>());
        assert_eq!(has_graph, is_small);
    }
}

#[test]
fn hints_count_costs() {
    let (session, lefts, _) = follow_hints(&Rules::bundled("bridge").unwrap().check().unwrap());
    assert_eq!((session.length(), lefts[0], lefts.len()), (17, 17, 5));
}

#[test]
fn hints_reach_as_far_as_solve_does() {
    let model = "var x = 0\nvar y = 0\nvar z = 0\nmove step(d: Dir) { x += d.columns; y += d.rows }
        move climb { z += 1 }\nmove fall { z -= 1 }\ngoal x >= 200 and y == 0 and z == 0\nbound 200 - x";
    let (_, lefts, _) = follow_hints(&Rules::parse("far.maze", model).unwrap().check().unwrap());
    assert_eq!(lefts[0], 200);
}
