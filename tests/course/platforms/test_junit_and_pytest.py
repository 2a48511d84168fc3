"""JUnit XML and the pytest plugin, both read back by junitparser."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest
from junitparser import Failure, JUnitXml
from support import run_grade


def cases(path):
    return {case.name: case for suite in JUnitXml.fromfile(str(path)) for case in suite}


def run_pytest(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "--junitxml=out.xml", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


@pytest.fixture
def project(course, tmp_path):
    (tmp_path / "submit.py").write_text(course.HALF)
    (tmp_path / "test_other.py").write_text(
        "import sys\ndef test_other():\n"
        "    print('loaded:', sorted(m for m in sys.modules if m.startswith('ridgemark')))\n"
    )
    return tmp_path


def test_junit_has_a_case_for_each_exercise(project):
    assert run_grade("submit.py", "--junit", "out.xml", cwd=project).returncode == 1
    [suite] = JUnitXml.fromfile(str(project / "out.xml"))
    assert (suite.tests, suite.failures, suite.errors) == (2, 1, 0)
    found = cases(project / "out.xml")
    assert found["sigmoid"].is_passed and found["sigmoid"].system_out == "5/5 points"
    [failure] = found["ridge"].result
    assert isinstance(failure, Failure) and failure.text.startswith("0/5 points\nsubmit.py:7\n")
    assert "bias" in failure.message
    # These are all the attributes that Jenkins's schema allows.
    for case in ElementTree.parse(project / "out.xml").iter("testcase"):
        assert set(case.attrib) <= {"name", "time", "classname", "group"}


def test_junit_keeps_student_text_as_text(course, tmp_path):
    name = '"<b>&\x1b[[ATTACHMENT|x]].py'
    (tmp_path / name).write_text(course.NOISY + "\ndef ridge(*_): raise OSError('\\ud800\\uffff')")
    assert run_grade(name, "--junit", "out.xml", cwd=tmp_path).returncode == 1
    assert "<script>x</script>" in cases(tmp_path / "out.xml")["sigmoid"].result[0].text
    written = (tmp_path / "out.xml").read_text("utf-8")
    assert "[[ATTACHMENT" not in written and written.replace("\n", "").isprintable()


def test_pytest_shows_one_test_for_each_exercise_and_no_other(project):
    ran = run_pytest(project, "--grade", "submit.py")
    found = cases(project / "out.xml")
    assert {name: case.is_passed for name, case in found.items()} == {
        "sigmoid": True,
        "ridge": False,
    }
    assert ran.returncode == 1 and "Score: 5/10" in ran.stdout and "bias" in ran.stdout


def test_pytest_selects_exercises_and_runs_other_tests_that_are_named(project):
    ran = run_pytest(project, "--grade", "submit.py", "test_other.py", "-k", "not ridge")
    assert ran.returncode == 0 and set(cases(project / "out.xml")) == {"sigmoid", "test_other"}


def test_pytest_grades_a_students_variant(dealt, project):
    (project / "submit.py").write_text(dealt.key("1002"), encoding="utf-8")
    options = "--grade", "submit.py", "--grade-assignment", dealt.toml, "--grade-student"
    assert run_pytest(project, *options, "1002").returncode == 0
    assert set(cases(project / "out.xml")) == {"ridge", "q_decay_factor", "stretch"}
    assert run_pytest(project, *options, "1001").returncode == 1


def test_pytest_names_an_unusable_file(project):
    ran = run_pytest(project, "--grade", "absent.py")
    assert ran.returncode == 2 and "absent.py" in ran.stdout and "Traceback" not in ran.stdout


def test_the_plugin_loads_nothing_unless_it_is_asked(project):
    loaded = "loaded: ['ridgemark', 'ridgemark.cli', 'ridgemark.cli.pytest_plugin']"
    assert loaded in run_pytest(project, "-s").stdout


def test_student_text_is_no_command_in_pytests_log(course, project):
    (project / "submit.py").write_text(course.NOISY)
    log = run_pytest(project, "--grade", "submit.py").stdout
    assert "forged" in log and "\x1b" not in log and "##[" not in log
    assert not any(line.lstrip().startswith("::") for line in log.splitlines())
