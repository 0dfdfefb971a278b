"""A puzzle and its jobs."""

import json
import random
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from . import _native
from ._answers import Analysis, Answer, Census, Find, Generated, Replay, Route, from_fields
from ._graph import StateGraph
from ._limits import Limits, Settings, finished, whole_number

if TYPE_CHECKING:
    from typing_extensions import Unpack

Texts = str | Iterable[str]
Moves = str | Route | _native.Move | Iterable[str | _native.Move]


def _listed(texts: Texts) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _route_text(moves: Moves) -> str:
    if isinstance(moves, str):
        return moves
    if isinstance(moves, _native.State):
        raise TypeError("give the moves that lead to the state, not the state")
    listed = moves.moves if isinstance(moves, Route) else [moves] if isinstance(moves, _native.Move) else moves
    return json.dumps([move.label if isinstance(move, _native.Move) else move for move in listed])


def _find(given: dict[str, Any]) -> Find:
    figures = {name: value for name, value in given.items() if name not in {"unit", *Find.__annotations__}}
    return from_fields(Find, given | {"figures": figures})


class Puzzle:
    """A model with a value for every param. `load`, `parse` and `levels` make one.

    Every search takes the keywords `time`, `memory`, `disk`, `threads`, `max_moves`, `max_states` and `progress`. It
    runs without the GIL. On Ctrl-C it raises KeyboardInterrupt, whose `partial` is what it had found, if anything.
    """

    def __init__(self, native: _native.Puzzle, level: int | None = None, level_title: str | None = None) -> None:
        self._native = native
        self.title = native.title()
        self.unit = native.unit()
        """What the length of a route counts."""
        self.start = native.start()
        self.level = level
        """Its number in its collection, from 1."""
        self.level_title = level_title

    def moves(self, state: _native.State | None = None) -> list[_native.Move]:
        """The moves that are available in a state, by default the start."""
        if state is not None and not self._native.has(state):
            raise ValueError("this state is of another puzzle")
        return (state or self.start).moves()

    def after(self, moves: Moves) -> "Puzzle":
        """The puzzle that starts where some moves lead. They are written as for `verify`."""
        return Puzzle(self._native.after(_route_text(moves)), self.level, self.level_title)

    def solve(
        self, *, any: bool = False, count: bool = False, first: int | None = None, **limits: "Unpack[Limits]"
    ) -> Answer:
        """Finds a shortest solution. `any` stops at the first route, `count` counts ties, and `first` lists some."""
        if any + count + (first is not None) > 1:
            raise ValueError("give only one of `any`, `count` and `first`")
        if first is not None and first < 1:
            raise ValueError("`first` must be 1 or more")
        (given, ids, solutions), interruption = self._native.solve(any, count, first, Settings(limits))
        routes = {"found": given["found"] and Route(**given["found"]), "solutions": [Route(**it) for it in solutions]}
        return finished(from_fields(Answer, given | routes)._with_route(self._native, ids), interruption)

    def explore(self, *, symmetry: bool = False, **limits: "Unpack[Limits]") -> Census:
        """Counts the reachable states by their distance. With `symmetry`, symmetric states count as one."""
        given, interruption = self._native.explore(symmetry, Settings(limits))
        return finished(from_fields(Census, given), interruption)

    def verify(self, moves: Moves, **limits: "Unpack[Limits]") -> Replay:
        """Replays a route: a text in the puzzle's notation, a `Route`, or some labels or moves."""
        given, interruption = self._native.verify(_route_text(moves), Settings(limits))
        return finished(from_fields(Replay, given), interruption)

    def analyze(self, **limits: "Unpack[Limits]") -> Analysis:
        """Measures ties, traps, dead ends and difficulty."""
        given, interruption = self._native.analyze(Settings(limits))
        return finished(from_fields(Analysis, given), interruption)

    def graph(self, **limits: "Unpack[Limits]") -> StateGraph:
        """Every state and move, as far as the limits allow."""
        native, interruption = self._native.graph(Settings(limits))
        return finished(StateGraph(native), interruption)

    def generate(
        self,
        vary: Texts,
        *,
        where: Texts = (),
        maximize: str | None = None,
        minimize: str | None = None,
        keep: int = 1,
        pin: Texts = (),
        count: Texts = (),
        varied: bool = False,
        difficulty: tuple[int, int] | range | None = None,
        tidy: bool = False,
        symmetric: Texts = (),
        seed: int | None = None,
        tries: int | None = None,
        **limits: "Unpack[Limits]",
    ) -> Generated:
        """Searches the values of params for puzzles. The keywords are the options of `unmaze generate`."""
        if maximize and minimize:
            raise ValueError("give only one of `maximize` and `minimize`")
        seed = random.getrandbits(32) if seed is None else whole_number("seed", seed)
        design = {
            "vary": _listed(vary),
            "conditions": _listed(where),
            "pins": _listed(pin),
            "counts": _listed(count),
            "symmetric": _listed(symmetric),
            "maximize": maximize,
            "minimize": minimize,
            "keep": whole_number("keep", keep),
            "varied": varied,
            "difficulty": difficulty
            and (whole_number("difficulty", min(difficulty)), whole_number("difficulty", max(difficulty))),
            "tidy": tidy,
            "seed": seed,
            "tries": None if tries is None else whole_number("tries", tries),
        }
        (notes, given), interruption = self._native.generate(design, Settings(limits))
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return finished(
            from_fields(Generated, given | {"seed": seed, "finds": [_find(it) for it in given["finds"]]}), interruption
        )

    def _repr_svg_(self) -> str:
        return self.start.svg()

    def __repr__(self) -> str:
        return f"<Puzzle {self.title!r}{'' if self.level is None else f', level {self.level}'}>"
