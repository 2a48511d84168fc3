"""An instructor's own exercise, starting from the one in the manual's tutorial."""

import json
import re
import shutil
import zipfile

import pytest
from support import ROOT, run_grade

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.student.grade_file import grade_file
from ridgemark.course.tables.roster import anonymous
from ridgemark.course.variants.variants import deal, variety
from ridgemark.graders.errors import UsageError

PAGE = (ROOT / "docs" / "writing-exercises.md").read_text("utf-8")
KMEANS, MANHATTAN = re.findall(r"kmeans_step.py <<'EOF'\n(.*?)^EOF", PAGE, re.M | re.S)
RIGHT = """\
import numpy as np

def kmeans_step(X, centres):
    groups = [[] for _ in centres]
    for x in X:
        groups[np.argmin([((x - c) ** 2).sum() for c in centres])].append(x)
    means = np.array([np.mean(group, axis=0) for group in groups])
    return means
"""
BY_MANHATTAN = RIGHT.replace("((x - c) ** 2)", "abs(x - c)")


@pytest.fixture
def own(tmp_path, assign):
    def write(source=KMEANS, id="kmeans_step", **settings):
        (tmp_path / "exercises").mkdir(exist_ok=True)
        (tmp_path / "exercises" / f"{id}.py").write_text(source, encoding="utf-8")
        return assign([id], **settings)

    return write


@pytest.fixture
def graded(tmp_path, tmp_path_factory, launcher):
    def run(source):
        path = tmp_path_factory.mktemp("student") / "submit.py"
        path.write_text(source)
        run.report = grade_file(path, launcher, assignment=str(tmp_path))
        return run.report.exercises[0]

    return run


def test_the_tutorials_exercise_is_under_25_lines_and_passes_other_right_code(own, graded):
    own()
    assert len(KMEANS.splitlines()) < 25
    assert graded(RIGHT).score == 5


@pytest.mark.parametrize(
    ("returned", "mistake"),
    [("means.T", "transposed"), ("3 * means", "factor"), ("None", "no-return")],
)
def test_mistakes_are_inferred(own, graded, returned, mistake):
    own()
    result = graded(RIGHT.replace("return means", f"return {returned}"))
    assert (result.score, [found.id for found in result.mistakes]) == (0, [mistake])


def test_a_mistake_is_named_only_once_it_is_declared(own, graded):
    own()
    result = graded(BY_MANHATTAN)
    assert (result.score, list(result.mistakes)) == (0, [])
    own(KMEANS + MANHATTAN)
    assert [found.id for found in graded(BY_MANHATTAN).mistakes] == ["manhattan"]


def test_a_failure_without_a_line_is_shrunk(own, graded):
    own(more='hints = "none"')
    result = graded(RIGHT.replace("return means", "return means + (len(X) > 7)"))
    rows = re.search(r"X=np.array\((.*?\]\])", result.example.call, re.S)[1]
    assert re.fullmatch(r"\[(\[-?\d\., -?\d\.\],?\s*){8}\]", rows)


def test_students_code_cannot_read_the_oracle(own, graded):
    path = own().own_path("kmeans_step")
    oracle = f"open({str(path)!r}).read().split('def generate')[0].replace('from ridge', '#')"
    result = graded(
        f"def kmeans_step(*inputs):\n    exec({oracle}, names := {{}})\n"
        "    return names['kmeans_step'](*inputs)\n"
    )
    if "landlock" not in str(graded.report.isolation).lower():
        pytest.skip("this host cannot confine code")
    assert result.score == 0 and "PermissionError" in result.message


def test_verify_fails_a_mistake_that_is_too_rarely_exposed(own):
    done = run_grade("verify", own(KMEANS + MANHATTAN.replace("60", "5")).path, "--quick")
    assert done.returncode == 1 and "manhattan shows on" in done.stdout


def test_it_gets_sheets_keys_and_practice_away_from_its_file(own, tmp_path, launcher):
    out = tmp_path / "out"
    done = run_grade("sheets", own(KMEANS + MANHATTAN).path, "--count", 1, "--out", out)
    assert done.returncode == 0, done.stderr
    shutil.rmtree(tmp_path / "exercises")
    handout = out / "students" / "v001"
    assert "nearest in Euclidean distance" in (handout / "sheet.html").read_text("utf-8")
    assert not any(b"argmin" in file.read_bytes() for file in handout.iterdir())
    starter, key = (handout / "submit.py").read_text(), out / "keys" / "v001" / "solution.py"
    outcomes = []
    for source in ("", key.read_text().partition("import numpy as np")[2], BY_MANHATTAN):
        (handout / "submit.py").write_text(starter + source)
        [result] = grade_file(handout / "submit.py", launcher).exercises
        outcomes.append((result.score, "manhattan" in [found.id for found in result.mistakes]))
    assert outcomes == [(0, False), (5, False), (0, True)]


