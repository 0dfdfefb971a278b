"""The state graph, in forms that NumPy and networkx take."""

import operator
from array import array
from collections.abc import Iterator
from functools import cached_property

from . import _native


class StateGraph:
    """The reachable states, numbered from 0 in order of distance, and the moves between them.

    `numpy.asarray` takes each column without a copy. `depth`, `to_goal`, `is_goal` and `is_trap` have an entry for each
    state; `sources`, `targets` and `costs` have one for each move. `to_goal` is the distance within this graph, or -1.
    Unless `status` is "complete", a shorter way may lie outside it; `is_trap` is proved all the same.
    """

    def __init__(self, native: _native.Graph) -> None:
        self._native = native
        self.status, self.limit = native.status()
        self.depth, self.to_goal = (array("q", column) for column in native.state_columns())
        self.is_goal, self.is_trap = (memoryview(flags).cast("?") for flags in native.state_flags())
        self.sources, self.targets, self.costs = (array("q", column) for column in native.move_columns())

    def __len__(self) -> int:
        return len(self.depth)

    def __getitem__(self, number: int) -> _native.State:
        return self._native.state(range(len(self))[operator.index(number)])

    def __iter__(self) -> Iterator[_native.State]:
        return map(self._native.state, range(len(self)))

    def index(self, state: _native.State) -> int:
        """The number of a state."""
        number = self._native.find(state)
        if number is None:
            raise ValueError(f"{state} is not in this graph")
        return number

    @cached_property
    def labels(self) -> list[str]:
        """The label of each move."""
        return self._native.labels()

    def edges(self) -> list[tuple[int, int, dict[str, str | int]]]:
        """The moves, as `networkx.MultiDiGraph` takes them. Each has a `label`, and its cost as `weight`."""
        moves = zip(self.sources, self.targets, self.labels, self.costs, strict=True)
        return [(source, target, {"label": label, "weight": cost}) for source, target, label, cost in moves]

    def __repr__(self) -> str:
        return f"<StateGraph: {self.status}, {len(self):,} states, {len(self.sources):,} moves>"
