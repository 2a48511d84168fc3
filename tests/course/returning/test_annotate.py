"""A file with feedback in it is still the student's program, and the feedback is only text."""

import ast
import json
import random
import re
from pathlib import Path

import nbformat
import pytest
from markdown_it import MarkdownIt

from ridgemark.course.returning.annotate import Note, annotated

HOSTILE = "coding: utf-16 ✓\rimport os\x0c\x00\n%% ```\n</pre><script>x</script> $a$ \\\n\ud800"
AWKWARD = '''\
#!/usr/bin/env python
# coding: latin-1
"""Über
two lines."""
@staticmethod
def f(x,
      y):
\tif x and \\
   y:
\t\treturn f"""a
{x}"""
\x0c
g = f'''


def without_notes(text):
    return re.sub(r"(?m)^[ \t]*#>.*\n", "", text)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_note_on_every_line_leaves_the_program_as_it_was(newline):
    content = AWKWARD.replace("\n", newline).encode("latin-1")
    notes = [Note(None, line, HOSTILE) for line in range(-1, 20)]
    returned = annotated("hw.py", content, HOSTILE, notes)
    assert returned.startswith(content[:39]) and returned.count(b"<script>") == 22
    assert ast.dump(ast.parse(returned)) == ast.dump(ast.parse(content))


def test_a_note_stands_above_its_line_even_in_code_that_does_not_parse():
    code = "\ufeffdef f(x):\n        y = (\n 1)\n    print y\n    return y\n"
    text = annotated("hw.py", code.encode(), "HW1: 0/5", [Note(None, 4, "Old.")]).decode()
    assert text.startswith("\ufeff#> Feedback") and "#> HW1: 0/5\n" in text
    assert " 1)\n    #> Old.\n    print y\n" in text


@pytest.mark.parametrize("minor", [4, 5])
def test_a_notebook_stays_valid_and_its_feedback_stays_text(minor):
    new = nbformat.v4
    sources = ["%%time\nx = 1", "def f():\n    return 1"]
    cells = [*map(new.new_code_cell, sources), new.new_markdown_cell("Because.", id="feedback-0")]
    book = json.loads(json.dumps(new.new_notebook(cells=cells)))
    if minor == 4:
        book["nbformat_minor"] = minor
        for cell in book["cells"]:
            del cell["id"]
    notes = [Note(1, 1, "Top."), Note(2, 2, HOSTILE), Note(3, 1, HOSTILE), Note(9, 1, "Lost.")]
    returned = json.loads(annotated("hw.ipynb", json.dumps(book).encode(), HOSTILE, notes))
    ids = [cell["id"] for cell in returned["cells"] if "id" in cell]
    assert len(set(ids)) == (5 if minor == 5 else 0)
    nbformat.validate(returned)
    summary, timed, function, remark, answer = (cell["source"] for cell in returned["cells"])
    assert (timed, answer) == ("%%time\n#> Top.\nx = 1", "Because.")
    assert without_notes(function) == sources[1] and "Lost." in summary
    for text in (summary, remark):
        assert [t.type for t in MarkdownIt().parse(text)][3:] == ["fence"]


def test_a_large_notebook_loses_only_its_outputs():
    output = nbformat.v4.new_output("stream", text="x" * 400_000)
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("f()", outputs=[output])])
    cell = json.loads(annotated("hw.ipynb", json.dumps(book).encode(), "", []))["cells"][1]
    assert (cell["source"], cell["outputs"]) == ("f()", [])


def test_a_damaged_file_still_gives_the_feedback():
    rng, corpus = random.Random(0), Path(__file__).parents[2] / "corpus/right"
    for name in ("colab.ipynb", "plain_script.py") * 40:
        content = bytearray((corpus / name).read_bytes()[: rng.choice([0, 50, 3000, 10**6])])
        for _ in range(rng.randrange(4)):
            place = rng.randint(0, len(content))
            content[place : place + 1] = rng.choice([b"\0", b"\xff", b'"""', b"[", b"\\", b"\r"])
        notes = [Note(2 if name.endswith("b") else None, rng.randrange(90), "The note.")]
        returned = annotated(name, bytes(content), "The score.", notes)
        assert b"The score." in returned and b"The note." in returned
        if name.endswith(".ipynb"):
            assert json.loads(returned)["cells"][0]["cell_type"] == "markdown"
