import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from support import ROOT, run_grade

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.authoring.scaffold import ready_made, write_course
from ridgemark.graders.errors import UsageError


def test_the_printed_steps_work_as_they_stand(tmp_path):
    printed = run_grade("new", "my course", cwd=tmp_path).stdout
    cd, sheets, marking = (shlex.split(s)[1:] for s in re.findall(r"(?m)^  (.*)", printed))
    folder = tmp_path / cd[0]
    assert run_grade(*sheets, cwd=folder).returncode == 0
    for student in ("s001", "s002"):
        (handin := folder / "submissions" / student).mkdir(parents=True)
        shutil.copy(folder / "sheets" / "keys" / "s001" / "solution.py", handin / "submit.py")
    done = run_grade(*marking, cwd=folder)
    if "cannot confine" in done.stderr:
        pytest.skip("this host cannot confine code")
    own, copied = (
        json.loads((folder / "grades" / "students" / id / "result.json").read_text("utf-8"))
        for id in ("s001", "s002")
    )
    assert own["score"] == own["max_score"] > copied["score"]


def test_every_commented_setting_works(tmp_path):
    write_course(tmp_path)
    path = tmp_path / "assignment.toml"
    path.write_text(re.sub(r"(?m)^( *)# (?=\w+ = |[\[{])", r"\1", path.read_text()))
    assignment = load_assignment(path)
    assert assignment.pools and assignment.extensions and assignment.late.per_day == 0.1


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "roster.csv").write_text("mine")
    assert write_course(tmp_path) == ["assignment.toml", ".gitignore"]
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(UsageError, match="exists already"):
        write_course(tmp_path, "sparsity")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert before[tmp_path / "roster.csv"] == b"mine"


def test_an_unknown_start_writes_nothing(tmp_path):
    with pytest.raises(UsageError, match="Did you mean sparsity"):
        write_course(tmp_path / "hw", "sparse")
    assert not (tmp_path / "hw").exists()


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_git_takes_the_record_but_not_the_secret_or_keys(tmp_path):
    write_course(tmp_path)
    for name in (".assignment.secret", "assignment.dealt.json", "sheets/keys/a/solution.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    seen = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], cwd=tmp_path)
    assert seen.split() == b".gitignore assignment.dealt.json assignment.toml roster.csv".split()


def test_there_are_four_ready_made_assignments():
    assert ready_made() == ["classification", "regularization", "sparsity", "validation"]


@pytest.mark.parametrize("name", ready_made())
def test_a_ready_made_assignment_only_builds_on_what_came_before(tmp_path, name):
    write_course(tmp_path, name)
    assignment = load_assignment(tmp_path)
    assert assignment.entries == load_assignment(ROOT / f"templates/new/ready/{name}.toml").entries
    ids = [entry.id for entry in assignment.entries]
    for place, id in enumerate(ids):
        assert not set(assignment.load(id).uses) & set(ids[place:])


@pytest.mark.slow
@pytest.mark.parametrize("name", ready_made())
def test_a_ready_made_assignments_key_gets_full_marks(tmp_path, name):
    write_course(tmp_path, name)
    assert run_grade("sheets", ".", "--count", 3, "--out", "s", cwd=tmp_path).returncode == 0
    path = tmp_path / "assignment.toml"
    path.write_bytes(b"practice_answers = true\n" + path.read_bytes())
    for id in ("v001", "v002", "v003"):
        key = f"s/keys/{id}/solution.py"
        done = run_grade(key, "--assignment", ".", "--student", id, cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr


def test_help_loads_no_numpy():
    command = [
        sys.executable,
        "-c",
        "import sys, ridgemark.cli.instructor.new; print(*sys.modules)",
    ]
    modules = subprocess.check_output(command, text=True).split()
    assert "ridgemark.course.authoring.scaffold" in modules and "numpy" not in modules
