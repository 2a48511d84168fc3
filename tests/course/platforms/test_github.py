"""The public bundle, run as the workflow and Classroom 50 run it."""

import io
import json
import re
import shutil
import tarfile
import zipfile
import zlib
from contextlib import suppress

import pytest
from markdown_it import MarkdownIt
from platform_layouts import GitHub
from support import run_grade

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.ci.github_output import classroom_result, log, summary
from ridgemark.course.handout.practice import parse_practice
from ridgemark.course.output.plain_text import heading
from ridgemark.course.platforms import bundles
from ridgemark.course.tables.roster import anonymous
from ridgemark.course.variants.variants import deal
from ridgemark.exercises import catalogue
from ridgemark.graders.report import Report, Result

CLASSROOM = {
    "CLASSROOM": "ml",
    "ASSIGNMENT": "hw1",
    "ASSIGNMENT_TYPE": "team",
    "OWNER": "group-1",
    "USERNAME": "student-one",
    "SUBMISSION_TAG": "submit/2030-03-01T09-15-00Z-abc1234",
    "COMMIT_URL": "https://example.org/c",
    "RELEASE_URL": "https://example.org/r",
}


@pytest.fixture(scope="module")
def plain(course, lay_out):
    return lay_out(GitHub, course.bundle("github"))


@pytest.fixture(scope="module")
def personal(dealt, lay_out):
    return lay_out(GitHub, dealt.bundle("github"))


def pushed(layout, files, env={}):  # noqa: B006 (never changed)
    layout.hand_in(files)
    return layout.run(env)


def commands(log, stoppable=True):
    """What the runner would obey, as (name, properties, message), by its documented rules."""
    found, token = [], None
    for line in re.split(r"\r\n|\r|\n", log):
        match = re.match(r"\s*::([\w-]+) ?(.*?)::(.*)", line) or re.search(r"##\[(\w+)()(.*)", line)
        if not match or (token and stoppable and match[1] != token):
            continue
        if match[1] in (token, "stop-commands"):
            token = match[3] or None
        else:
            found.append((match[1], dict(re.findall(r"(\w+)=([^,]*)", match[2])), match[3]))
    return found


def test_a_right_file_passes_the_job_as_practice(course, plain):
    ran = pushed(plain, {"submit.py": course.RIGHT, "README.md": "", "json.py": "1 / 0"})
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert [c[:2] for c in commands(ran.stdout)] == [
        ("notice", {"title": "Practice score%3A 10/10"})
    ]
    assert plain.summary().startswith("## Practice score: 10/10")
    assert not (plain.folder / "result.json").exists()


def test_a_mistake_is_annotated_on_its_line(course, plain):
    ran = pushed(plain, {"a,b/submit.py": course.HALF})
    (name, place, message), _ = commands(ran.stdout)
    assert (ran.returncode, name) == (1, "error") and "bias" in message
    assert place == {"file": "a%2Cb/submit.py", "line": "7", "title": "ridge 0/5"}
    assert "| ridge | failed | 0/5 |" in plain.summary()


def test_student_text_issues_no_command_and_no_markup(course, plain):
    source = course.NOISY + "def ridge(*_):\n    import os\n    os.write(1, b'::error::x\\n')\n"
    source += "    os.write(2, b'::error::x\\n')\n    raise KeyError(sorted(os.environ))\n"
    ran = pushed(plain, {"##[error]\n::error::<img>.py": source}, {"GITHUB_TOKEN": "x"})
    log = ran.stdout + ran.stderr
    for stoppable in (True, False):  # Either defence is enough alone.
        titles = [properties.get("title") for _, properties, _ in commands(log, stoppable)]
        assert titles == ["sigmoid 0/5", "ridge 0/5", "Practice score%3A 0/10"]
    assert "forged" in log and "GITHUB_" not in log and "##[" not in log
    assert log.replace("\n", "").isprintable()
    page = MarkdownIt("commonmark", {"html": True}).enable("table").render(plain.summary())
    tags = {"h2", "h3", "p", "pre", "code", "table", "thead", "tbody", "tr", "th", "td"}
    assert set(re.findall(r"<(\w+)", page)) == tags and "&lt;script&gt;" in page


