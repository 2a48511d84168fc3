"""Damaged files give a result or a refusal, and nothing else."""

import re
from random import Random

import pytest

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.tables.roster import anonymous, read_roster
from ridgemark.course.variants.variants import deal, recorded
from ridgemark.graders.errors import UsageError

ASSIGNMENT = """\
format = 1
title = "HW"
convention = "random"
due = 2030-03-01T23:59:00
timezone = "UTC"
libraries = ["scipy"]
visibility = "hidden"
only_defined = false
exercises = [
  "sigmoid",
  { id = "ridge_gd", points = 3, function = "f", returns = ["w"], fixed = { lam = 0, steps = 2 } },
  { id = "ridge", arguments = ["y", "X", "lam"], columns = true },
  { choose = 1, from = ["cv_error", "loocv_error"], points = 4 },
]
limits = { cpu_seconds = 5, memory_mb = 512 }
late = { per_day = 0.1, max_days = 2 }
extensions = { a = 2030-03-05 }
stand_ins = { utils = "assignment.toml" }
"""
VALUES = (
    *("0", "-1", "1e400", "nan", "2.5", "9223372036854775807", "true", '""', '"ridge"', '"."'),
    *("[]", "[[]]", "[1, 2]", '["a", 1]', "{}", "{ a = {} }", "[{}]", '"\\u0000"', '"\\u001b[2J"'),
    *("12:00:00", "0001-01-01", "9999-12-31T23:59:59-23:59", '"../x"', f'"{"x" * 5000}"'),
)
JSON_VALUES = ("0", "-1", "1e999", "NaN", "null", "true", '""', '"../x"', "[]", "[[]]", "{}")
ROSTER = 'Student,ID,SIS User ID,Section,Email\n"One, Student",41,007,A,a@example.edu\nTwo,42,,B,\n'


def with_other_values(text, pattern, values, stream):
    for _ in range(stream.randint(1, 2)):
        start, end = stream.choice([match.span() for match in re.finditer(pattern, text)])
        text = text[:start] + stream.choice(values) + text[end:]
    return text.encode()


def with_other_bytes(text, stream):
    content = bytearray(text.encode())
    for _ in range(stream.randint(1, 4)):
        at = stream.randrange(len(content))
        content[at : at + stream.randint(0, 3)] = [
            stream.choice(b"\"',;=[]{}./\\\n\r\t\0\x1b\xff0a")
        ]
    return bytes(content)


def accepted(path, contents, read):
    """What was read from those that were not refused. There must be some of each."""
    results, refusals = [], 0
    for content in contents:
        path.write_bytes(content)
        try:
            results.append(read(path))
        except UsageError as refusal:
            assert path.stem in str(refusal) or "dealt" in str(refusal), content
            assert str(refusal).isprintable() and len(str(refusal)) < 1000, content
            refusals += 1
    assert results and refusals
    return results


@pytest.fixture(params=[400, pytest.param(10_000, marks=pytest.mark.slow)])
def streams(request):
    return [Random(seed) for seed in range(request.param)]


@pytest.mark.filterwarnings("error")
def test_assignments(tmp_path, streams):
    value = r'(?<== )(\[[^][{]*\]|\{[^{}]*\}|[^\s,{[]+)|"\w+"'
    contents = [with_other_values(ASSIGNMENT, value, VALUES, stream) for stream in streams]
    contents += [with_other_bytes(ASSIGNMENT, stream) for stream in streams]
    for assignment in accepted(tmp_path / "assignment.toml", contents, load_assignment):
        assert assignment.entries and all(0 <= e.points <= 1000 for e in assignment.entries)


def test_rosters(tmp_path, streams):
    contents = [with_other_bytes(ROSTER, stream) for stream in streams]
    for students in accepted(tmp_path / "roster.csv", contents, read_roster):
        folders = {(tmp_path / student.id).resolve() for student in students}
        assert len(folders) == len(students)
        assert {folder.parent for folder in folders} == {tmp_path.resolve()}


@pytest.mark.parametrize("name", ["assignment.dealt.json", ".assignment.secret"])
def test_records_and_secrets(tmp_path, assign, known_secret, streams, name):
    assignment = assign(["ridge_cost", "q_soft_threshold"], convention="random")
    deal(assignment, anonymous(2))
    text, value = (tmp_path / name).read_text(), r'(?<=: )("[^"]*"|\w+|\[[^][]*\])|\b\d\b'
    contents = [with_other_values(text, value, JSON_VALUES, stream) for stream in streams]
    contents += [with_other_bytes(text, stream) for stream in streams]
    for variants in accepted(tmp_path / name, contents, lambda _: recorded(assignment)):
        assert [v.exercises for v in variants.values()] == [("ridge_cost", "q_soft_threshold")] * 2
