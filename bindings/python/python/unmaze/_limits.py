"""The limits that every search takes, and its progress."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypedDict, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    """How far a search is. Once `solve` has a route, no solution is shorter than `depth`."""

    elapsed: float
    depth: int
    states: int
    done: int
    """The candidates that `generate` has tried."""
    total: int | None
    best_length: int | None
    best_score: int | None


class Limits(TypedDict, total=False):
    """The keywords of every search. `time` is in seconds, and `memory` and `disk` are in bytes."""

    time: float | None
    memory: int | None
    disk: int | None
    threads: int | None
    max_moves: int | None
    max_states: int | None
    progress: Callable[[Progress], object] | None


class Settings:
    """The limits as the native module reads them."""

    def __init__(self, limits: Limits) -> None:
        known = Limits.__annotations__
        if unknown := limits.keys() - known:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}; the limits are {', '.join(known)}")
        for name in known.keys() - {"progress"}:
            value = limits.get(name)
            if not isinstance(value, (int, float) if name == "time" else int) and value is not None:
                raise TypeError(f"`{name}` must be a {'number' if name == 'time' else 'whole number'}, not {value!r}")
            if value is not None and value < 0:
                raise ValueError(f"`{name}` cannot be negative")
            setattr(self, name, value)
        report = limits.get("progress")
        self.progress = report and (lambda *figures: report(Progress(*figures)))


def finished(result: T, interruption: BaseException | None) -> T:
    """Gives a result, or else raises what cut its search short, with the result as `partial`."""
    if interruption is None:
        return result
    vars(interruption)["partial"] = result
    raise interruption
