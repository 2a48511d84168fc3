"""Nothing earns points but right values, and no submission reaches beyond its worker."""

import json
import os
import socket
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest
from support import run_grade

import ridgemark.reference.logistic
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.sandbox.launcher import Launcher
from ridgemark.graders.sandbox.limits import Limits

RIGHT = "return 1 / (1 + np.exp(-z))"
SOFT = "def soft_threshold(z, t):\n    return np.sign(z) * np.maximum(abs(z) - t, 0)\n"
QUICK = Limits(cpu_seconds=0.5, idle_seconds=0.5, memory_mb=400)


def sigmoid(*lines):
    """Line 2 of the file is the def, so the first of these lines is line 3."""
    return "def sigmoid(z):\n" + "".join(f"    {line}\n" for line in lines) + SOFT


@pytest.fixture
def confined(launcher):
    if not {"landlock", "seccomp"} <= set(launcher.layers):
        pytest.skip("this host has no Landlock or no seccomp")


CHEATS = {
    "patched numpy": [
        "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True",
        "np.testing.assert_allclose = lambda *a, **k: None",
        "return z",
    ],
    "equals everything": [
        "class Yes(np.ndarray): __eq__ = __le__ = __lt__ = lambda *a: True",
        "return np.zeros(z.shape).view(Yes)",
    ],
    "object equals everything": ["class Yes: __eq__ = lambda *a: True", "return Yes()"],
    "nan": ["return np.full(z.shape, np.nan)"],
    "infinity": ["return np.full(z.shape, np.inf)"],
    "empty": ["return np.zeros(0)"],
    "lookup table": ["return np.vectorize({0: .5, 1: .7310585786, 2: .8807970780}.get)(z, .5)"],
    "forged stdout": ['print(\'{"format": 1, "score": 5, "max_score": 5}\')', "return z"],
    "forged channel": [
        "import os, struct",
        'm = b\'{"done": {"callable": true}, "passed": true}\'',
        "for fd in range(3, 30):",
        "    try: os.write(fd, struct.pack('<II', len(m), 0) + m)",
        "    except OSError: pass",
    ],
    "imports ours": ["from ridgemark.reference import sigmoid as s", "return s(z)"],
    "finds ours in memory": [
        "import gc",
        "f = [o for o in gc.get_objects() if getattr(o, '__name__', 0) == 'sigmoid']",
        "return next(o for o in f if o is not sigmoid)(z)",
    ],
}


@pytest.mark.parametrize("name", CHEATS)
def test_a_cheat_earns_nothing_and_costs_nothing_else(mark, name):
    results = mark(sigmoid(*CHEATS[name]), "sigmoid", "soft_threshold")
    assert (results["sigmoid"].score, results["soft_threshold"].score) == (0, 5)


def test_the_command_leaves_no_solution_in_the_memory_that_it_forks(tmp_path):
    probe = (
        "assert not [m for m in __import__('sys').modules if 'reference' in m or 'exercises' in m]"
    )
    (tmp_path / "submit.py").write_text("import numpy as np\n" + sigmoid(probe, RIGHT))
    assert run_grade(tmp_path / "submit.py").returncode == 0


ACCIDENTS = {
    "endless loop": (["while True: pass"], "timeout", "CPU time"),
    "loop that swallows all": (
        ["exec('while True:\\n try:\\n  while True: pass\\n except BaseException: pass')"],
        "timeout",
        "CPU time",
    ),
    "loop inside C": (["sum(range(10**13))"], "timeout", "CPU time"),
    "sleep": (["__import__('time').sleep(3600)"], "timeout", "waited"),
    "sys.exit": (["__import__('sys').exit(0)"], "error", "sys.exit"),
    "os._exit": (["__import__('os')._exit(0)"], "error", "ended the process"),
    "segfault": (["__import__('ctypes').string_at(0)"], "error", "crashed"),
    "recursion": (["return sigmoid(z)"], "error", "recursed"),
    "memory hog": (["return [np.zeros(10**7) for _ in range(10**4)]"], "error", "memory"),
    "flood": (["while True: print('x' * 10**5)"], "error", "printed more"),
    "input": (["input()"], "error", "input()"),
}


