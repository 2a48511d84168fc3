"""The Gradescope bundle's own script, run in a copy of /autograder."""

import json
import re
import shutil
import subprocess
import time
import zipfile

import psutil
import pytest
from platform_layouts import Gradescope

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.tables.roster import Student
from ridgemark.course.variants.variants import deal, recorded

pytestmark = pytest.mark.usefixtures("confined")

TOP_KEYS = {
    *("score", "tests", "output", "output_format", "test_output_format", "test_name_format"),
    *("visibility", "stdout_visibility", "execution_time", "extra_data"),
}
TEST_KEYS = {"score", "max_score", "status", "name", "number", "output", "tags", "visibility"}
DUE = "2030-03-01T14:59:00.000000-08:00"


def user(n, **more):
    return {"id": n, "name": f"Student {n}", "email": f"s{n}@example.edu", "sid": "", **more}


def by(*users, at="2030-03-01T14:00:00.000000-08:00"):
    return {"created_at": at, "assignment": {"due_date": DUE}, "users": list(users)}


def graded(layout, source, metadata=None, env={}):  # noqa: B006 (never changed)
    """The results, held to the contract."""
    layout.hand_in(source if isinstance(source, dict) else {"submit.py": source}, metadata)
    ran = layout.run(env)
    assert ran.returncode == 0, ran.stderr
    results = layout.results()
    json.dumps(results, allow_nan=False)
    assert set(results) <= TOP_KEYS and isinstance(results["score"], int | float)
    assert {value for key, value in results.items() if key.endswith("_format")} == {"text"}
    assert {"output_format", "test_output_format", "test_name_format"} <= set(results)
    for test in results["tests"]:
        assert set(test) <= TEST_KEYS and test["status"] in ("passed", "failed")
        assert isinstance(test.get("number", ""), str) and len(test.get("output", "")) < 100_000
    layout.log = ran.stdout + ran.stderr
    return results


def scores(results):
    return {test["name"]: test["score"] for test in results["tests"]}


def assert_our_fault(results, cause):
    assert results["extra_data"] == {"fault": True}
    for words in ("not a mistake in your work", "placeholder", cause):
        assert words in results["output"]


@pytest.fixture(scope="module")
def plain(course, lay_out):
    return lay_out(Gradescope, course.bundle("gradescope"))


@pytest.fixture(scope="module")
def personal(dealt, lay_out):
    return lay_out(Gradescope, dealt.bundle("gradescope", "--staff", "Staff@example.edu"))


@pytest.fixture
def spare(course, plain, lay_out):
    """One that a test may break."""
    return lay_out(Gradescope, course.root / "gradescope.zip")


def test_the_zip_has_its_scripts_at_the_root(course, plain):
    path = course.root / "gradescope.zip"
    assert path.stat().st_mode & 0o077 == 0
    with zipfile.ZipFile(path) as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.read(name).startswith(b"#!") and b"\r" not in archive.read(name)
            assert archive.getinfo(name).external_attr >> 16 == 0o100755
        assert "scipy" in archive.read("requirements.txt").decode().split()


def test_a_right_file_in_a_subfolder_earns_everything(course, plain):
    results = graded(plain, {"hw 1/mine.py": course.RIGHT, ".DS_Store": "\0"}, by(user(1)))
    assert results["score"] == 10 and scores(results) == {"sigmoid": 5, "ridge": 5}
    assert results["output"] == "Graded hw 1/mine.py." and results["visibility"] == "visible"


def test_a_mistake_is_named(course, plain):
    results = graded(plain, course.HALF)
    assert results["score"] == 5
    assert results["tests"][1]["tags"] == ["bias-penalized"]
    assert results["tests"][1]["output"].startswith("submit.py:7\n7 | penalty")


def test_output_stays_text(course, plain):
    output = graded(plain, course.NOISY)["tests"][0]["output"]
    assert "<script>" in output and output.replace("\n", "").isprintable()
    assert "forged" not in plain.log


def test_an_unusable_submission_is_the_students_zero_with_its_reason(plain):
    results = graded(plain, {"report.pdf": "%PDF"})
    assert results["score"] == 0 and results["extra_data"] == {"fault": False}
    assert ".py" in results["output"] and "placeholder" not in results["output"]


@pytest.mark.parametrize("known_by", [{}, {"sid": "1002", "email": "other@example.edu"}])
def test_a_student_is_graded_on_their_own_variant(dealt, personal, known_by):
    results = graded(personal, dealt.key("1002"), by(user(2, **known_by)))
    assert scores(results) == {"ridge": 5, "q_decay_factor": 2, "stretch": 5}
    assert {test["visibility"] for test in results["tests"]} == {"after_published"}
    assert results["output"].startswith("Graded submit.py.")


