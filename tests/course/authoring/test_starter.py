import ast
import json

import pytest
from support import ROOT

from ridgemark.course.authoring.parts import find_parts
from ridgemark.course.authoring.starter import starter
from ridgemark.graders.source.submission import open_submission


def starter_of(path):
    submission = open_submission(path)
    hidden = [part.name for part in find_parts(submission.main) if part.kind != "given"]
    return starter(submission.main, path.read_bytes(), hidden, submission.is_notebook)


@pytest.mark.parametrize(
    "text",
    [
        "def f(x): return x + 777\n",
        'def f(x):\n    """É."""; return 777\n',
        "def f(\n    x,\n):\n    # 777\n    return x\n    # 777\n",
        "def f(x):\n    return 777\ndef f(x):\n\treturn 777 * x\n",
        "def _aid(x):\r\n    return 777\r\ndef f(x):\r\n    return _aid(x)\r\n",
        "class C:\n  def f(self, x):\n    def g():\n      return 777\n    return g()\n",
        "def f(x):\n    return x\n# BEGIN SOLUTION\ny = 777\n# END SOLUTION\n",
    ],
)
def test_no_body_or_comment_is_left(text, tmp_path):
    (tmp_path / "hw.py").write_bytes(text.encode())
    blank = starter_of(tmp_path / "hw.py")
    assert "777" not in blank
    assert "raise NotImplementedError" in ast.unparse(ast.parse(blank))


def test_a_notebook_keeps_its_text_and_loses_its_outputs():
    blank = starter_of(ROOT / "tests/corpus/solutions/bias_apart.ipynb")
    assert json.loads(blank)["cells"][0]["cell_type"] == "markdown"
    assert "Return half the mean squared error." in blank
    assert "saved output" not in blank
    assert "np.exp" not in blank
