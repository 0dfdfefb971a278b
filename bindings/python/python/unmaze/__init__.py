"""Write a puzzle's rules in a page of text; solve, map, draw and design it at native speed.

>>> import unmaze
>>> unmaze.load("doomsday").solve().length
28
"""

from . import _native
from ._answers import Analysis, Answer, Census, Find, Generated, Replay, Route
from ._errors import Error, Mistake, Place
from ._graph import StateGraph
from ._limits import Progress
from ._loading import Levels, levels, load, parse
from ._native import Move, State, bundled_names
from ._puzzle import Puzzle

__version__ = _native.version
__all__ = [
    "Analysis",
    "Answer",
    "Census",
    "Error",
    "Find",
    "Generated",
    "Levels",
    "Mistake",
    "Move",
    "Place",
    "Progress",
    "Puzzle",
    "Replay",
    "Route",
    "State",
    "StateGraph",
    "bundled_names",
    "levels",
    "load",
    "parse",
]