def test_a_bundle_carries_all_that_grades_it(own, tmp_path):
    done = run_grade("bundle", "gradescope", own().path, "--out", tmp_path / "bundle.zip")
    assert done.returncode == 0, done.stderr
    zipfile.ZipFile(tmp_path / "bundle.zip").extractall(tmp_path / "far")
    shutil.rmtree(tmp_path / "exercises")
    (tmp_path / "submit.py").write_text(RIGHT)
    done = run_grade("submit.py", "--assignment", "far/assignment", "--json", "-", cwd=tmp_path)
    assert json.loads(done.stdout)["score"] == 5


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_the_key_is_the_same_however_the_file_was_saved(own, tmp_path, newline):
    plain = own()
    plain.own_path("kmeans_step").write_bytes(KMEANS.replace("\n", newline).encode("utf-8-sig"))
    saved = load_assignment(tmp_path)
    assert saved.load("kmeans_step").solution == plain.load("kmeans_step").solution != ""


def test_a_copy_of_a_built_in_takes_its_place_and_varies(own):
    source = (ROOT / "exercises" / "ridge" / "ridge.py").read_text("utf-8")
    reworded = re.sub(r'title=".*"', 'title="Mine"', source)
    assignment = own(reworded, "ridge", convention="random")
    assert assignment.load("ridge").title == "Mine"
    assert variety(assignment) == (24, [])


@pytest.mark.parametrize(
    ("right", "wrong", "line", "problem"),
    [
        ("def generate(draw):", "def generate(draw)", 8, "SyntaxError"),
        ("import numpy as np", "import nunpy as np", 1, "ModuleNotFoundError"),
        ("import numpy as np", "raise SystemExit", 1, "SystemExit"),
        ("X[nearest == j]", "X[neerest == j]", 6, "NameError"),
        ("draw.numbers(n, d)", "draw.numbrs(n, d)", 11, "AttributeError"),
        ("draw.numbers(n, d)", "np.random.rand(n, d)", 8, "random numbers from `draw`"),
        ('"centres": centres', '"centers": centres', 8, "returns no centres"),
        ("X[nearest == j]", "np.nan * X[nearest == j]", 4, "must be finite numbers"),
        ("def kmeans_step(", "kmeans_step = 3\ndef other(", 18, "a function made with def"),
        ("kmeans_step", "step", 4, "must be named step.py"),
        ("exercise = Ex", "exercize = Ex", 1, "must set `exercise"),
        ("title=", "titel=", 17, "titel"),
        ("title=", "uses=('rigde',), title=", 17, "Did you mean ridge?"),
        ("title=", "outputs={'a': 1, 'b': 1, 'c': 1}, title=", 4, "the 3 `outputs`"),
        ('r"""', '"""\\frac', 17, "a raw string"),
        ("$(N, d)$", "{{ rows }}", 17, "rows"),
    ],
)
def test_an_error_is_the_instructors_with_its_line(own, right, wrong, line, problem):
    with pytest.raises(UsageError) as raised:
        deal(own(KMEANS.replace(right, wrong)), anonymous(1))
    assert re.search(rf"instructor's exercise, \S+, line {line}: ", str(raised.value))
    assert problem in str(raised.value)


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (KMEANS.replace("    nearest = ", "    assert len(X) < 15; nearest = "), 5),
        (KMEANS + MANHATTAN.replace("case.centres", "case.centers"), 26),
    ],
    ids=["oracle", "mistake"],
)
def test_an_error_that_shows_only_in_grading_gives_no_score(own, graded, source, line):
    own(source)
    with pytest.raises(UsageError, match=f"instructor's exercise, .*, line {line}: "):
        graded(BY_MANHATTAN)


def test_exercises_cannot_use_each_other(own, tmp_path):
    own(KMEANS.replace("kmeans_step", "other"), "other")
    other = KMEANS.replace("kmeans_step", "other").replace(
        "title=", "uses=('kmeans_step',), title="
    )
    (tmp_path / "exercises" / "other.py").write_text(other)
    with pytest.raises(UsageError, match="uses kmeans_step, which uses it in turn"):
        own(KMEANS.replace("title=", "uses=('other',), title="))


def test_files_that_the_assignment_does_not_name_are_never_run(own, tmp_path):
    own()
    for stray in ("kmeans_step.py", "exercises/draft.py"):
        (tmp_path / stray).write_text("raise SystemExit")
    assert list(load_assignment(tmp_path).own) == ["kmeans_step"]