def test_a_repository_without_work_says_so(plain):
    ran = pushed(plain, {"README.md": ""})
    [(name, _, message)] = commands(ran.stdout)
    assert (ran.returncode, name) == (2, "error") and ".py" in message


@pytest.mark.parametrize("has_work", [True, False])
def test_classroom_50_gets_its_result(course, plain, has_work):
    files = {"result.json": '{"score": 99}', **({"submit.py": course.HALF} if has_work else {})}
    assert pushed(plain, files, CLASSROOM).returncode == 0
    result = json.loads((plain.folder / "result.json").read_bytes())
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", result.pop("datetime"))
    tests = [[t[k] for k in ("test-name", "passed", "score", "max-score")] for t in result["tests"]]
    graded = [["sigmoid (practice)", True, 5, 5], ["ridge (practice)", False, 0, 5]]
    assert {**result, "tests": tests} == {
        "schema": "classroom50/result/v1",
        "classroom": "ml",
        "assignment": "hw1",
        "assignment_type": "team",
        "owner": "group-1",
        "submission": CLASSROOM["SUBMISSION_TAG"],
        "commit": "https://example.org/c",
        "release": "https://example.org/r",
        "review": "https://example.org/c",
        "score": 5 if has_work else 0,
        "max-score": 10 if has_work else 1,
        "tests": graded if has_work else [["submission (practice)", False, 0, 1]],
    }
    assert (plain.folder / "release-body.md").read_text("utf-8") == plain.summary()


def test_a_fault_is_an_error_of_classroom_50s_and_no_score(course, plain):
    plain.hand_in({"submit.py": course.RIGHT})
    (plain.folder / ".github/ridgemark/practice.tar.xz").write_text("damaged")
    assert plain.run(CLASSROOM).returncode == 3
    assert not (plain.folder / "result.json").exists()
    assert "not a mistake in your work" in plain.summary()


def test_fractions_become_whole_and_only_a_pass_is_full():
    results = Result("a", "passed", 2.5, 2.5), Result("b", "failed", 2.4, 2.5)
    result = classroom_result(Report("f.py", results), CLASSROOM)
    assert json.dumps([[t["score"], t["max-score"]] for t in result["tests"]]) == "[[3, 3], [2, 3]]"


def test_a_caller_that_waits_for_its_helper_is_not_shown_as_wrong():
    waiting = Result("cv_error", "failed", 0, 5, "It waits.", waits_for=("ridge",))
    report = Report("f.py", (waiting,))
    assert heading(waiting) == "· cv_error  waiting"
    assert "| waiting |" in summary(report) and "failed" not in log(report)
    assert {name for name, _, _ in commands(log(report))} == {"notice"}


def test_a_long_summary_stays_under_githubs_limit():
    results = tuple(Result(f"f{n}", "error", 0, 5, "𝜆" * 10_000) for n in range(60))
    assert 2**19 < len(summary(Report("f.py", results)).encode()) < 2**20


def test_the_header_chooses_the_variant_and_questions_are_not_marked(dealt, personal):
    for id in ("1001", "1002"):
        assert pushed(personal, {"submit.py": dealt.key(id)}).returncode == 0
        assert "10/10" in personal.summary() and "not checked here" in personal.summary()
    headless = re.sub(r"# ridgemark-variant.*", "", dealt.key("1001"))
    assert pushed(personal, {"submit.py": headless}).returncode == 2
    assert "practice.ridgemark" in personal.summary()