def test_resubmitting_does_not_tell_whether_an_answer_is_right(new_course, lay_out):
    course = new_course(exercises=("sigmoid", "q_decay_factor"))
    deal(load_assignment(course.toml), [Student("s1@example.edu")])
    layout = lay_out(Gradescope, course.bundle("gradescope"))
    [variant] = recorded(assignment := load_assignment(course.toml)).values()
    right = assignment.load("q_decay_factor").draw(variant.seed, variant.convention).keys[0].value
    shown, marks = [], []
    for answer in (right, -7, "'soon'", None):
        results = graded(layout, f"{course.RIGHT}q_decay_factor = {answer}\n", by(user(1)))
        assert [test["visibility"] for test in results["tests"]] == ["visible", "after_published"]
        shown.append(results["output"])
        marks.append(scores(results)["q_decay_factor"])
    assert marks == [2, 0, 0, 0] and shown[0] == shown[1] and "well formed" in shown[0]
    assert all("q_decay_factor: " in text and "well formed" not in text for text in shown[2:])


def test_a_table_of_the_answers_that_feedback_shows_earns_nothing(new_course, lay_out):
    """The file answers only the inputs in its table, and names any other in order to learn it."""
    course = new_course(exercises=("stretch",))
    # With few cases, there are few inputs to learn.
    course.write("course/exercises/stretch.py", course.OWN.replace("outputs=", "cases=5, outputs="))
    layout = lay_out(Gradescope, course.bundle("gradescope"))
    source = (
        "import zlib\nimport numpy as np\nSEEN = {}\n"
        "def stretch(z):\n"
        "    key = zlib.crc32(np.asarray(z).tobytes())\n"
        "    if key not in SEEN:\n"
        "        raise ValueError(f'<{{key}}>')\n"
        "    return 3 * z\n"
    )
    seen = set()
    for _ in range(20):
        results = graded(layout, source.format(sorted(seen)))
        assert results["score"] == 0
        shown = set(map(int, re.findall(r"<(\d+)>", json.dumps(results))))
        if shown <= seen:
            break
        seen |= shown
    assert seen and shown <= seen


def test_two_answers_are_refused_without_telling_which_is_right(course, plain):
    sigmoid, _, ridge = course.RIGHT.partition("def ridge")
    apart = {"one.py": sigmoid, "two.py": f"import numpy as np\ndef ridge{ridge}"}
    assert graded(plain, apart)["score"] == 10
    also_wrong = course.HALF.replace("lam *", "2 * lam *")
    outputs = {
        graded(plain, {"submit.py": course.HALF, "final.py": other})["output"]
        for other in (course.RIGHT, also_wrong)
    }
    assert len(outputs) == 1 and "hand in only one" in outputs.pop()


def test_points_marked_by_hand_are_left_to_manual_grading(new_course, lay_out):
    course = new_course()
    written = "{ id = 'why', kind = 'written', points = 4, text = 'Why?' }"
    course.toml.write_text(f"exercises = ['sigmoid', {written}]")
    layout = lay_out(Gradescope, course.bundle("gradescope"))
    assert "marked by hand: why (4). Enable manual grading" in course.told
    results = graded(layout, f"{course.RIGHT}why = 'Because.'\n")
    assert results["score"] == 5 and scores(results) == {"sigmoid": 5}
    assert "4 points that this score leaves out" in results["output"]


def test_the_text_of_an_exercises_fault_is_for_staff_alone(new_course, lay_out):
    course = new_course(exercises=("stretch",))
    layout = lay_out(Gradescope, course.bundle("gradescope"))
    broken = course.OWN.replace("return FACTOR", "raise KeyError('official-canary')  #")
    (layout.root / "source/assignment/exercises/stretch.py").write_text(broken)
    results = graded(layout, "def stretch(x):\n    return 3 * x\n")
    assert_our_fault(results, "log")
    assert "official-canary" in layout.log and "canary" not in json.dumps(results)


def test_a_classmates_file_fails_though_it_carries_their_header(dealt, personal):
    assert scores(graded(personal, dealt.key("1002"), by(user(1))))["ridge"] == 0


def test_a_group_may_follow_any_members_sheet_and_has_the_latest_due_date(dealt, personal):
    group = by(user(9), user(1), user(2), user(3), at="2030-03-04T12:00:00.000000Z")
    assert graded(personal, dealt.key("1002"), group)["score"] == 12


@pytest.mark.parametrize("users", [[], [user(0, email="staff@example.edu")]])
def test_a_staff_run_takes_the_variant_from_the_file(dealt, personal, users):
    results = graded(personal, dealt.key("1003"), by(*users, at="2031-01-01T00:00:00Z"))
    assert results["score"] == 12 and "test run, on the variant of 1003" in results["output"]


