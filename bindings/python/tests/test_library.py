import copy
import dataclasses
import doctest
import pickle
import re
import signal
import threading
import time
from pathlib import Path
from xml.etree import ElementTree

import networkx
import numpy
import pytest
import unmaze

ENDLESS = "var n = 0\nvar m = 0\nmove a { n += 1 }\nmove b { m += n }\ngoal m * m == 2 * n * n + 3"
SCRAMBLE = "24 23 22 21 20 / 19 18 17 16 15 / 14 13 12 11 10 / 9 8 7 6 5 / 4 3 2 1 0"


@pytest.mark.parametrize("page", ["docs/python.md", "README.md", "README.zh.md"])
def test_the_examples_in_the_docs(page, tmp_path, monkeypatch):
    text = (Path(__file__).parents[3] / page).read_text(encoding="utf-8")
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(examples, {}, page, page, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert result.attempted > 0 and result.failed == 0


def test_doomsday():
    puzzle = unmaze.load("doomsday", start=777, target=1000)
    answer = puzzle.solve(time=10)
    assert (answer.status, answer.length, puzzle.start["number"]) == ("solved", 22, 777)
    assert [(move.label, move.to["number"]) for move in puzzle.moves(puzzle.start)] == [("+7", 784)]
    assert answer.steps()[-1].to.is_goal and not puzzle.start.is_goal
    assert puzzle.verify(answer.moves).status == puzzle.verify(answer.notation).status == "solved"
    assert puzzle.after(answer.moves[:20]).solve().moves == answer.moves[20:]


def test_a_search_written_in_python_meets_the_same_states():
    puzzle = unmaze.load("tiles", level="1 2 3/4 5 0")
    seen = layer = {puzzle.start}
    while layer := {move.to for state in layer for move in state.moves()} - seen:
        seen = seen | layer
    assert len(seen) == puzzle.explore().states == 360
    assert set(puzzle.graph()) == seen
    assert puzzle.start != unmaze.load("tiles", level="1 2 3/4 5 0").start


def test_params_take_python_values():
    source = """param n = 0\nparam flag = false\nparam row = [0]\nparam some: set of 0..9 = {}\nparam maybe: int? = 1
        param level = 0\nparam name = "a"
        var seen = [n, len(row), len(some), maybe or 7, level, len(name)]\nvar on = flag"""
    values = {"n": numpy.int64(-3), "flag": True, "row": numpy.arange(4), "some": {1, 2}, "maybe": None, "name": "a b"}
    assert dict(unmaze.parse(source, {"level": 5}, **values).start) == {"seen": [-3, 4, 2, 7, 5, 3], "on": True}
    assert unmaze.load("tiles", board=[[1, 2, 3], [4, 0, 5]]).solve().length == 1
    assert unmaze.load("sokoban", board=["#####", "#@$.#", "#####"]).solve().notation == "R"
    with pytest.raises(TypeError, match="cannot be 1.5"):
        unmaze.parse(source, n=1.5)


def test_counts_and_lists_of_solutions():
    puzzle = unmaze.parse("var n = 0\nmove go(way: 1..10) { require n < 30; n += 1 }\ngoal n == 30")
    assert puzzle.solve(count=True).count == puzzle.analyze().count == 10**30
    assert [route.moves[-1] for route in puzzle.solve(first=3).solutions] == ["go(1)", "go(2)", "go(3)"]


def test_a_route_that_is_not_proved_never_looks_proved():
    puzzle = unmaze.load("tiles", level=SCRAMBLE)
    answer = puzzle.solve(any=True)
    assert (answer.status, answer.length, answer.moves, answer.route) == ("found", None, None, answer.found)
    assert puzzle.verify(answer.found.moves).status == "solved"
    assert f"none has fewer than {answer.none_within + 1}" in answer.svg()


def test_a_collection_goes_on_after_a_bad_level(tmp_path):
    file = tmp_path / "três.xsb"
    text = "; Um\n#####\n#@$.#\n#####\n\n#####\n#@$$#\n#####\n\n; Três\n######\n#@ $.#\n######\n"
    file.write_text(text, encoding="utf-16", newline="\r\n")
    puzzles = unmaze.levels("sokoban", file, metric="pushes")
    assert next(puzzles).level_title == "Um"
    with pytest.raises(unmaze.Error, match="três.xsb"):
        next(puzzles)
    assert [(it.level, it.level_title, it.solve().length) for it in puzzles] == [(3, "Três", 1)]
    with pytest.raises(unmaze.Error, match="several levels"):
        unmaze.load("tilt", level="S.G\n\nG.S\n")


def test_errors_carry_their_diagnostic(tmp_path):
    (tmp_path / "bad.maze").write_text("var count = 0\ngoal cuont == 1")
    with pytest.raises(unmaze.Error) as caught:
        unmaze.load(tmp_path / "bad.maze")
    error = pickle.loads(pickle.dumps(caught.value))
    [mistake] = error.mistakes
    assert (error.kind, mistake.place.line, mistake.place.column) == ("model", 2, 6)
    assert "`count`" in mistake.hints[0] and "goal cuont == 1" in str(error)
    for kind, fail in {
        "unknown_puzzle": lambda: unmaze.load("domsday"),
        "run": lambda: unmaze.parse("var n: 0..3 = 0\nmove up { n += 1 }").explore(),
        "input": lambda: unmaze.load("doomsday").verify("nonsense"),
    }.items():
        with pytest.raises(unmaze.Error) as caught:
            fail()
        assert caught.value.kind == kind


@pytest.mark.parametrize(
    "keywords", [{"tiem": 1}, {"time": "1s"}, {"time": float("nan")}, {"memory": -1}, {"any": True, "count": True}]
)
def test_bad_keywords_are_named(keywords):
    with pytest.raises((TypeError, ValueError), match=next(iter(keywords))):
        unmaze.load("jugs").solve(**keywords)


def test_the_graph_suits_networkx_and_numpy():
    graph = unmaze.load("cast-disk").graph()
    [goal] = numpy.flatnonzero(numpy.asarray(graph.is_goal))
    network = networkx.MultiDiGraph(graph.edges())
    assert (len(graph), len(network), graph.status) == (49, 49, "complete")
    assert networkx.shortest_path_length(network, 0, goal, weight="weight") == graph.to_goal[0] == 15
    assert dict(graph[goal]) == {"a": 6, "b": 1} and graph.index(graph[-1]) == 48
    assert numpy.asarray(graph.depth)[numpy.asarray(graph.is_goal)].tolist() == [15] and not any(graph.is_trap)
    assert sorted(graph.labels[:2]) == ["D", "L"]


def test_generated_levels_load_as_they_are():
    made = unmaze.load("beeline").generate("comb", where="count == 1", difficulty=(15, 29), keep=3, tidy=True, seed=1)
    assert [(find.figures["difficulty"] - 15) // 5 for find in made] == [0, 1, 2]
    assert [unmaze.load("beeline", level=find.text).solve().length for find in made] == [it.length for it in made]


def test_puzzles_states_and_answers_draw_themselves():
    puzzle = unmaze.parse('puzzle "<b>"\nvar n: 0..1 = 0\nmove go "<i>" { n = 1 }\ngoal n == 1')
    for drawn in (puzzle, puzzle.start, puzzle.solve()):
        assert "<b>" in "".join(ElementTree.fromstring(drawn._repr_svg_()).itertext())
    assert unmaze.load("tiles", level="2 1 3/4 5 0").solve()._repr_svg_() is None


def test_a_search_reports_progress_and_stops_on_ctrl_c_from_another_thread():
    reports = []

    def interrupt():
        while not reports:
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        unmaze.parse(ENDLESS).explore(progress=reports.append)
    assert caught.value.partial.limit == "interrupted" and caught.value.partial.radius >= reports[0].depth > 0


def test_an_exception_in_the_callback_stops_the_search_and_keeps_its_route():
    def stop_at_a_route(progress):
        if progress.best_length:
            raise LookupError

    with pytest.raises(LookupError) as caught:
        unmaze.load("tiles", level=SCRAMBLE).solve(progress=stop_at_a_route)
    assert caught.value.partial.found.length > caught.value.partial.none_within


def test_other_threads_run_during_a_search():
    search = threading.Thread(target=unmaze.parse(ENDLESS).explore, kwargs={"time": 1, "threads": 1})
    search.start()
    ticks = 0
    while search.is_alive():
        time.sleep(0.001)
        ticks += 1
    assert ticks > 20


def test_answers_are_plain_data_and_their_parts_go_back_in(tmp_path):
    (tmp_path / "one.xsb").write_text("######\n#@ $.#\n######\n")
    puzzle = unmaze.load("sokoban", level=str(tmp_path / "one.xsb"))
    answer = puzzle.solve(time=float("inf"), max_states=numpy.int64(100))
    assert pickle.loads(pickle.dumps(answer)) == answer and dataclasses.asdict(answer)["moves"] == ["r", "R"]
    assert puzzle.verify(answer.route).status == puzzle.verify(answer.steps()).status == "solved"
    assert puzzle.after(puzzle.moves()[0]).solve().length == 1 and copy.deepcopy(puzzle.start) == puzzle.start
    with pytest.raises(ValueError, match="another puzzle"):
        unmaze.load("jugs").moves(puzzle.start)
    assert [it.solve().length for it in unmaze.levels("tilt", "S.G\n\nS.\n#G\n")] == [1, 2]


def test_a_limit_is_an_answer():
    answer = unmaze.parse(ENDLESS).solve(max_states=1000)
    assert (answer.status, answer.limit, answer.route) == ("limit", "states", None)
