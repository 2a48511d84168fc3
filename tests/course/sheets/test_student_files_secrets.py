"""What a handout must not give away."""

import json
import re
import zlib
from base64 import b64decode, b64encode

from pypdf import PdfReader

from ridgemark.course import grade
from ridgemark.course.handout.practice import read_practice
from ridgemark.course.variants.record import DealFiles

# The answer is a number that nothing else in a handout could spell by chance.
QUESTION = """
from ridgemark.graders.questions.question import Number, Question, Wrong


def generate(draw):
    a = draw.integer(1000, 9000)
    return {"a": a, "answer": Number(a * 987_653, [Wrong("added", "It is a sum.", a + 987_653)], 0)}


exercise = Question("q_product", generate, "Multiply {{ a }} by 987653.", "Long multiplication.")
"""


def unpacked(path):
    """The file, and all that is compressed or encoded in it."""
    content = path.read_bytes()
    header = "".join(re.findall(r"ridgemark-variant: ([\w+/=]+)", content.decode("latin-1")))
    parts = [content, zlib.decompress(b64decode(header)) if header else b""]
    if path.suffix == ".pdf":
        parts += [page.extract_text().encode() for page in PdfReader(path).pages]
    for start in re.finditer(rb"\x78[\x01\x5e\x9c\xda]", content):
        try:
            parts.append(zlib.decompressobj().decompress(content[start.start() :]))
        except zlib.error:
            continue
    return b"\n".join(parts)


def holders(folder, text):
    return {path.name for path in folder.iterdir() if text.encode() in unpacked(path)}


def test_no_handout_holds_the_secret_or_a_seed(mixed):
    secret = DealFiles(mixed.toml).secret()
    seeds = [getattr(task, "seed", None) for task in mixed.plan(official=True).tasks]
    words = [secret.hex(), b64encode(secret).decode(), mixed.variant().seed, *filter(None, seeds)]
    assert len(words) == 8
    for path in (*mixed.handout().iterdir(), mixed.out / "print.pdf"):
        content = unpacked(path)
        assert secret not in content and not [w for w in words if str(w).encode() in content]
    assert holders(mixed.handout(), "The root is missing.") == {"practice.ridgemark"}
    assert holders(mixed.handout(), "np.linalg.solve") == set()
    assert holders(mixed.handout(), "v002") == set()


def with_question(course, **settings):
    course = course(["q_product"], "ng", **settings)
    course.write("exercises/q_product.py", QUESTION)
    return course


def answer(course):
    return f"{course.plan(official=True).tasks[0].keys[0].value:.0f}"


def test_a_questions_answer_is_in_the_key_alone_whatever_the_templates_ask(course):
    course = with_question(course)
    course.write("templates/sheets/notebook_problem.md.j2", "{{ problem }}")
    course.printed()
    keys = {"key.pdf", "solution.py", "solution.ipynb", "practice.ridgemark"}
    assert holders(course.key(), answer(course)) == keys
    for giveaway in (answer(course), "Long multiplication", "It is a sum"):
        assert holders(course.handout(), giveaway) == set()


def test_practice_mode_marks_the_answer(course):
    course = with_question(course, practice_answers=True).printed()
    assert holders(course.handout(), answer(course)) == {"practice.ridgemark"}
    starter = course.handout("submit.py")
    blank = starter.read_text()
    for value, score in ((answer(course), 2), ("1", 0)):
        starter.write_text(blank.replace("= None", f"= {value}"))
        assert grade(starter).score == score


def test_only_their_owner_can_read_the_keys(mixed):
    assert (mixed.out / "keys").stat().st_mode & 0o077 == 0
    assert all(path.stat().st_mode & 0o077 == 0 for path in mixed.key().iterdir())


def test_memorizing_the_practice_file_earns_nothing_officially(mixed, tmp_path):
    stored = read_practice(mixed.handout("practice.ridgemark"))
    tasks = [
        t for t in stored.tasks if t.spec.id in ("ridge", "ridge_cost", "sigmoid", "row_norms")
    ]
    source = "import numpy as np\nkey = lambda args: str([np.asarray(a).tolist() for a in args])\n"
    shared = {}
    exec(source, shared)
    for task in tasks:
        table = {}
        for case in task.cases:
            values = [task.answer(case, name) for name in task.spec.returns]
            arguments = [case.inputs[name] for name in task.spec.arguments]
            table[shared["key"](arguments)] = values if len(values) > 1 else values[0]
        text = json.dumps(table, default=lambda array: array.tolist())
        source += f"def {task.spec.id}(*args):\n    return {text}.get(key(args), 0)\n"
    (tmp_path / "submit.py").write_text(source)
    assert mixed.graded(tmp_path / "submit.py", stored).score == 20
    assert mixed.graded(tmp_path / "submit.py", mixed.plan(official=True)).score == 0
