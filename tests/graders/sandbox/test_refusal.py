"""A refused library may be called for show, but no result may come from it."""

import json

import pytest
from support import run_grade

HEADER = "from sklearn.metrics import mean_squared_error as mse\nimport statsmodels.api as sm\n"


def sigmoid(*lines):
    body = "".join(f"    {line}\n" for line in ("s = 1 / (1 + np.exp(-z))", *lines, "return s"))
    return f"{HEADER}def sigmoid(z):\n{body}"


@pytest.mark.parametrize(
    "line",
    [
        "print(mse(z, s), f'{mse(z, s):.3f}', '%.2f' % mse(z, s), round(np.sqrt(mse(z, s)), 2))",
        "history = [mse(z, s), mse(s, z)]; print(np.mean(history))",
        "print(sm.OLS(s, z).fit().summary())",
        "assert np.allclose(s, sm.Logit(s, z).cdf(z))",
        "a, b = sm.tools.split(z)",
    ],
)
def test_a_value_that_is_only_shown_costs_nothing(mark, line):
    result = mark(sigmoid(line), "sigmoid")["sigmoid"]
    assert result.status == "passed", result.message


@pytest.mark.parametrize(
    "line",
    [
        "s = sm.Logit(s, z).cdf(z)",
        "s = s + 0 * mse(z, z)",
        "s = s + float(mse(z, z))",
        "s = np.array(sm.families.links.Logit().inverse(z))",
        "if mse(z, z) < 1: s = s * 1",
        "s = [z, s][np.argmin([mse(z, s), mse(s, s)])]",
        "for part in sm.tools.split(z): pass",
    ],
)
def test_a_result_that_depends_on_it_fails_by_name(mark, line):
    result = mark(sigmoid(line), "sigmoid")["sigmoid"]
    assert result.score == 0
    assert [mistake.id for mistake in result.mistakes] == ["library-not-allowed"]


@pytest.mark.parametrize("without", ["", "landlock,seccomp,uid"])
def test_removing_the_import_hooks_does_not_lift_the_ban(tmp_path, without):
    pytest.importorskip("sklearn")
    lines = [
        "import builtins, importlib, sys",
        "builtins.__import__ = importlib.__import__",
        "sys.meta_path[:] = [f for f in sys.meta_path if isinstance(f, type)]",
        "import sklearn.linear_model",
    ]
    (tmp_path / "submit.py").write_text("import numpy as np\n" + sigmoid(*lines))
    done = run_grade(tmp_path / "submit.py", "--json", "-", env={"RIDGEMARK_WITHOUT": without})
    (result,) = json.loads(done.stdout)["exercises"]
    assert result["score"] == 0 and "scikit-learn" in result["message"]


def test_landlock_hides_its_files_unless_it_is_allowed(mark, launcher):
    sklearn = pytest.importorskip("sklearn")
    if "landlock" not in launcher.layers:
        pytest.skip("this host has no Landlock")
    # The C library opens the file without Python's knowledge.
    opens = f"assert __import__('ctypes').CDLL(None).open({sklearn.__file__.encode()}, 0) >= 0"
    source = sigmoid(opens).removeprefix(HEADER)
    assert "AssertionError" in mark(source, "sigmoid")["sigmoid"].message
    assert mark(source, "sigmoid", libraries=("sklearn",))["sigmoid"].score == 5
