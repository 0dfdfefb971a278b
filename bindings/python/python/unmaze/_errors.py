"""Errors, with their diagnostics as data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Place:
    """Where a mistake is. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    length: int


@dataclass(frozen=True)
class Mistake:
    """One thing that is wrong, with its circumstances and what may mend it."""

    message: str
    place: Place | None
    notes: list[str]
    hints: list[str]


class Error(Exception):
    """What unmaze raises. Its text is the report that the command prints.

    `kind` is "unknown_puzzle", "model", "run", "input", "io" or "limit".
    """

    __module__ = "unmaze"

    def __init__(self, report: str, kind: str = "input", mistakes: Sequence[Mistake] = ()) -> None:
        super().__init__(report)
        self.kind = kind
        self.mistakes = list(mistakes) or [Mistake(report, None, [], [])]


def _mistake(given: dict[str, Any]) -> Mistake:
    return Mistake(given["message"], given["place"] and Place(**given["place"]), given["notes"], given["hints"])


def from_native(report: str, kind: str, mistakes: list[dict[str, Any]]) -> Error:
    return Error(report, kind, [_mistake(it) for it in mistakes])
