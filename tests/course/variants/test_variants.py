import json
import os
import re
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from ridgemark.course.tables.roster import Student, anonymous
from ridgemark.course.variants.plan import Planner
from ridgemark.course.variants.record import DealFiles, official_files
from ridgemark.course.variants.variants import deal, recorded, variant_of, variety
from ridgemark.graders.errors import UsageError
from ridgemark.graders.oracles.oracle_task import Interface

POOL = '{ choose = 2, from = ["ridge", "ridge_gd", "sigmoid", "cv_error", "loocv_error"] }'
EXERCISES = f'["ridge_cost", "logistic_cost", {POOL}]'
CLASS = anonymous(12)
RECORD, SECRET = "assignment.dealt.json", ".assignment.secret"
QUESTION = """
from ridgemark.graders.questions.question import Number, Question

def generate(draw):
    n = draw.integer(1, 99)
    return {"n": n, "answer": Number(2 * n)}

exercise = Question("q_double", generate, "What is twice {{ n }}?")
"""


def refused(message):
    return pytest.raises(UsageError, match=re.escape(message))


@pytest.fixture
def assignment(assign):
    return assign(EXERCISES, convention="random")


@pytest.fixture
def dealt(assignment, tmp_path):
    return deal(assignment, CLASS, tmp_path / "out")


def test_running_again_changes_nothing(assignment, dealt, tmp_path):
    record = (tmp_path / RECORD).read_bytes()
    assert deal(assignment, CLASS, tmp_path / "out") == dealt
    assert deal(assignment, CLASS[::-1]) == dealt[::-1]
    assert deal(assignment, CLASS[3:5]) == dealt[3:5]
    assert (tmp_path / RECORD).read_bytes() == record


def test_a_late_student_gets_a_new_variant_and_moves_nobody(assignment, dealt):
    late, *others = deal(assignment, [Student("a-late-one"), *CLASS])
    assert others == dealt
    assert late.convention not in [variant.convention for variant in dealt]
    assert variant_of(assignment, "a-late-one") == late


def test_reordering_the_exercises_changes_no_sheet(assign, dealt):
    pool = '{ choose = 2, from = ["loocv_error", "cv_error", "sigmoid", "ridge_gd", "ridge"] }'
    assert deal(assign(f'[{pool}, "logistic_cost", "ridge_cost"]', "", "random"), CLASS) == dealt


def test_a_fresh_deal_does_not_depend_on_the_rosters_order(assignment, dealt, tmp_path):
    (tmp_path / RECORD).unlink()
    unused = {**json.loads((tmp_path / SECRET).read_text()), "dealt": 0}
    (tmp_path / SECRET).write_text(json.dumps(unused))
    assert deal(assignment, CLASS[::-1]) == dealt[::-1]


def test_a_corrected_name_keeps_the_variant(assignment, dealt):
    renamed = Student("v001", "Student One")
    assert deal(assignment, [renamed]) == [dealt[0]._replace(student=renamed)]


@pytest.mark.parametrize("again", [Student("7"), Student("other", email="ONE@example.edu")])
def test_a_known_student_under_a_new_id_is_not_dealt_twice(assignment, again):
    deal(assignment, [Student("007", email="one@example.edu")])
    with refused("seems to be 007"):
        deal(assignment, [again])


def test_nobody_is_graded_on_an_exercise_that_their_sheet_lacks(assign, dealt):
    longer = assign(f'["ridge_cost", "logistic_cost", {POOL}, "lasso_cd"]', "", "random")
    with refused("which lacks lasso_cd"):
        variant_of(longer, "v001")
    assert deal(longer, CLASS) == [v._replace(exercises=(*v.exercises, "lasso_cd")) for v in dealt]


def test_a_change_that_would_void_sheets_is_refused(assign, dealt):
    with refused('sheets were dealt with "random"'):
        deal(assign(EXERCISES, convention="ng"), CLASS)
    with refused("A pool now chooses 1"):
        deal(assign(EXERCISES.replace("= 2", "= 1"), convention="random"), CLASS)


@pytest.mark.parametrize("lost", [RECORD, SECRET])
@pytest.mark.parametrize(
    "use",
    [
        lambda assignment: deal(assignment, CLASS),
        lambda assignment: variant_of(assignment, "v001"),
        lambda assignment: Planner(assignment, official=True),
        lambda assignment: official_files(assignment),
    ],
    ids=["sheets", "file", "class", "bundle"],
)
def test_a_lost_record_or_secret_is_a_refusal(assignment, dealt, tmp_path, lost, use):
    (tmp_path / lost).unlink()
    with refused(f"{lost} is missing"):
        use(assignment)
    assert not (tmp_path / lost).exists()


def test_with_both_lost_the_sheets_folder_still_tells(assignment, dealt, tmp_path):
    (tmp_path / RECORD).unlink()
    (tmp_path / SECRET).unlink()
    with refused("holds sheets that assignment.dealt.json does not record"):
        deal(assignment, CLASS, tmp_path / "out")
    with refused("none is on record"):
        variant_of(assignment, "v001")


