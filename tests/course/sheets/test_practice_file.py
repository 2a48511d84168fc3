"""The practice file and the starter's header: faithful when whole, a clear refusal when not."""

import copy
import io
import json
import struct
import zlib
from base64 import b64encode
from itertools import product
from random import Random

import numpy as np
import pytest

from ridgemark.course import grade
from ridgemark.course.handout.header import MARKER, StoredRules, header_lines, read_header
from ridgemark.course.handout.practice import parse_practice
from ridgemark.course.variants.practice_writer import frozen
from ridgemark.exercises import catalogue
from ridgemark.graders.errors import RidgemarkError, UnusableSubmission, UsageError
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.tasks.frozen_task import LARGEST_PART, FrozenTask, deflate, inflate
from ridgemark.graders.tasks.frozen_values import NotData, pack, unpack
from ridgemark.reference import PRESETS

SIGNATURE = b"Ridgemark practice 1\n"
ODD_VALUES = [
    *(None, True, 0, -1, 1e308, 10**30, float("nan"), "", "x", "\x1b[2J"),
    *([], [[]], {}, ["Close"], ["dict", 1], ["eval", "1"], {"array": 1}),
]
CODE = [id for id, topic in catalogue.topics().items() if topic != "questions"]
WRONG = """
def ridge(X, y, lam): return np.linalg.lstsq(X, y, rcond=None)[0]
def ridge_cost(w, X, y, lam): return 1.0, w
def sigmoid(z): return 1 / (1 + np.exp(z))
def holdout_split(n, n_val, rng): return np.arange(n_val), np.arange(n_val, n)
def row_norms(X): return (X**2).sum(axis=1)
q_decay_factor, q_fit_figure = 0.5, ("a", "b")
"""


def split(content):
    """By the manual's description of the format."""
    stream, parts = io.BytesIO(content[len(SIGNATURE) + 4 :]), []
    while size := stream.read(4):
        parts.append(stream.read(*struct.unpack("<I", size)))
    return parts


def joined(parts):
    body = b"".join(struct.pack("<I", len(part)) + part for part in parts)
    return SIGNATURE + struct.pack("<I", zlib.crc32(body)) + body


def mutated(data, random):
    """With one value, somewhere inside, replaced or removed."""
    if not (isinstance(data, list | dict) and data) or random.random() < 0.1:
        return random.choice(ODD_VALUES)
    data = copy.copy(data)
    key = random.choice(list(data)) if isinstance(data, dict) else random.randrange(len(data))
    if random.random() < 0.1:
        del data[key]
    else:
        data[key] = mutated(data[key], random)
    return data


def header_with(content):
    return f"{MARKER} {b64encode(zlib.compress(content)).decode()}\n"


@pytest.fixture
def content(mixed):
    return mixed.handout("practice.ridgemark").read_bytes()


@pytest.mark.parametrize("id", CODE)
def test_a_frozen_task_is_the_live_one(id):
    live = OracleTask(catalogue.load(id)._replace(cases=3), PRESETS["caltech"])
    stored = FrozenTask(live.spec, frozen(live), "damaged")
    for case, copied in zip(live.cases, stored.cases, strict=True):
        for name in live.spec.arguments:
            np.testing.assert_equal(copied.inputs[name], case.inputs[name])
            assert type(copied.inputs[name]) is type(case.inputs[name]) or np.isscalar(
                case.inputs[name]
            )
    for ours, theirs in zip(live.expected, stored.expected):
        np.testing.assert_equal(theirs, ours)
    named = {s.findings[0].id for output in live.spec.returns for s in stored.suspects(output)}
    # A mistake about an option, such as the step schedule, cannot be made where that is unset.
    possible = {
        mistake.id
        for mistake, output in product(live.known_mistakes, live.spec.returns)
        if mistake.on in ("", output) and shows(live, mistake, output)
    }
    assert possible and named >= possible


def shows(task, mistake, output):
    outcomes = [task.suspect([mistake], output).on(index) for index in range(len(task.cases))]
    return any(
        outcome == "crash" if isinstance(outcome, str | None) else outcome.distance(right) > 1
        for outcome, right in zip(outcomes, (task.answer(case, output) for case in task.cases))
    )


@pytest.mark.parametrize("value", [np.sin, 1j, np.array([1j]), {1}, np.array([None])])
def test_only_data_is_stored(value):
    with pytest.raises(NotData):
        pack([value])


def test_only_expectations_are_built():
    with pytest.raises(LookupError):
        unpack(["eval", "1"])


def test_an_exercise_that_is_not_data_is_left_out_with_a_warning(course):
    course = course(["sigmoid", "row_norms"])
    own = (course.folder / "exercises/row_norms.py").read_text()
    odd = "class Odd(Close):\n    pass\n\n\nexercise = Exercise("
    own = own.replace("exercise = Exercise(", odd).replace(
        "mistakes=", "expect={'result': lambda case: Odd(case.result)}, mistakes="
    )
    course.write("exercises/row_norms.py", "from ridgemark.graders.expectations import Close" + own)
    assert "row_norms is left out of the practice files" in course.printed().done.stdout
    report = grade(course.key("solution.py"))
    assert report.score == 5 and any("Not checked: row_norms" in note for note in report.notes)
    assert course.graded(course.key("solution.py"), course.plan(official=True)).score == 10


