"""What the jobs give. The fields are those of the command's `--json`, with counts as `int`."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import TYPE_CHECKING, Any, TypeVar, overload

from . import _native

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

T = TypeVar("T", bound="DataclassInstance")


def from_fields(kind: type[T], given: dict[str, Any]) -> T:
    values = {it.name: given[it.name] for it in fields(kind)}
    if values.get("count") is not None:
        values["count"] = _whole_number(values["count"])
    return kind(**values)


def _whole_number(digits: str) -> int:
    # `int` refuses a text of more than some thousands of digits.
    return int(Decimal(digits))


@dataclass(frozen=True)
class Route:
    length: int
    moves: list[str]
    notation: str


@dataclass(frozen=True)
class Answer:
    """What `solve` proved. `length`, `moves` and `notation` are only ever those of a shortest solution."""

    status: str
    """One of "solved", "unsolvable", "limit", or with `any=True` "found"."""
    limit: str | None
    length: int | None
    unit: str
    moves: list[str] | None
    notation: str | None
    count: int | None
    found: Route | None
    """The best route, if none is proved shortest."""
    none_within: int | None
    """At a limit: no solution is this short or shorter."""
    reason: str | None
    tie_break_limit: str | None
    states: int
    solutions: list[Route]
    """With `first=K`: up to K solutions, shortest first."""

    def _with_route(self, puzzle: _native.Puzzle, ids: list[int] | None) -> "Answer":
        # It is no field, so that `asdict` and `pickle` see plain data.
        vars(self)["_source"] = (puzzle, ids)
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {it.name: getattr(self, it.name) for it in fields(self)}

    @property
    def route(self) -> Route | None:
        """The best route, whether or not it is proved shortest."""
        if self.length is None or self.moves is None or self.notation is None:
            return self.found
        return Route(self.length, self.moves, self.notation)

    def steps(self) -> list[_native.Move]:
        """The moves of `route`, each with the state after it."""
        if "_source" not in vars(self):
            raise ValueError("a copied or unpickled answer has no puzzle; `Puzzle.after` takes its moves")
        puzzle, ids = vars(self)["_source"]
        return list(puzzle.steps(ids or []))

    def svg(self) -> str | None:
        """A picture of each state of `route`, if there is one and this is no copy."""
        puzzle, ids = vars(self).get("_source", (None, None))
        if ids is None:
            return None
        lower_bound = 0 if self.none_within is None else self.none_within + 1
        return str(puzzle.storyboard(ids, lower_bound if self.found else None))

    _repr_svg_ = svg


@dataclass(frozen=True)
class Census:
    """What `explore` counted. `layers` is the states at each distance from 0, or else at each of `distances`."""

    status: str
    limit: str | None
    states: int
    radius: int
    unit: str
    layers: list[int]
    distances: list[int] | None
    farthest: list[str]


@dataclass(frozen=True)
class Replay:
    """What `verify` saw. An illegal move has its `step`, from 1, and the `condition` that refused it."""

    status: str
    step: int | None
    move: str | None
    condition: str | None
    length: int
    unit: str
    moves: list[str]
    state: str
    available: list[str]


@dataclass(frozen=True)
class Analysis:
    """What `analyze` measured. A figure that does not apply is None."""

    status: str
    limit: str | None
    states: int
    radius: int
    unit: str
    goals: int | None
    length: int | None
    count: int | None
    moves: list[str] | None
    traps: int | None
    first_loss: int | None
    first_loss_moves: list[str] | None
    choices: int | None
    dead_ends: int | None
    reversible: bool
    one_way: int
    returns: bool
    unused: int
    unused_moves: list[str]
    hardest: int | None
    hardest_state: str | None
    hardest_level: str | None
    walk: float | None
    pitfalls: int | None
    detours: int | None
    difficulty: int | None


@dataclass(frozen=True)
class Find:
    """A puzzle that `generate` found. `load` takes its `text` as a level."""

    params: dict[str, Any]
    length: int | None
    count: int
    score: int | None
    text: str
    figures: dict[str, int]
    """The other figures that an expression mentions."""


@dataclass(frozen=True)
class Generated(Sequence[Find]):
    """The finds of `generate`. `status` is "complete" if every candidate was tried."""

    status: str
    limit: str | None
    finds: list[Find]
    candidates: dict[str, int]
    seed: int

    def __len__(self) -> int:
        return len(self.finds)

    @overload
    def __getitem__(self, index: int) -> Find: ...
    @overload
    def __getitem__(self, index: slice) -> list[Find]: ...
    def __getitem__(self, index: int | slice) -> Find | list[Find]:
        return self.finds[index]