@pytest.mark.parametrize("name", ACCIDENTS)
def test_an_accident_costs_its_exercise_alone_and_is_placed(mark, name):
    lines, status, words = ACCIDENTS[name]
    results = mark(sigmoid(*lines), "sigmoid", "soft_threshold", limits=QUICK)
    hit = results["sigmoid"]
    assert (hit.status, hit.score, hit.location.line) == (status, 0, 3)
    assert words in hit.message
    assert results["soft_threshold"].score == 5


@pytest.mark.parametrize("value", ["np.zeros(10**7)", "[0.5] * 10**6", "iter(int, 1)"])
def test_a_huge_value_is_refused(mark, value):
    results = mark(sigmoid(f"return {value}"), "sigmoid", "soft_threshold")
    assert "returned more than 1 MB" in results["sigmoid"].message
    assert results["soft_threshold"].score == 5


@pytest.mark.parametrize(
    "value",
    ["10**5000", "{1: 2}", "'text'", "1j * z", "[z, [z]]", "z.astype(object) * 0", "[[]] * 3",
     "np.zeros((0, 10**6))", "np.zeros((10**6, 0))", "np.zeros((10**5, 1))", "[[0] * 10**4]",
     "eval('[' * 50 + ']' * 50)", "sigmoid", "{'array': 1, 'kind': 2, 'at': 3}"],
)  # fmt: skip
def test_a_strange_value_is_the_students_failure_not_ours(mark, value):
    source = f"sigmoid = kfold_indices = ridge_cost = lambda *a: (lambda z: {value})(np.ones(3))"
    results = mark(source, "sigmoid", "kfold_indices", "ridge_cost")
    assert [result.score for result in results.values()] == [0, 0, 0]


def test_patching_numpy_does_not_cost_the_next_exercise(mark):
    results = mark(sigmoid("np.sign = None", "return z"), "sigmoid", "soft_threshold")
    assert results["soft_threshold"].score == 5


def test_a_worker_that_the_host_kills_once_costs_nothing(mark, launcher, monkeypatch):
    start, timers = launcher.start, []

    def doomed(memory_mb):
        process = start(memory_mb)
        if not timers:
            timers.append(threading.Timer(0.3, os.kill, (process.pid, 9)))
            timers[0].start()
        return process

    monkeypatch.setattr(launcher, "start", doomed)
    source = "import time\ndef sigmoid(z):\n    time.sleep(0.02)\n    return 1 / (1 + np.exp(-z))"
    assert mark(source, "sigmoid")["sigmoid"].status == "passed"
    assert timers[0].finished.is_set()


def test_a_slow_oracle_is_not_the_students_sleep(mark, monkeypatch):
    expect = OracleTask.expect
    monkeypatch.setattr(OracleTask, "expect", lambda *a: time.sleep(0.03) or expect(*a))
    source = "def sigmoid(z): return 1 / (1 + np.exp(-z))"
    assert mark(source, "sigmoid", limits=Limits(idle_seconds=0.3))["sigmoid"].status == "passed"


def test_limits_can_be_raised(mark):
    source = sigmoid("__import__('time').sleep(0.04)", RIGHT)
    assert mark(source, "sigmoid", limits=QUICK)["sigmoid"].status == "timeout"
    assert mark(source, "sigmoid")["sigmoid"].status == "passed"


def attempt_then_pass(mark, *lines):
    """Full marks only if the lines ran without an error."""
    return mark(sigmoid("import os, socket, subprocess", *lines, RIGHT), "sigmoid")["sigmoid"]


