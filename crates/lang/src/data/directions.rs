//! The built-in directions.

/// Each has a name, and the rows and columns of one step on squares, where the first four are `Dir`.
pub const DIRECTIONS: [(&str, i64, i64); 8] = [
    ("up", -1, 0),
    ("down", 1, 0),
    ("left", 0, -1),
    ("right", 0, 1),
    ("up_left", -1, -1),
    ("up_right", -1, 1),
    ("down_left", 1, -1),
    ("down_right", 1, 1),
];
