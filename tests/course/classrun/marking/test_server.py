import json
import random
import signal
import subprocess
import time
from contextlib import suppress
from http.client import HTTPException
from threading import Timer

import pytest
from support import run_grade

from ridgemark.course.marking.desk import handle


def test_only_our_page_with_the_token_is_served(marking, serve):
    server = serve(marking.course.out)
    assert server.root.startswith("http://127.0.0.1:")
    asked = json.dumps({"marker": "one", "step": "open"}).encode()
    for path, body in [
        ("/", None),
        ("/step", asked),
        ("/marks.csv", None),
        ("/similar.html", None),
    ]:
        assert server.request(path, body, Origin=server.root)[0] == 200
        assert server.request(path, body, token="")[0] == 403
        assert server.request(path, body, token="%C3%A9")[0] == 403
        assert server.request(path, body, Origin="http://example.org")[0] == 403
        assert server.request(path, body, Origin="null")[0] == 403
        assert server.request(path, body, Host="example.org")[0] == 403
    for body in (b"", b"[" * 9999, b'{"marker": ""}', b'{"marker": "a", "step": "x"}', b"\xff"):
        assert server.request("/step", body)[0] == 400

    here = {"item": "why", "handle": handle("a")}
    shown = server.step(**here)
    assert "Student A" not in json.dumps(shown)
    assert server.step(**here, looks={"names": True})["answer"]["name"] == "Student A (a)"
    here["stamp"] = shown["answer"]["stamp"]
    for wrong in ({"score": 5}, {"score": float("nan")}, {"chosen": ["x"]}, {"remarks": [[""]]}):
        assert server.step(**here, decision=wrong)["isRefused"]
    assert not server.step(**here, decision={"score": 3})["isRefused"]
    assert "hold every mark" in server.stop(signal.SIGTERM)
    assert marking.course.column()["a"] == "8"


def test_a_folder_without_a_class_run_is_refused(tmp_path):
    ran = run_grade("mark", tmp_path)
    assert ran.returncode == 2 and "grade class" in ran.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_no_saved_mark_is_lost_when_the_server_or_a_run_is_killed(marking, serve):
    course, draw = marking.course, random.Random(1)
    here, saved, sent, count = {"item": "why", "handle": handle("a")}, None, None, 0
    for turn in range(12):
        server = serve(course.out)
        answer = server.step(**here)["answer"]
        assert answer["score"] in (saved, sent)
        saved = sent = answer["score"]
        Timer(draw.uniform(0.05, 0.6), server.process.kill).start()
        with suppress(OSError, HTTPException):
            while True:
                count += 1
                sent = count / 10_000
                answer = server.step(**here, stamp=answer["stamp"], decision={"score": sent})[
                    "answer"
                ]
                saved = sent
        server.stop(signal.SIGKILL)

        course.hand_in({f"{id}/submit.py": f"# {turn}\n" + marking.script(sign="") for id in "cde"})
        started = time.monotonic()
        if turn == 0:
            subprocess.run(course.command(), check=True, capture_output=True)
            whole = time.monotonic() - started
        else:
            with subprocess.Popen(course.command(), stdout=subprocess.DEVNULL) as run:
                time.sleep(draw.uniform(0.3, 1) * whole)
                run.kill()
    course.run()
    assert saved is not None
    assert round(float(course.column()["a"]) - 5, 6) in (saved, sent)
    assert list(course.column().values())[1:] == ["", "0", "0", "0"]
    marking.desk.catch_up()
    assert "# 11" in marking.desk.file.shown("e", "").parts[0].content
