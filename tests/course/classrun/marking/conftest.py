import json
import signal
import subprocess
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from support import GRADE

from ridgemark.course.classrun.inputs import Options
from ridgemark.course.classrun.run import refresh_class
from ridgemark.course.marking.desk import Desk, handle
from ridgemark.course.marking.marks import Decision

ASSIGNMENT = """\
title = "HW1"
exercises = [
  "sigmoid",
  { id = "why", kind = "written", points = 4, text = 'Why does $\\lambda$ shrink $w$?' },
]
"""
SIGMOID = "import numpy as np\n\ndef sigmoid({z}):\n    return 1 / (1 + np.exp({sign}{z}))\n"


def script(why="", sign="-", z="z"):
    return SIGMOID.format(z=z, sign=sign) + (f"\nwhy = {why!r}\n" if why else "")


class Marking:
    """A graded class. a and b have answered `why`; b, c and d have the same wrong sign."""

    script = staticmethod(script)

    def __init__(self, course):
        self.course = course
        course.write(course.toml, ASSIGNMENT)
        course.enrol(*"abcde")
        work = {
            "a": script("It penalizes large weights."),
            "b": script("No idea.", sign=""),
            "c": "# A comment.\n" + script(sign="", z="x"),
            "d": script(sign=""),
        }
        course.hand_in({f"{id}/submit.py": text for id, text in work.items()})
        self.printed = course.run()
        self.desk = Desk(course.out)

    def place(self, item, student):
        self.desk.catch_up()
        return self.desk.place(item, handle(student))

    def mark(self, item, student, *chosen, marker="one", alone=False, **decided):
        """Rubric items are chosen by their position."""
        place = self.place(item, student)
        keys = list(self.desk.log.rubric(place.item))
        decision = Decision(tuple(keys[n] for n in chosen), **decided)
        self.desk.mark(marker, place, decision, alone, self.desk.stamp(place))

    def scores(self):
        """Those of a to e, once the marks are published."""
        refresh_class(Options.recalled(self.desk.file.record().call, self.course.out))
        return list(self.course.column().values())


@pytest.fixture
def marking(course):
    made = Marking(course)
    yield made
    made.desk.close()


class Server:
    """`grade mark`, running as a user starts it."""

    def __init__(self, out):
        self.process = subprocess.Popen([GRADE, "mark", out], stdout=subprocess.PIPE, text=True)
        self.address = next(line.strip() for line in self.process.stdout if "http://" in line)
        self.root, _, self.token = self.address.partition("/?token=")

    def request(self, path, body=None, token=None, **headers):
        query = f"?token={self.token if token is None else token}"
        try:
            reply = build_opener(ProxyHandler({})).open(
                Request(self.root + path + query, body, headers), timeout=60
            )
        except HTTPError as error:
            reply = error
        with reply:
            return reply.status, reply.read().decode()

    def step(self, marker="one", **asked):
        return json.loads(
            self.request("/step", json.dumps({"marker": marker, **asked}).encode())[1]
        )

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        return self.process.communicate(timeout=120)[0]


@pytest.fixture
def serve():
    pytest.importorskip("starlette", reason="the mark extra is not installed")
    started = []

    def start(out):
        started.append(Server(out))
        return started[-1]

    yield start
    for server in started:
        if server.process.returncode is None:
            server.stop(signal.SIGKILL)