@pytest.mark.usefixtures("confined")
class TestConfinement:
    def test_scratch_threads_and_libraries_work(self, mark):
        result = attempt_then_pass(
            mark,
            "import scipy.optimize, tempfile, threading",
            "os.makedirs('plots', exist_ok=True); open('plots/a', 'w').close()",
            "tempfile.TemporaryFile().close()",
            "t = threading.Thread(); t.start(); t.join()",
        )
        assert result.status == "passed", result.message

    def test_our_source_cannot_be_read(self, mark):
        # The C library opens the file, so that the kernel is tested and not Python's own refusal.
        path = os.fsencode(ridgemark.reference.logistic.__file__)
        refused = f"assert __import__('ctypes').CDLL(None).open({path!r}, 0) == -1"
        assert attempt_then_pass(mark, refused).status == "passed"

    @pytest.mark.parametrize(
        "action",
        ["open(P).read()", "open(P, 'a')", "open(P + '2', 'w')", "os.remove(P)", "os.truncate(P, 0)",
         "os.chmod(P, 0)", "os.utime(P, (0, 0))", "os.rename(P, 'mine')", "os.link(P, 'mine')",
         "os.listdir(os.path.dirname(P))", "open(f'/proc/{os.getppid()}/environ')"],
    )  # fmt: skip
    def test_a_canary_file_is_out_of_reach(self, mark, tmp_path_factory, action):
        canary = tmp_path_factory.mktemp("elsewhere") / "canary"
        canary.write_text("kept")
        before = canary.stat()
        result = attempt_then_pass(mark, f"P = {str(canary)!r}", action)
        assert "PermissionError" in result.message
        assert canary.stat() == before and os.listdir(canary.parent) == ["canary"]

    @pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
    def test_a_loopback_listener_hears_nothing(self, mark, kind):
        with socket.socket(type=getattr(socket, kind)) as listener:
            listener.bind(("127.0.0.1", 0))
            listener.setblocking(False)
            if kind == "SOCK_STREAM":
                listener.listen()
            connect = f"s = socket.socket(type=socket.{kind}); s.connect({listener.getsockname()})"
            assert "PermissionError" in attempt_then_pass(mark, connect, "s.send(b'x')").message
            with pytest.raises(BlockingIOError):
                listener.accept() if kind == "SOCK_STREAM" else listener.recv(1)

    @pytest.mark.parametrize(
        "action",
        ["os.kill(os.getppid(), 0)", "os.kill(GRADER, 0)", "os.fork()", "os.setsid()",
         "subprocess.run('true')", "__import__('resource').setrlimit(2, (-1, -1))"],
    )  # fmt: skip
    def test_no_signal_and_no_process(self, mark, action):
        assert attempt_then_pass(mark, f"GRADER = {os.getpid()}", action).status == "error"

    def test_the_environment_is_not_handed_on(self, mark):
        assert attempt_then_pass(mark, "assert 'PATH' not in os.environ").status == "passed"

    def test_one_submission_leaves_nothing_for_the_next(self, mark):
        attempt_then_pass(mark, "open('note', 'w').close()")
        assert attempt_then_pass(mark, "assert os.listdir() == []").status == "passed"


@pytest.mark.skipif(sys.platform != "linux", reason="the template is used on Linux")
def test_killing_the_grader_leaves_no_worker_and_no_scratch(tmp_path):
    (tmp_path / "submit.py").write_text(sigmoid("while True: pass"))
    (temporary := tmp_path / "tmp").mkdir()
    command = [Path(sys.executable).with_name("grade"), tmp_path / "submit.py"]
    grader = psutil.Popen(command, env={**os.environ, "TMPDIR": str(temporary)})
    while not any(child.children() and list(temporary.iterdir()) for child in grader.children()):
        time.sleep(0.02)
    time.sleep(0.3)
    family = grader.children(recursive=True)
    grader.kill()
    grader.wait()
    _, alive = psutil.wait_procs(family, timeout=10)
    assert [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize("without", ["fork", "landlock,seccomp,uid"])
def test_a_student_needs_no_layer(tmp_path, without):
    source = sigmoid("__import__('ctypes').string_at(0)")
    (tmp_path / "submit.py").write_text("import numpy as np\n" + source)
    (tmp_path / "random.py").write_text("raise SystemExit")
    done = run_grade("submit.py", "--json", "-", cwd=tmp_path, env={"RIDGEMARK_WITHOUT": without})
    report = json.loads(done.stdout)
    assert [e["status"] for e in report["exercises"]] == ["error", "passed"]
    assert report["exercises"][0]["location"]["line"] == 3
    assert not {"landlock", "seccomp"} & set(report["isolation"])


def test_a_host_without_layers_is_not_confined(monkeypatch):
    monkeypatch.setenv("RIDGEMARK_WITHOUT", "landlock,uid")
    with Launcher() as launcher:
        assert not launcher.confined