def test_an_old_copy_of_the_record_is_refused(assignment, dealt, tmp_path):
    old = (tmp_path / RECORD).read_bytes()
    deal(assignment, anonymous(13))
    (tmp_path / RECORD).write_bytes(old)
    with refused("holds only 12, and 13 variants have been dealt"):
        deal(assignment, anonymous(14))


def test_a_record_with_two_rows_for_a_student_is_refused(assignment, dealt, tmp_path):
    head, first, rest = (tmp_path / RECORD).read_text().split("\n", 2)
    (tmp_path / RECORD).write_text("\n".join([head, first, first, rest]))
    with refused("is damaged"):
        recorded(assignment)


def test_another_assignments_secret_is_refused(assignment, dealt, tmp_path):
    (tmp_path / SECRET).write_text(json.dumps({"format": 1, "secret": "00" * 32, "dealt": 0}))
    with refused("is not the secret that"):
        recorded(assignment)


def test_a_renamed_assignment_is_not_dealt_anew(assignment, dealt, tmp_path):
    renamed = assignment._replace(path=assignment.path.rename(tmp_path / "hw1.toml"))
    with refused("rename it to hw1.dealt.json"):
        deal(renamed, CLASS)


def test_a_changed_question_is_not_graded_on_numbers_that_no_sheet_shows(assign, tmp_path):
    def with_question(source):
        (tmp_path / "exercises").mkdir(exist_ok=True)
        (tmp_path / "exercises" / "q_double.py").write_text(source)
        return assign(["q_double"])

    dealt = deal(with_question(QUESTION), CLASS)
    assert deal(with_question(QUESTION.replace("What is", "Compute")), CLASS) == dealt
    changed = with_question(QUESTION.replace("99", "500"))
    with refused("q_double has other answers than when the sheets were dealt"):
        variant_of(changed, "v001")
    with refused("q_double has other answers"):
        deal(changed, anonymous(13))
    record = tmp_path / RECORD
    record.write_text(re.sub(r'("q_double": )\[.*?\]', r"\1[]", record.read_text()))
    assert deal(changed, CLASS) == dealt


def test_grading_never_deals(assignment, dealt):
    with refused("No variant was dealt to v0012. Did you mean v012?"):
        variant_of(assignment, "v0012")
    with refused("add --student ID"):
        variant_of(assignment, None)


def test_runs_at_once_agree_and_lose_nobody(assignment):
    rosters = [[Student("shared"), Student(f"only-{n}")] for n in range(4)]
    entries = [entry._replace(interface=Interface(fixed={})) for entry in assignment.entries]
    sendable = assignment._replace(entries=entries)
    with ProcessPoolExecutor(4, get_context("spawn")) as pool:
        results = list(pool.map(deal, [sendable] * 4, rosters))
    record = recorded(assignment)
    assert results == [[record[student.id] for student in roster] for roster in rosters]
    assert len({variant.convention for variant in record.values()}) == 5


@pytest.mark.skipif(os.name != "posix", reason="file modes are POSIX's")
def test_only_the_instructor_can_read_the_secret_and_record(dealt, tmp_path):
    assert {(tmp_path / name).stat().st_mode & 0o777 for name in (RECORD, SECRET)} == {0o600}


def test_the_secret_is_in_no_other_file(assignment, dealt, tmp_path):
    secret = DealFiles(assignment.path).secret().hex()
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path.name for path in files if secret in path.read_text()] == [SECRET]


def test_official_cases_are_secret_and_shared_within_a_convention(assign, tmp_path):
    assignment = assign(["ridge"])

    def inputs(official, student):
        plan = Planner(assignment, official=official).plan(variant_of(assignment, student))
        return [case.X.tolist() for case in plan.tasks[0].cases]

    official = inputs(True, "a")
    assert inputs(True, "b") == official != inputs(False, "a")
    (tmp_path / SECRET).unlink()
    assert inputs(True, "a") != official


def test_a_pool_is_used_evenly(assignment):
    variants = deal(assignment, anonymous(50))
    assert {len(variant.exercises) for variant in variants} == {4}
    assert list(Counter(n for v in variants for n in v.exercises[2:]).values()) == [20] * 5


@pytest.mark.parametrize(
    ("exercises", "convention", "count", "constant"),
    [
        (["ridge_cost", "sigmoid"], "random", 39, ["sigmoid"]),
        (["ridge"], "random", 24, []),
        (["ridge"], "ng", 1, ["ridge"]),
        (["sigmoid"], "random", 1, ["sigmoid"]),
        ('[{ choose = 1, from = ["ridge", "cv_error"] }]', "random", 96, []),
    ],
)
def test_the_instructor_is_told_what_varies(assign, exercises, convention, count, constant):
    assert variety(assign(exercises, convention=convention)) == (count, constant)
