"""`grade FILE`, as a student calls it."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import GRADE, ROOT, run_grade

from ridgemark import reference
from ridgemark.course import grade

RIGHT, WRONG = ROOT / "examples" / "right.py", ROOT / "examples" / "submit.py"
SIGMOID = "import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"


def report(*args, **options):
    return json.loads(run_grade(*args, "--json", "-", **options).stdout)


def test_the_right_example_gets_full_marks():
    done = run_grade(RIGHT)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.endswith("Score: 75/75\n")


def test_the_wrong_example_has_its_mistakes_named():
    found = report(WRONG)
    assert (found["format"], found["score"], found["max_score"]) == (1, 7, 20)
    assert {e["id"]: [m["id"] for m in e["mistakes"]] for e in found["exercises"]} == {
        "ridge_cost": ["bias-penalized"],
        "ridge_gd": [],
        "soft_threshold": ["hard-threshold"],
        "kfold_indices": ["leftover-rows-dropped"],
    }
    assert "process" in found["isolation"]


def test_the_example_can_be_pasted_and_shows_the_fault():
    theirs = {}
    exec(WRONG.read_text(), theirs)
    call = report(WRONG, "--only", "soft_threshold")["exercises"][0]["example"]["call"]
    assert not np.allclose(eval(call, theirs), eval(call, {**theirs, **_oracle("soft_threshold")}))


def _oracle(name):
    return {name: getattr(reference, name)}


def test_the_report_is_the_same_from_any_path_and_from_python(tmp_path):
    (folder := tmp_path / "été 2 'x'").mkdir()
    shutil.copy(WRONG, folder)
    here = report("submit.py", "--seed", 7, cwd=folder)
    assert here == report(WRONG, "--seed", 7) == grade(WRONG, seed=7).to_json()


def test_calls_from_python_share_nothing_but_their_speed(tmp_path):
    (tmp_path / "submit.py").write_text(f"{SIGMOID}np.exp = np.tanh")
    paths = [tmp_path / "submit.py", RIGHT] * 4
    with ThreadPoolExecutor(3) as threads:
        scores = threads.map(lambda path: grade(path, only=["sigmoid"]).score, paths)
    assert list(scores) == [0, 5] * 4


def test_deep_leaves_the_score_alone(tmp_path):
    assert report(WRONG, "--deep")["score"] == report(WRONG)["score"]


def test_only_takes_a_list_and_an_absent_function_is_missing():
    found = report(WRONG, "--only", "ridge_gd, sigmoid")["exercises"]
    assert {e["id"]: e["status"] for e in found} == {"ridge_gd": "passed", "sigmoid": "missing"}


@pytest.mark.parametrize(
    ("content", "args", "said"),
    [
        (None, [], "There is no file"),
        (b"", [], "is empty"),
        (b"\x89PNG\0\0\xff", [], "binary"),
        (b"x = 1", [], "defines none of the exercises"),
        (b"def sigmod(z): return z", [], "Did you mean sigmoid?"),
        (SIGMOID.encode(), ["--only", "sigmiod"], "Did you mean sigmoid?"),
        (SIGMOID.encode(), ["--assignment", "epfll"], "Did you mean epfl?"),
        (SIGMOID.encode(), ["--student", "1"], "needs --assignment"),
    ],
)
def test_an_unusable_file_or_call_gets_one_line(tmp_path, content, args, said):
    if content is not None:
        (tmp_path / "submit.py").write_bytes(content)
    done = run_grade("submit.py", *args, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.parametrize(("typed", "meant"), [("lsit", "list"), ("sumbit.py", "submit.py")])
def test_a_misspelt_command_or_file_gets_a_hint(typed, meant):
    assert f"Did you mean {meant}?" in run_grade(typed, cwd=WRONG.parent).stderr


def test_a_traceback_shows_only_the_students_frames(tmp_path):
    (tmp_path / "submit.py").write_text("def f(z): return z.nope\ndef sigmoid(z): return f(z)")
    (result,) = report("submit.py", cwd=tmp_path)["exercises"]
    assert result["status"] == "error"
    assert [(f["file"], f["line"]) for f in result["traceback"]] == [
        ("submit.py", n) for n in (2, 1)
    ]


@pytest.mark.parametrize("option", ["--json", "--junit"])
def test_a_report_is_never_written_over_work(tmp_path, option):
    (path := tmp_path / "submit.py").write_text(SIGMOID)
    assert run_grade(path, option, path).returncode == 2
    assert path.read_text() == SIGMOID


def test_a_full_disk_is_named_and_is_not_the_students_fault():
    if not os.path.exists("/dev/full"):
        pytest.skip("this host has no /dev/full")
    done = run_grade(WRONG, "--json", "/dev/full")
    assert (done.returncode, done.stderr) == (3, "grade: No space left on device: /dev/full\n")


def test_a_students_own_modules_do_not_shadow_the_graders(tmp_path):
    for name in ("random", "json", "click", "socket"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(9)")
    (tmp_path / "submit.py").write_text(SIGMOID)
    for without in ("", "fork"):
        done = run_grade("submit.py", cwd=tmp_path, env={"RIDGEMARK_WITHOUT": without})
        assert done.returncode == 0


def test_ctrl_c_ends_it_quietly(tmp_path):
    (tmp_path / "submit.py").write_text("def sigmoid(z):\n    while True: pass")
    process = subprocess.Popen([GRADE, "submit.py"], cwd=tmp_path, stderr=subprocess.PIPE)
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(2)
    process.send_signal(signal.SIGINT)
    assert process.communicate()[1].strip() == b"grade: Interrupted."
    assert process.returncode == 130


def imported(*args):
    command = [sys.executable, "-X", "importtime", GRADE, *args]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_help_does_not_import_numpy():
    assert "numpy" not in imported("--help")


def test_a_right_file_loads_no_slow_library():
    loaded = imported(RIGHT)
    assert "numpy" in loaded
    assert not loaded & {"hypothesis", "jinja2", "nbformat", "yaml", "scipy", "filelock"}
