//! Reads any bytes as a file of boards, be it text, a table or a picture, through the legend of each kind of drawing.

#![no_main]

use std::io::Cursor;
use std::sync::LazyLock;
use unmaze_lang::{Model, Setting, Syntax, Type, Value};
use unmaze_levels::{Reader, Stream};

const LEGEND: &str = r##"legend board {
    "#" or "█" or "1" means "wall"
    "." or "0" or "_" means "floor"
    "S" or "☀️" means "the start"
    "A".."G", "a".."g" means "a piece"
}"##;
const OPEN_LEGEND: &str = "legend board { 0 or \"_\" means \"the blank\"\nother means \"a tile\" }";

static MODELS: LazyLock<Vec<(Syntax, Reader)>> = LazyLock::new(|| {
    let listed = ["grid", "maze", "words", "hexes", "triangles"].map(|style| [(style, LEGEND), (style, "")]);
    let model = |(style, legend)| {
        let syntax =
            Syntax::parse(&format!("param board = {style} \"0\"\n{legend}\nconst n = len(board.cells)")).unwrap();
        let reader = Reader::of(&syntax).unwrap();
        (syntax, reader)
    };
    listed.into_iter().flatten().chain([("numbers", OPEN_LEGEND)]).map(model).collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let stream = Stream::new("file", Cursor::new(bytes.to_vec()));
    let Ok(source) = stream.with_picture_as_text().and_then(Stream::into_source) else { return };
    for (syntax, reader) in &*MODELS {
        for settings in reader.read(&source).into_iter().flatten().filter_map(|level| level.settings.ok()) {
            let Ok(model) = Model::check(syntax, &settings) else { continue };
            let (board @ Value::Grid(grid), ty @ Type::Grid(style, _)) = (&model.values()[0], &model.constants[0].ty)
            else {
                continue;
            };
            assert_eq!(grid.shape.isometries(&grid.cells())[0].degrees, 0);
            // `generate` relies on this. Squares may lose a blank edge.
            if style.has_holes() && syntax.legend("board").is_some() {
                let written = Setting { name: "board".to_owned(), value: model.texts.write(board, ty) };
                assert_eq!(Model::check(syntax, &[written]).unwrap().values()[0], *board);
            }
        }
    }
});
