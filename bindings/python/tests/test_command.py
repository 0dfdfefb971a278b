import json
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

UNMAZE = Path(sys.executable).with_name("unmaze")


def run(*arguments, program=(UNMAZE,)):
    return subprocess.run([*program, *arguments], capture_output=True, text=True, env={})


def test_it_answers_with_the_exit_statuses_of_the_command():
    assert json.loads(run("solve", "doomsday", "--json").stdout)["length"] == 28
    assert [
        run("solve", *it).returncode for it in (["tiles", "2 1 3/4 5 0"], ["nothing"], ["doomsday", "--max-moves", "3"])
    ] == [1, 2, 3]
    assert "discs" in run("solve", "hanoi", "--help", program=(sys.executable, "-m", "unmaze")).stdout


def test_it_starts_its_own_processes(tmp_path):
    assert json.loads(run("explore", "cast-disk", "--processes", "2", "--json").stdout)["states"] == 49
    (tmp_path / "unmaze.py").write_text("raise SystemExit(9)")
    with subprocess.Popen([UNMAZE, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True, cwd=tmp_path) as server:
        try:
            address = server.stdout.readline().split()[-1]
            request = {"task": "solve", "draft": {"source": "var n: 0..1 = 0\nmove up { n = 1 }\ngoal n == 1"}}
            asked = urllib.request.Request(
                f"{address}api/ask", json.dumps(request).encode(), {"Origin": address.rstrip("/")}
            )
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(asked) as response:
                assert json.load(response)["answer"]["notation"] == "up"
        finally:
            server.kill()


def test_ctrl_c_keeps_what_was_found():
    command = [UNMAZE, "generate", "tilt", "--vary", "board", "--maximize", "length", "--time", "1h", "-v"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as search:
        assert any("best" in line for line in search.stderr)
        search.send_signal(signal.SIGINT)
        assert search.communicate()[0].startswith("; ") and search.returncode == 0