def test_in_a_large_class_each_student_commits_their_practice_file(dealt, lay_out, monkeypatch):
    monkeypatch.setattr(bundles, "_LARGEST_PUBLIC_BUNDLE", 1)
    notes = bundles.build_github(load_assignment(dealt.toml), dealt.root / "large")
    assert "too large" in notes[-1]
    layout = lay_out(GitHub, dealt.root / "large")
    for owner, status in (("1001", 0), ("1002", 2)):
        practice = dealt.handout(owner, "practice.ridgemark")
        files = {"submit.py": dealt.key("1001"), "practice.ridgemark": practice}
        assert pushed(layout, files).returncode == status, layout.summary()


def test_the_limit_on_the_size_is_for_the_whole_bundle(course, monkeypatch, tmp_path):
    def size():
        bundles.build_github(load_assignment(course.toml), tmp_path)
        return sum(path.stat().st_size for path in (tmp_path / bundles.GITHUB_FOLDER).iterdir())

    monkeypatch.setattr(bundles, "_LARGEST_PUBLIC_BUNDLE", limit := size() - 1)
    assert size() <= limit


def test_building_again_keeps_an_edited_workflow(course, tmp_path):
    workflow = tmp_path / ".github/workflows/ridgemark.yml"
    workflow.parent.mkdir(parents=True)
    workflow.write_text("mine")
    for _ in range(2):
        bundles.build_github(load_assignment(course.toml), tmp_path)
    [kept] = set(workflow.parent.iterdir()) - {workflow}
    assert kept.read_text() == "mine" and kept.suffix != ".yml"


@pytest.mark.slow
def test_a_class_of_100_fits_classroom_50_with_its_practice_files(tmp_path):
    assert run_grade("new", tmp_path / "hw").returncode == 0
    deal(assignment := load_assignment(tmp_path / "hw/assignment.toml"), anonymous(100))
    bundles.build_github(assignment, tmp_path / "out")
    sizes = {path.name: path.stat().st_size for path in (tmp_path / "out").rglob("*")}
    assert "practice.tar.xz" in sizes and sum(sizes.values()) <= 10_485_760


def opened(content):
    """The bytes, and those of everything that is zipped or deflated inside them."""
    yield content
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield from (name.encode() + archive.read(name) for name in archive.namelist())
    elif content.startswith(b"\xfd7zXZ"):
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            for entry in archive:
                yield entry.name.encode()
                yield from opened(archive.extractfile(entry).read())
    elif content.startswith(b"Ridgemark practice"):
        for start in re.finditer(rb"\x78[\x01\x5e\x9c\xda]", content):
            with suppress(zlib.error):
                yield zlib.decompressobj().decompress(content[start.start() :])


def test_the_bundle_holds_no_solution_secret_or_student(dealt, personal):
    files = [path for path in personal.template.rglob("*") if path.is_file()]
    public = b"\n".join(part for path in files for part in opened(path.read_bytes()))
    assert b"def grade(" in public and b'"q_decay_factor"' in public  # The search looks inside.
    secret = json.loads(dealt.toml.with_name(".hw.secret").read_bytes())["secret"]
    students = json.loads(dealt.toml.with_name("hw.dealt.json").read_bytes())["students"]
    private = [secret, "own-oracle-canary", "ridgemark/reference/", "ridgemark/exercises/"]
    private += [str(student[key]) for student in students for key in ("seed", "name", "email")]
    private += [f"def {id}(" for id in catalogue.topics()]
    assert [text for text in private if text.encode() in public] == []
    parts = opened((personal.template / ".github/ridgemark/practice.tar.xz").read_bytes())
    practices = [parse_practice(part) for part in parts if part.startswith(b"Ridgemark practice")]
    assert [list(practice.tasks[1].keys) for practice in practices] == [[], [], []]


def test_a_failed_installation_is_not_a_score(course, plain, tmp_path):
    layout = GitHub(tmp_path / "runner")
    layout.install(shutil.copytree(plain.template, tmp_path / "template"))
    (layout.template / ".github/ridgemark/requirements.txt").unlink()
    ran = pushed(layout, {"submit.py": course.RIGHT}, {"PIP_NO_INDEX": "1"})
    assert ran.returncode == 3 and commands(ran.stdout)[0][1] == {"title": "Not graded"}
