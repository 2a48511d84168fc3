import re

import pytest

from ridgemark.course.assignment.assignment import load_assignment, presets
from ridgemark.course.assignment.exercise_list import ExercisePool
from ridgemark.course.variants.plan import Planner
from ridgemark.course.variants.variants import variant_of
from ridgemark.graders.errors import UsageError

LATE = """
    due = 2030-03-01T23:59:00
    timezone = "Europe/Zurich"
    late = { flat = 0.05, per_day = 0.1, grace_minutes = 10, max_days = 3 }
    extensions = { 007 = 2030-03-08 }
"""


def refused(message):
    return pytest.raises(UsageError, match=re.escape(message))


def test_points_pools_limits_and_libraries_are_read(assign):
    assignment = assign(
        '[{ id = "ridge", points = 2.5 }, '
        '{ choose = 1, from = ["sigmoid", "cv_error"], points = 7 }]',
        'libraries = ["sklearn"]\n[limits]\ncpu_seconds = 9',
    )
    points = {entry.id: entry.points for entry in assignment.entries}
    assert points == {"ridge": 2.5, "sigmoid": 7, "cv_error": 7}
    assert assignment.pools == (ExercisePool(1, ("sigmoid", "cv_error")),)
    assert (assignment.rules.libraries, assignment.rules.limits.cpu_seconds) == (("sklearn",), 9)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("librarys = []", "librarys is not a key here. Did you mean libraries?"),
        ("[limits]\ncpu_second = 3", "limits.cpu_second is not a key here. Did you mean cpu_sec"),
        ("[late]\nperday = 0.1", "late.perday is not a key here. Did you mean per_day?"),
        ("[limits]\ndue = 2030-01-01", "limits.due is not a key here. Move it above"),
        (
            "[limits]\nmemory_mb = '1GB'",
            'memory_mb must be a whole number from 128 to 65536, not "',
        ),
        ("[limits]\ncpu_seconds = nan", "cpu_seconds must be a number"),
        ("late = { flat = 10 }", "late.flat must be a share from 0 to 1"),
        ("late = { per_day = 0.1 }", "due is missing"),
        ("due = 2030-03-01T23:59:00", "due has no time zone"),
        ("due = '01/03/2030'", "due must be a date such as"),
        ("timezone = 'Europe/Zuric'", "Did you mean Europe/Zurich?"),
        ("due = 2030-03-01T12:00:00Z\nextensions = { a = 2030-02-01 }", "a is before the due date"),
        ("timezone = 'UTC'\n[extensions]\na.b = 2030-02-01", "Put quotes round an id"),
        ("libraries = ['scikit-learn']", "write sklearn"),
        ("libraries = ['scipi']", "Did you mean scipy?"),
        ("libraries = ['ridgemark']", "holds the answers"),
        ("practice_answers = 'yes'", "true or false"),
        ("visibility = 'hiden'", "Did you mean hidden?"),
        ("stand_ins = { utils = '../utils.py' }", "a file in the assignment's folder"),
        ("title = 'twice'", "is not valid TOML"),
    ],
)
def test_a_wrong_setting_is_named(assign, more, message):
    with refused(message):
        assign(more=more)


@pytest.mark.parametrize(
    ("exercises", "message"),
    [
        ("['ridge', 'cv_eror']", 'entry 2: "cv_eror" is not an exercise. Did you mean cv_error?'),
        ("[]", "exercises must be a list"),
        ("'ridge'", "exercises must be a list"),
        ("['ridge', { choose = 1, from = ['ridge', 'sigmoid'] }]", "lists ridge twice"),
        ("[{ id = 'ridge', point = 3 }]", "Did you mean points?"),
        ("[{ id = 'ridge', points = -1 }]", "points must be a number from 0"),
        (
            "[{ choose = 3, from = ['ridge', 'sigmoid'] }]",
            "choose must be a whole number from 1 to 2",
        ),
        ("[{ choose = 1, from = ['ridge', { id = 'sigmoid', points = 1 }] }]", "different points"),
        ("[{ id = 'ridge', arguments = ['X', 'y', 'lamb'] }]", "Did you mean lam?"),
        ("[{ id = 'ridge', returns = ['w', 'los'] }]", "Did you mean loss?"),
        ("[{ id = 'ridge', fixed = { lamm = 0 } }]", "Did you mean lam?"),
        ("[{ id = 'ridge', function = 'my ridge' }]", "a Python name"),
        ("[{ id = 'ridge_gd', fixed = { steps = 1_000_000_000 } }]", "from 0 to 10000"),
        ("[{ id = 'q_soft_threshold', function = 'f' }]", "only for code exercises"),
    ],
)
def test_a_wrong_entry_is_named(assign, exercises, message):
    with refused(message):
        assign(exercises)


def test_a_mistyped_convention_or_preset_gets_a_hint(assign):
    with refused("Did you mean caltech?"):
        assign(convention="caltek")
    with refused("Did you mean epfl?"):
        load_assignment("epfll")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2\nnovelty = 1", "upgrade"),
        ("#" * (2**20 + 1), "larger than 1 MB"),
        ("exercises = " + "[" * 50_000, "more than 20 deep"),
        ("exercises = " + "[" * 30 + "]" * 30, "more than 20 deep"),
        ("a." * 400_000 + "a = 1", "more than 20 deep"),
        ("[" + "a." * 400_000 + "a]", "more than 20 deep"),
        ("format = 0x" + "f" * 9000, "more than 64 bits"),
        ("exercises = [" + "'ridge'," * 201 + "]", "more than 200 entries"),
    ],
    ids=lambda text: text[:20],
)
def test_a_file_past_a_limit_is_refused(tmp_path, text, message):
    (tmp_path / "assignment.toml").write_text(text)
    with refused(message):
        load_assignment(tmp_path)


def test_a_file_saved_by_notepad_reads_the_same(assign):
    plain = assign(more=LATE)
    text = plain.path.read_text()
    plain.path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_assignment(plain.path) == plain
    plain.path.write_bytes(text.encode("utf-16"))
    with refused("save it as UTF-8"):
        load_assignment(plain.path)


def test_an_entry_takes_a_courses_own_name_order_and_returns(assign):
    entry = "id = 'ridge', function = 'ls', arguments = ['y', 'X'], returns = ['w', 'loss']"
    assignment = assign(f"[{{ {entry}, fixed = {{ lam = 0 }} }}]")
    [task] = Planner(assignment, official=False).plan(variant_of(assignment, None)).tasks
    spec = task.spec
    assert (spec.id, spec.arguments, list(spec.returns)) == ("ls", ("y", "X"), ["w", "loss"])
    assert {case.lam for case in task.cases} == {0.0}


@pytest.mark.parametrize("name", ["epfl", "ng", "uw"])
def test_a_preset_skips_absent_functions_only_when_unofficial(name):
    assert name in presets()
    preset = load_assignment(name)
    plans = [Planner(preset, official=o).plan(variant_of(preset, None)) for o in (False, True)]
    assert [plan.rules.only_defined for plan in plans] == [True, False]
