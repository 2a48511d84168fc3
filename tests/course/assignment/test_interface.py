"""An entry that cannot work is refused, with its cause, before any student meets it."""

from random import Random

import pytest

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.assignment.interface import read_interface
from ridgemark.course.assignment.toml_table import TomlTable
from ridgemark.exercises import catalogue
from ridgemark.graders.errors import UsageError
from ridgemark.reference import PRESETS, Objective, Scale


def read(**keys):
    return read_interface(TomlTable({"id": "ridge", **keys}, ""), catalogue.load("ridge"))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"arguments": ["nobias(X)"]}, "Did you mean no_bias"),
        ({"arguments": ["column(z)"]}, "names z, but ridge has"),
        ({"arguments": ["X @ y"]}, "not one of an adapter's forms"),
        ({"arguments": ["a=X", "y"]}, "without a keyword"),
        ({"arguments": ["bias(lam)"]}, "lam cannot be laid out"),
        ({"arguments": ["-" * 400 + "X"]}, "longer than 300"),
        ({"returns": ["self.w = w"]}, "Class.method"),
        ({"returns": ["a = bias(w)", "a = no_bias(w)"]}, "different names"),
        ({"returns": ["_"]}, "no value to judge"),
        ({"before": ["self.fit(X)"]}, "is for a method"),
        ({"function": "A.b", "before": ["fit(X)"]}, "neither `self.name = value`"),
        ({"shares": [1, 2]}, "a number for each of w"),
        ({"convention": {"ridge": {"loss": "1/K"}}}, "a factor from"),
        ({"also": [{"function": "f"}]}, "not a key here"),
    ],
)
def test_a_fault_is_named(keys, cause):
    with pytest.raises(UsageError, match=cause):
        read(**keys)


def test_a_convention_is_written_out():
    written = {"like": "uw", "ridge": {"loss": "1/(2N)", "penalty": 2}, "ones": "last"}
    ridge = Objective(Scale(2, 1), Scale(0.5, 0))
    assert read(convention=written).convention == PRESETS["uw"]._replace(ridge=ridge, ones="last")


def test_any_text_is_read_or_refused():
    stream, accepted = Random(0), 0
    forms = [
        *("bias({})", "no_bias({})", "column({})", "list({})", "int({})", "sqrt({})", "{}.T"),
        *("{}[9]", "{}[-1]", "{} / 0", "2 * {}", "({},)", "{{1: {}}}", "a.b({})", "k={}", "{}("),
        *("self.a = {}", "result[0] = {}", "self.f({})", "mean({})", "shuffled_index({})", "*{}"),
    ]
    for _ in range(300):
        text = stream.choice(["X", "y", "lam", "w", "loss", "_", "1e999", "''", "None"])
        for _ in range(stream.randrange(4)):
            text = stream.choice(forms).format(text)
        key = stream.choice(["arguments", "returns", "before", "construct"])
        try:
            accepted += bool(read(function="A.b", **{key: [text]}))
        except UsageError:
            continue
    assert 20 < accepted < 280


def test_an_assignment_extends_a_preset(tmp_path):
    path = tmp_path / "ours.toml"
    path.write_text(
        'format = 1\nextends = "dlai"\nwithout = ["sigmoid"]\n'
        'exercises = [{ function = "predict", points = 9 }, "ridge"]\n'
    )
    ours, preset = load_assignment(path), load_assignment("dlai")
    assert [e.name for e in ours.entries] == [*(e.name for e in preset.entries[1:]), "ridge"]
    assert ours.entries[2] == preset.entries[3]._replace(points=9)
    assert ours.rules.stand_ins == preset.rules.stand_ins