def test_damage_in_transit_is_refused(content):
    random = Random(0)
    assert joined(split(content)) == content
    damaged = [
        b"",
        content + b"\n",
        content.replace(b"\n", b"\r\n"),
        content.replace(b"1", b"2", 1),
    ]
    for at in (random.randrange(len(content)) for _ in range(100)):
        damaged += [content[:at], content[:at] + bytes([content[at] ^ 4]) + content[at + 1 :]]
    for bad in damaged:
        with pytest.raises(UsageError, match="practice.ridgemark is damaged"):
            parse_practice(bad)


@pytest.mark.parametrize("count", [60, pytest.param(1500, marks=pytest.mark.slow)])
def test_malformed_content_is_graded_or_refused(content, mixed, tmp_path, count, monkeypatch):
    monkeypatch.delenv("RIDGEMARK_DEBUG", raising=False)  # As users run it.
    (tmp_path / "submit.py").write_text("import numpy as np" + WRONG)
    parts, refused = split(content), 0
    for seed in range(count):
        random, changed = Random(seed), list(parts)
        at = random.choice([0, random.randrange(len(parts))])
        changed[at] = deflate(mutated(inflate(parts[at]), random))
        try:
            stored = parse_practice(joined(changed))
            # Only the task that changed, for speed.
            task = (at - 1) // 2 if at else seed % 7
            report = mixed.graded(
                tmp_path / "submit.py", stored._replace(tasks=stored.tasks[task:][:1])
            )
        except RidgemarkError:
            refused += 1
        else:
            assert "\\u001b" not in json.dumps(report.to_json()), seed
    assert 0 < refused < count


def test_a_malformed_question_is_marked_or_refused(mixed, tmp_path):
    (tmp_path / "submit.py").write_text('q_decay_factor, q_fit_figure = 0.5, ("a", "b")')
    *head, entries = inflate(split(mixed.key("practice.ridgemark").read_bytes())[0])
    questions, refused = [entry for entry in entries if "question" in entry], 0
    for random in map(Random, range(200)):
        index = deflate([*head, [mutated(random.choice(questions), random)]])
        try:
            mixed.graded(tmp_path / "submit.py", parse_practice(joined([index])))
        except UsageError:
            refused += 1
    assert 0 < refused < 200


def test_a_practice_file_past_its_limits_is_refused(content):
    index, *rest = split(content)
    mark, title, rules, entries = inflate(index)
    bomb = zlib.compress(struct.pack("<II", 4 * LARGEST_PART, 0) + b" " * (4 * LARGEST_PART), 1)
    deep = zlib.compress(struct.pack("<II", 10**5, 0) + b"[" * 10**5)
    many = deflate([mark, title, rules, [{"left_out": "x"}] * 501])
    endless = deflate([mark, title, [[10**9, 1, 512], *rules[1:]], entries])
    for parts in ([bomb], [deep], [many], [endless, *rest], [index, *[b""] * 10**5]):
        with pytest.raises(UsageError, match="is damaged"):
            parse_practice(joined(parts))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "  \n").replace("# ridgemark", "#ridgemark").encode(),
        lambda text: ("import math\n\n" + text).encode(),
    ],
)
def test_a_header_survives_editors(mixed, tmp_path, saved):
    (tmp_path / "submit.py").write_bytes(saved(mixed.key("solution.py").read_text("utf-8")))
    report = grade(tmp_path / "submit.py")
    assert (report.title, report.score) == ("HW1", 20)
    assert any("Not checked: row_norms" in note for note in report.notes)


def test_a_header_with_a_line_lost_or_past_its_limit_is_refused(mixed):
    lines = header_lines(read_header(mixed.handout("submit.py").read_text(), "")).splitlines(True)
    texts = ["".join(lines[:n] + lines[n + 1 :]) for n in range(len(lines))]
    for text in (*texts, header_with(b" " * 2**25), header_with(b"[" * 10**5), MARKER + " é"):
        with pytest.raises(UnusableSubmission, match="copy them again from your starter"):
            read_header(text, "submit.py")


@pytest.mark.parametrize("count", [40, pytest.param(600, marks=pytest.mark.slow)])
def test_a_malformed_header_is_graded_or_refused(mixed, tmp_path, count):
    whole = read_header(mixed.handout("submit.py").read_text(), "")
    header = json.loads(json.dumps(whole._replace(rules=StoredRules.of(whole.rules))))
    assert read_header(header_with(json.dumps(header).encode()), "") == whole
    refused = 0
    for seed in range(count):
        text = header_with(json.dumps(mutated(header, Random(seed))).encode())
        (tmp_path / "submit.py").write_text(
            text + "def sigmoid(z): return 1 / (1 + 2.718281828**-z)"
        )
        try:
            report = grade(tmp_path / "submit.py")
        except RidgemarkError as error:
            refused += 1
            assert error.exit_code == 2, seed
        else:
            assert "\\u001b" not in json.dumps(report.to_json(), allow_nan=False), seed
    assert 0 < refused < count
