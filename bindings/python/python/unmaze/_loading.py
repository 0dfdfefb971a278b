"""From a name, a file or a text to puzzles."""

import os
from collections.abc import Iterable, Iterator, Mapping, Set

from . import _native
from ._errors import Error
from ._puzzle import Puzzle

Path = str | os.PathLike[str]


def _written(value: object) -> str:
    """A value in the language. A `str` is already in it."""
    if isinstance(value, str):
        return value
    # NumPy's arrays and scalars.
    value = value.tolist() if hasattr(value, "tolist") else value
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Iterable) and not isinstance(value, Mapping | bytes):
        items = ", ".join(map(_written, value))
        return f"{{{items}}}" if isinstance(value, Set) else f"[{items}]"
    if isinstance(value, int):
        return str(value)
    raise TypeError(f"a param cannot be {value!r}; give a whole number, a bool, None, a str, a list or a set")


def _drawing(rows: Iterable[object], style: str) -> str:
    gap = " " if style in ("numbers", "words", "graph") else ""
    return "".join(
        (gap.join(map(_written, row)) if isinstance(row, Iterable) and not isinstance(row, str) else _written(row))
        + "\n"
        for row in rows
    )


def _with_params(rules: _native.Rules, params: Mapping[str, object]) -> _native.Rules:
    for name, value in params.items():
        style = rules.style(name)
        if style and isinstance(value, Iterable) and not isinstance(value, str):
            value = _drawing(value, style)
        rules = rules.set(name, _written(value))
    return rules


def _rules(puzzle: Path) -> _native.Rules:
    """As on the command line, a bundled name wins over a file of that name."""
    if isinstance(puzzle, str) and "\n" in puzzle:
        raise Error("this is a model's text, not a name or a path; `unmaze.parse` takes that")
    is_name = isinstance(puzzle, str) and os.path.basename(puzzle) == puzzle and "." not in puzzle
    if is_name and (puzzle in _native.bundled_names() or not os.path.exists(puzzle)):
        return _native.Rules.bundled(os.fspath(puzzle))
    return _native.Rules.read(puzzle)


class Levels(Iterator[Puzzle]):
    """The puzzles of a collection, each read when it is asked for. A bad level raises, and `next` then goes on."""

    def __init__(self, native: _native.Levels) -> None:
        self._native = native

    def __next__(self) -> Puzzle:
        found = self._native.next()
        if found is None:
            raise StopIteration
        return Puzzle(*found)


def _levels_in(rules: _native.Rules, source: Path, is_file: bool) -> _native.Levels:
    return rules.levels_in_file(source) if is_file else rules.levels_in_text(str(source))


def _puzzle(rules: _native.Rules, level: Path | None, params: Mapping[str, object]) -> Puzzle:
    rules = _with_params(rules, params)
    if level is None:
        return Puzzle(rules.check())
    if not isinstance(level, str | os.PathLike):
        raise TypeError("`level` is a text or a path; `levels` reads a collection, and a board's param takes rows")
    puzzles = Levels(_levels_in(rules, level, os.path.isfile(level) or not isinstance(level, str)))
    first = next(puzzles)
    if next(puzzles, None):
        raise Error("`level` holds several levels; `unmaze.levels` reads a collection")
    return first


def load(
    puzzle: Path, params: Mapping[str, object] | None = None, /, *, level: Path | None = None, **values: object
) -> Puzzle:
    """A bundled puzzle by its name, or a model by its path.

    `level` is the path of one level, or else its text. Params are keywords, or go in the mapping `params`.
    """
    return _puzzle(_rules(puzzle), level, {**(params or {}), **values})


def parse(
    source: str, params: Mapping[str, object] | None = None, /, *, level: Path | None = None, **values: object
) -> Puzzle:
    """Like `load`, for the text of a model."""
    return _puzzle(_native.Rules.parse("model.maze", source), level, {**(params or {}), **values})


def levels(puzzle: Path, file: Path, params: Mapping[str, object] | None = None, /, **values: object) -> Levels:
    """The puzzles in a file of levels, in any format that the model reads. A `str` of several lines is its text."""
    rules = _with_params(_rules(puzzle), {**(params or {}), **values})
    return Levels(_levels_in(rules, file, "\n" not in str(file)))
