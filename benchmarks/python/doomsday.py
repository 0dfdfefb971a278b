"""The Doomsday maze by a plain breadth-first search, as someone would write it for this one puzzle."""

import json
from collections import deque

# The corridors of each room, and the rooms that they lead to.
CORRIDORS = {
    "left": [("+7", "middle"), ("/2", "middle")],
    "middle": [("+7", "left"), ("/2", "left"), ("*3", "right"), ("-5", "right")],
    "right": [("*3", "middle"), ("-5", "middle")],
}


def walk(number, corridor):
    if corridor == "+7":
        return number + 7
    if corridor == "*3":
        return number * 3
    if corridor == "-5":
        return number - 5
    return number // 2 if number % 2 == 0 else None


def solve(start, target):
    first = ("left", start, None)
    came_from = {first: None}
    queue = deque([first])
    while True:
        state = queue.popleft()
        room, number, last = state
        for corridor, next_room in CORRIDORS[room]:
            if corridor == last:
                continue
            next_number = walk(number, corridor)
            following = (next_room, next_number, corridor)
            if next_number is None or following in came_from:
                continue
            came_from[following] = state
            if next_room == "right" and next_number == target:
                return route_to(following, came_from)
            queue.append(following)


def route_to(state, came_from):
    moves = []
    while came_from[state] is not None:
        moves.append(state[2])
        state = came_from[state]
    return moves[::-1]


route = solve(2011, 2012)
print(json.dumps({"length": len(route), "moves": route}))
