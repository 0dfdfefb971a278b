"""The limits that every search takes, and its progress."""

import numbers
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypedDict, TypeVar

T = TypeVar("T")
# More seconds than this, such as infinity, are no limit.
_FOREVER = 1e15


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


def whole_number(name: str, value: object) -> int:
    """The value of a keyword, which may be one of NumPy's."""
    if not isinstance(value, numbers.Integral):
        raise TypeError(f"`{name}` must be a whole number, not {value!r}")
    if not 0 <= int(value) < 2**64:
        raise ValueError(f"`{name}` must be from 0 to 2**64 - 1")
    return int(value)


class Settings:
    """The limits as the native module reads them."""

    def __init__(self, limits: Limits) -> None:
        known = Limits.__annotations__
        if unknown := limits.keys() - known:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}; the limits are {', '.join(known)}")
        time = limits.get("time")
        if time is not None and not (isinstance(time, numbers.Real) and time >= 0):
            raise ValueError(f"`time` must be a number of seconds, 0 or more, not {time!r}")
        self.time = None if time is None or time > _FOREVER else float(time)
        for name in known.keys() - {"progress", "time"}:
            value = limits.get(name)
            setattr(self, name, None if value is None else whole_number(name, value))
        report = limits.get("progress")
        self.progress = report and (lambda *figures: report(Progress(*figures)))


def finished(result: T, interruption: BaseException | None) -> T:
    """Gives a result, or else raises what cut its search short, with the result as `partial`."""
    if interruption is None:
        return result
    vars(interruption)["partial"] = result
    raise interruption
