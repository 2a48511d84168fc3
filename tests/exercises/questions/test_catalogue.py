"""What holds for every question of the catalogue."""

import json
import re
from collections import Counter
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

from ridgemark.course.authoring.soundness import CONVENTIONS
from ridgemark.exercises import catalogue
from ridgemark.graders.oracles.verify_question import verify_question
from ridgemark.graders.questions.answer_key import Choice
from ridgemark.graders.questions.marking import judged
from ridgemark.graders.report import Result
from ridgemark.reference import Convention, Objective
from ridgemark.reference.convention import SCALES

IDS = [id for id in catalogue.topics() if id.startswith("q_")]
GOLDEN = Path(__file__).with_name("golden.json")
every_question = pytest.mark.parametrize("question", [catalogue.load(id) for id in IDS], ids=IDS)


def draws(question, count):
    courses = list(CONVENTIONS.values())
    return [question.draw(seed, courses[seed % len(courses)]) for seed in range(count)]


@every_question
@pytest.mark.parametrize("count", [150, pytest.param(3000, marks=pytest.mark.slow)])
def test_it_is_sound(question, count):
    courses = list(CONVENTIONS.values())
    assert verify_question(question, courses if count > 150 else courses[-1:], count) == []


@pytest.mark.parametrize("id", [id for id in IDS if catalogue.load(id).objectives])
@pytest.mark.slow
def test_it_is_sound_under_every_convention_that_can_be_dealt(id):
    scales = [Objective(loss, penalty) for loss in SCALES for penalty in SCALES]
    layouts = [(False, "first"), (False, "last"), (True, "first"), (True, "last")]
    courses = [Convention(s, s, s, *layout) for s in scales for layout in layouts]
    assert verify_question(catalogue.load(id), courses, 200) == []


@every_question
def test_no_known_mistake_earns_full_marks_and_none_is_misnamed(question):
    for drawn in draws(question, 30):
        keys = drawn.keys
        assert all(key.wrong and all(wrong.message for wrong in key.wrong) for key in keys)
        for id in {wrong.id for key in keys for wrong in key.wrong}:
            values = [{w.id: w.value for w in key.wrong}.get(id, key.value) for key in keys]
            result = judged(Result("q", "missing", 0, 2), values, [k.blank for k in keys], keys)
            assert result.score < 2 and {mistake.id for mistake in result.mistakes} <= {id}


@every_question
def test_it_has_a_title_and_a_worked_solution_that_the_statement_does_not_show(question):
    posed = question.pose(0, Convention())
    assert question.title and len(posed.working) > 40
    assert posed.answer_source not in posed.statement + posed.starter
    assert not re.search(r"\{\{|\{%|np\.(float|int)|array\(", posed.statement + posed.working)


@every_question
def test_classmates_cannot_pass_on_the_words_of_a_listed_answer(question):
    answers = Counter()
    for drawn in draws(question, 60):
        answer = drawn.values["answer"]
        parts = answer if type(answer) is list else [answer]
        listed = [isinstance(part, Choice) and not part.marked for part in parts]
        said = zip(parts, drawn.keys, listed)
        answers[tuple(part.right if words else key.value for part, key, words in said)] += 1
    assert max(answers.values()) <= 24


def fingerprint(question):
    def settled(value):
        # Off the round numbers, where the last bit could decide which way a value is rounded.
        return value if isinstance(value, str) else f"{value + np.pi * 1e-8:.5f}"

    facts = [
        ([settled(key.value) for key in drawn.keys], drawn.data_file, len(drawn.redraws))
        for drawn in draws(question, 60)
    ]
    first = question.pose(0, Convention()).answer_source.partition(" = ")[2]
    return f"{first} {sha256(json.dumps(facts).encode()).hexdigest()[:12]}"


@every_question
def test_a_sheet_printed_today_is_marked_alike_by_any_later_python_or_numpy(question):
    """A change here moves the answers to sheets that are already handed out."""
    assert fingerprint(question) == json.loads(GOLDEN.read_text())[question.id]
