import json
import random
from base64 import b64encode

import pytest

from ridgemark.course import grade
from ridgemark.course.handout.hand_answers import find_answers, read_work
from ridgemark.course.sheets.student_files import SheetMaker
from ridgemark.course.variants.variants import variant_of
from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import HandItem

ITEMS = HandItem("why", "written", 4), HandItem("curve", "plot", 2)
LISTED = """[
  { id = "why", kind = "written", points = 4, text = "Why?" },
  { text = "Some words between the problems." },
  "sigmoid",
  { id = "curve", kind = "plot", points = 2, text = "Plot it." },
]"""
PNG = b"\x89PNG\r\n\x1a\n"
PLOT = {"output_type": "display_data", "data": {"image/png": b64encode(PNG).decode() + "\n"}}


@pytest.fixture
def handout(assign, tmp_path):
    assignment = assign(LISTED)
    return SheetMaker(assignment, tmp_path).files_for(variant_of(assignment, None)).handout


def found(files):
    encoded = {name: c if isinstance(c, bytes) else c.encode() for name, c in files.items()}
    return find_answers(ITEMS, read_work(encoded))


def states(files):
    return [answer.state for answer in found(files).values()]


def test_answers_are_found_in_a_notebook_whatever_it_has_lost(handout):
    assert states(handout) == ["blank", "blank"]

    def variants(cells):
        bare = [{k: v for k, v in cell.items() if k not in ("id", "metadata")} for cell in cells]
        colab = [{**plain, "metadata": {"id": cell["id"]}} for plain, cell in zip(bare, cells)]
        unstated = [cell for cell in cells if "Staff mark" not in "".join(cell["source"])]
        return [{"a.ipynb": json.dumps({"cells": each})} for each in (bare, colab, unstated)]

    cells = json.loads(handout["submit.ipynb"])["cells"]
    assert all(states(files) == ["blank", "blank"] for files in variants(cells))
    by_id = {cell["id"]: cell for cell in cells}
    by_id["answer-why"]["source"] = "Because."
    by_id["answer-curve"].update(source="plot()", outputs=[PLOT])
    for files in variants(cells):
        assert [p.content for p in found(files)["why"].parts] == ["Because."]
        assert [p.kind for p in found(files)["curve"].parts] == ["code", "image"]
    own = [
        {"cell_type": "markdown", "source": "Because."},
        {"cell_type": "code", "outputs": [PLOT]},
    ]
    assert states({"a.ipynb": json.dumps({"cells": own})}) == ["unclear", "unclear"]


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ('why = "Small."', "Small."),
        ('why: str = ("a "\n  "b")', "a b"),
        ('why = "$\\theta \\nabla \\beta$"', r"$\theta \nabla \beta$"),
        ('def f(:\n  pass\nwhy = """\n  a\n  b\n"""', "a\nb"),
        ('why = f"{x} is small"', 'why = f"{x} is small"'),
        ("why = 'It's small'\nx = 1", "why = 'It's small'"),
        ('if __name__ == "__main__":\n    why = "a"', 'if __name__ == "__main__":\n    why = "a"'),
        ('why = r"""\nWrite your answer here.\n"""\n# It is small.\n', "# It is small."),
        ('why = "Write your answer here."', None),
        ("# why: it is small\nx = 1", "# why: it is small"),
        ("why = None", None),
        ('why = "  "', None),
        ('nowhy = "a"', None),
    ],
)
def test_a_script_answers_with_the_string_of_that_name(code, shown):
    parts = found({"a.py": code})["why"].parts
    assert [part.content.strip() for part in parts] == ([shown] if shown else [])


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"figs/Curve-1.PNG": PNG}, ["blank", "answered"]),
        ({"a.py": 'curve = "f.png"', "f.png": PNG}, ["blank", "answered"]),
        ({"a.py": 'curve = "f.png"'}, ["blank", "blank"]),
        ({"why.md": "Because.", "data.txt": "1 2"}, ["answered", "blank"]),
        ({"Figure_1.png": PNG}, ["unclear", "unclear"]),
        ({"report.pdf": b"%PDF"}, ["unclear", "unclear"]),
    ],
)
def test_files_beside_the_work(files, expected):
    assert states(files) == expected


def test_a_damaged_notebook_raises_nothing():
    draw = random.Random(1)
    junk = [None, 1, "x", "\ud800", [], [1], {}, {"data": 1}, [PLOT], {"tags": 1}, {"a": {"b": 1}}]
    keys = ("cell_type", "source", "outputs", "metadata", "attachments", "id")
    for _ in range(300):
        cell = {"cell_type": draw.choice(["code", "markdown"]), "source": "why = 1"}
        cell |= {key: draw.choice(junk) for key in draw.sample(keys, 3)}
        kept = {"cell_type": "markdown", "id": "answer-why", "source": "Because."}
        assert states({"a.ipynb": json.dumps({"cells": [cell, kept]})})[0] == "answered"


def test_a_student_is_told_what_is_answered(handout, tmp_path):
    path = tmp_path / "submit.py"
    path.write_text(handout["submit.py"].replace("Write your answer here.", "Because."))
    report = grade(path)
    why, curve = report.exercises[1:]
    assert (why.status, why.message) == (
        "passed",
        "Answered in submit.py. Its 4 points come later.",
    )
    assert curve.status == "missing" and "curve.png" in curve.message
    assert report.max_score == 5
    (tmp_path / "curve.png").write_bytes(PNG)
    assert grade(path).exercises[2].status == "passed"


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('id = "a b", kind = "plot", points = 1, text = "x"', "a Python name"),
        ('id = "a", kind = "essay", points = 1, text = "x"', "one of written, plot"),
        ('id = "a", kind = "plot", text = "x"', "points is missing"),
        ('id = "sigmoid", kind = "plot", points = 1, text = "x"', "twice"),
        ('id = "a", kind = "plot", points = 1, text = "x", rubric = { Good = 2 }', "from -1 to 1"),
    ],
)
def test_a_wrong_item_is_refused(assign, entry, cause):
    with pytest.raises(UsageError, match=cause):
        assign(f'["sigmoid", {{ {entry} }}]')