@pytest.mark.parametrize("who", [user(9), user(1, sid="1002")])
def test_an_unknown_or_ambiguous_submitter_is_not_given_a_variant(dealt, personal, who):
    assert_our_fault(graded(personal, dealt.key("1001"), by(who)), who["email"])


@pytest.mark.parametrize(
    ("at", "due", "score"),
    [
        ("2030-03-01T14:59:59.900000-08:00", DUE, 12),
        ("2030-03-02T15:00:00.000000-08:00", DUE, 9.6),
        ("2030-03-02T15:00:00.000000-08:00", "2030-03-02T14:59:00.000000-08:00", 10.8),
    ],
)
def test_lateness_comes_from_the_time_of_upload(dealt, personal, at, due, score):
    results = graded(personal, dealt.key("1001"), by(user(1, assignment={"due_date": due}), at=at))
    assert results["score"] == score
    assert ("% deducted" in results["output"]) == (score < 12)


def test_an_extension_counts_without_a_roster(new_course, lay_out):
    course = new_course("""
        due = 2030-03-01T23:59:00+01:00
        late = {flat = 0.5}
        extensions = {"S2@example.edu" = 2030-03-09}
        """)
    layout = lay_out(Gradescope, course.bundle("gradescope"))
    assert "S2@example.edu" in course.told
    late = [by(user(n), at="2030-03-03T00:00:00Z") for n in (1, 2)]
    assert [graded(layout, course.RIGHT, metadata)["score"] for metadata in late] == [5, 10]


def test_an_endless_wait_costs_one_exercise_and_ends_before_the_platform_does(course, plain):
    waits = course.RIGHT + "import time\ndef sigmoid(z):\n    time.sleep(1000)\n"
    results = graded(plain, waits, env={"TIMEOUT_SECONDS": "6"})
    assert scores(results) == {"sigmoid": 0, "ridge": 5}
    assert "platform's time limit" in results["tests"][0]["output"]


def test_a_grader_that_hangs_stops_itself(course, spare):
    [module] = spare.root.glob("venv/lib/*/site-packages/ridgemark/course/variants/plan.py")
    module.write_text("import time\ntime.sleep(1000)\n")
    assert_our_fault(graded(spare, course.RIGHT, env={"TIMEOUT_SECONDS": "3"}), "was killed")
    assert "plan.py" in spare.log


def test_results_are_written_whatever_is_broken(course, spare):
    assert_our_fault(graded(spare, course.RIGHT, {"users": 3}), "submission_metadata.json")
    unconfined = {"RIDGEMARK_WITHOUT": "landlock,uid"}
    assert_our_fault(graded(spare, course.RIGHT, env=unconfined), "none was run")
    (spare.root / "source/bundle.json").write_text("{")
    assert_our_fault(graded(spare, course.RIGHT), "JSONDecodeError")
    shutil.rmtree(spare.root / "venv")
    assert_our_fault(graded(spare, course.RIGHT), "did not start")


def test_an_allowed_library_that_is_not_installed_is_our_fault(new_course, lay_out):
    course = new_course('libraries = ["pandas"]')
    layout = lay_out(Gradescope, course.bundle("gradescope"))
    source = course.RIGHT + "import pandas\ndef sigmoid(z):\n    return pandas.Series(z)\n"
    assert_our_fault(graded(layout, source), "log")
    assert "pandas" in layout.log


def test_the_script_changes_nothing_outside_the_platform(course, plain, tmp_path):
    shutil.unpack_archive(course.root / "gradescope.zip", tmp_path)
    before = {path: path.stat().st_mode for path in tmp_path.iterdir()}
    ran = subprocess.run(["bash", tmp_path / "run_autograder"], capture_output=True, text=True)
    assert ran.returncode == 2 and "/autograder" in ran.stderr
    assert {path: path.stat().st_mode for path in tmp_path.iterdir()} == before


def test_the_largest_upload_and_a_memory_hog_fit_in_768_mb(course, plain):
    hog = dict.fromkeys(("a.bin", "b.bin", "c.bin"), bytes(99 * 2**20))
    hog["submit.py"] = course.RIGHT + (
        "import time\ndef sigmoid(z):\n    held = []\n    while True:\n"
        "        held.append(np.ones(2**22))\n        time.sleep(0.02)\n"
    )
    plain.hand_in(hog)
    process, peak = psutil.Popen(plain.command, env=plain.env), 0
    while process.poll() is None:
        try:
            peak = max(peak, sum(p.memory_info().rss for p in process.children(recursive=True)))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.01)
    assert scores(plain.results()) == {"sigmoid": 0, "ridge": 5}
    assert "memory" in plain.results()["tests"][0]["output"].lower()
    assert 400 < peak / 2**20 < 700  # The platform's harness needs the rest.
