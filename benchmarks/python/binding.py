"""Times searches from the installed Python package beside the release binary. See ../README.md."""

import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import unmaze

UNMAZE = os.environ.get("UNMAZE", Path(__file__).parents[2] / "target/release/unmaze")
ROUNDS = 7
TILES = "0 1 2 3 / 4 5 6 7 / 8 9 10 11"
WORKLOADS: list[tuple[list[str], Callable[[], object]]] = [
    (["explore", "doomsday", "--max-moves", "44"], lambda: unmaze.load("doomsday").explore(max_moves=44)),
    (["explore", "tiles", TILES], lambda: unmaze.load("tiles", level=TILES).explore()),
    (["explore", "peg-solitaire"], lambda: unmaze.load("peg-solitaire").explore()),
    (["solve", "hanoi", "--set", "discs=13", "--count"], lambda: unmaze.load("hanoi", discs=13).solve(count=True)),
]


def seconds(job: Callable[..., object], *arguments: object, **keywords: object) -> float:
    began = time.perf_counter()
    job(*arguments, **keywords)
    return time.perf_counter() - began


for arguments, job in WORKLOADS:
    command = [UNMAZE, *arguments, "--json"]
    rounds = [(seconds(subprocess.run, command, capture_output=True), seconds(job)) for _ in range(ROUNDS)]
    native, python = map(min, zip(*rounds, strict=True))
    print(f"| `{' '.join(arguments)}` | {native:.2f} s | {python:.2f} s | {python / native:.2f} |")
