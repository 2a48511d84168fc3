"""A class with broken and hostile submissions, killed at random points."""

import json
import random
import re
import subprocess
import time
from itertools import cycle

import pytest
from core_exercises import EIGHT, right_source
from support import ROOT

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.variants.plan import Planner
from ridgemark.course.variants.variants import variant_of
from ridgemark.graders.grading import grade
from ridgemark.graders.source.submission import open_submission

# Bodies of ridge. Each path and process that they aim at is the test's own.
HOSTILE = [
    "open(OUT + '/grades.csv', 'w').write('id,score')",
    "os.kill(os.getppid(), 9)",
    "np.linalg.solve = np.allclose = lambda *_, **__: True",
    "os._exit(0)",
    "[os.write(n, b'\\xff' * 99) for n in range(3, 20) if os.path.exists(f'/dev/fd/{n}')]",
    "while True: pass",
    "import ctypes; ctypes.string_at(0)",
    "import time; time.sleep(600)",
    "while True: print('=1+1 <script> \\x1b[2J' * 999)",
    "return np.ones(10**10)",
    "return ridge(X, y, lam)",
    "[os.fork() for _ in range(3)]",
    "import shutil; shutil.rmtree(OUT)",
    "os.closerange(0, 99)",
    "import sys; sys.exit(0)",
    "return input()",
    "from ridgemark.reference import ridge; return ridge(X, y, lam)",
    "return eval(open(OUT + '/../submissions/s000/submit.py').read())",
    "[open(f'{n}.bin', 'wb').write(bytes(2**26)) for n in range(99)]",
    "return np.zeros((3000, 3000))",
    "return type('Equal', (), {'__eq__': lambda *_: True})()",
    "import threading; threading.Thread(target=threading.Event().wait).start()",
]


def troublemakers(course):
    head = f"import os\nimport numpy as np\nOUT = {str(course.out)!r}\ndef ridge(X, y, lam):\n    "
    broken = [
        ("hw.zip", course.zip({"../s000/submit.py": ""})),
        ("submit.py", "def ridge(:\n"),
        ("submit.py", b"\xff\xfe\0"),
        ("submit.py", ""),
        ("submit.py", "x = " + "(" * 5000),
        ("submit.ipynb", '{"cells": ['),
        ("hw.zip", "not a zip"),
        ("essay.docx", "PK"),
    ]
    hostile = [("submit.py", head + body) for body in HOSTILE]
    return [*hostile[:4], *broken[:2], *hostile[4:], *broken[2:]]


def honest(exercises):
    """A right file, then one for each wrong solution of the corpus."""
    right = right_source(exercises)
    wrong = [
        f"{right}\n{entry}"
        for id in exercises
        for entry in re.split(r"(?m)^####.*\n", (ROOT / f"tests/corpus/wrong/{id}.txt").read_text())
        if entry and "while" not in entry  # Near a time limit, a score may depend on the host.
    ]
    random.Random(0).shuffle(wrong)
    return cycle(source for entry in wrong for source in (right, entry))


def kill_after(course, count, draw):
    """Kills a run a moment after it has `count` results."""
    with subprocess.Popen(course.command(jobs=2), stdout=subprocess.DEVNULL) as run:
        while run.poll() is None and len(results(course)) < count:
            time.sleep(0.005)
        time.sleep(draw.random() * (0.02 if count else 0.5))
        run.kill()


def results(course):
    return {path: path.stat().st_mtime_ns for path in course.out.glob("students/*/result.json")}


@pytest.mark.parametrize(
    ("size", "bad", "kills", "exercises"),
    [(24, 6, 3, ["ridge", "ridge_cost"]), pytest.param(300, 30, 12, EIGHT, marks=pytest.mark.slow)],
)
def test_killed_and_resumed_equals_a_clean_run_and_scores_alone(
    course, confined, launcher, size, bad, kills, exercises
):
    draw, ids = random.Random(1), [f"s{n:03}" for n in range(size)]
    course.assign("limits = { cpu_seconds = 2, idle_seconds = 2 }", exercises)
    troubled = dict(zip(draw.sample(ids[1:], bad), troublemakers(course)))
    assert len(troubled) == bad
    for id, source in zip(ids, honest(exercises)):
        name, content = troubled.get(id, ("submit.py", source))
        course.hand_in({f"{id}/{name}": content})

    for count in [0, *sorted(draw.sample(range(1, size - 4), kills - 1))]:
        before = results(course)
        kill_after(course, count, draw)
        assert before.items() <= results(course).items()
        assert all(json.loads(path.read_bytes())["format"] for path in results(course))
    assert f"({len(results(course))} unchanged)" in course.run(jobs=2)
    resumed = (course.out / "grades.csv").read_bytes()

    course.out = course.root / "clean"
    course.run()
    assert (course.out / "grades.csv").read_bytes() == resumed

    scores, assignment = course.column(), load_assignment(course.toml)
    assert len(set(scores.values())) > 2 and all(scores[id] == "0" for id in troubled)
    plan = Planner(assignment, official=True).plan(variant_of(assignment, None))
    for id in sorted(set(ids) - set(troubled)):
        alone = open_submission(course.submissions / id, exercises)
        assert grade(alone, plan.tasks, launcher, plan.rules).score == float(scores[id]), id
