"""A name is followed to the statement that really defines it."""

import pytest

from ridgemark.graders.source.submission import open_submission

SIBLINGS = {
    "lib.py": "import math\ndef real(z): return z\nf = real",
    "alone/f.py": "\n\ndef f(z): return z",
    "hop.py": "from lib import *",
    "circle.py": "from main import f",
    "pkg/__init__.py": "from .inner import f",
    "pkg/inner.py": "def f(z): return z",
}


@pytest.fixture
def opened(tmp_path):
    def write_and_open(text):
        (tmp_path / "pkg").mkdir()
        (tmp_path / "alone").mkdir()
        for name, content in {**SIBLINGS, "main.py": text}.items():
            (tmp_path / name).write_text(content)
        return open_submission(tmp_path / "main.py")

    return write_and_open


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("from lib import f", "lib.py:2"),
        ("from lib import real as f", "lib.py:2"),
        ("from hop import *", "lib.py:2"),
        ("import lib as l\nf = l.real", "lib.py:2"),
        ("from pkg import f", "pkg/inner.py:1"),
        ("import pkg.inner\nf = pkg.inner.f", "pkg/inner.py:1"),
        ("from alone import f", "alone/f.py:3"),
        ("def f(): pass\nfrom lib import *", "lib.py:2"),
        ("from lib import *\ndef f(): pass", "main.py:2"),
        ("def f(): pass\nfrom absent import f", "main.py:1"),
        ("def f(): pass\nf = f()", "main.py:1"),
        ("try:\n    from absent import f\nexcept ImportError:\n    from lib import f", "lib.py:2"),
        ("from math import exp as f", "main.py:1"),
        ("f = 1\nf = 2", "main.py:2"),
        ("def f(:\n    pass", "main.py:1"),
        ("from absent import f", None),
        ("from lib import missing as f", None),
        ("from circle import f", None),
        ("from math import *", None),
    ],
)
def test_where_a_name_is_defined(opened, text, place):
    found = opened(text).definition("f")
    assert (found and str(found.location)) == place


def test_a_module_named_after_its_function_is_that_functions_home(opened):
    submission = opened("import alone.f as f\ndef g(): pass")
    assert submission.home("f").main.file == "alone/f.py"
    assert submission.home("g") is submission


def test_a_stand_in_is_found_even_if_it_was_looked_for_before(opened):
    submission = opened("from utils import *")
    assert submission.definition("f") is None
    submission.stand_ins = {"utils": "def f(): pass"}
    assert submission.definition("f").location.file == "utils.py (stand-in)"
