"""The scripts that install from the package index, as each platform runs them.

RIDGEMARK_TEST_PYTHON names another Python for the platforms to have.
"""

import os
import subprocess
import sys

import pytest
from platform_layouts import GitHub, Gradescope, PrairieLearn

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("confined")]
PYTHON = os.environ.get("RIDGEMARK_TEST_PYTHON", sys.executable)
WITH_SCIPY = "from scipy.special import expit as sigmoid\n"
PLOTS = """
import matplotlib.pyplot as plt
import pandas as pd

def stretch(x):
    plt.plot(x)
    return 3 * pd.Series(x).to_numpy()
"""


def installed(kind, bundle, folder):
    layout = kind(folder / f"installed-{kind.__name__}", PYTHON)
    layout.install(bundle)
    return layout


def test_gradescope(dealt, open_folder):
    if subprocess.run([PYTHON, "-c", "import ensurepip"]).returncode:
        pytest.skip("setup.sh would install a system package")
    layout = installed(Gradescope, dealt.bundle("gradescope"), open_folder)
    [package] = layout.root.glob("venv/lib/*/site-packages/ridgemark")
    assert package.stat().st_mode & 0o077 == 0
    source = dealt.key("1002") + "import scipy.linalg\nnp.linalg.solve = scipy.linalg.solve\n"
    source += PLOTS
    # Without Landlock it takes root, and a Python outside root's home.
    as_root = os.geteuid() == 0 and not os.path.realpath(PYTHON).startswith("/root/")
    for without in ["", "landlock"][: 1 + as_root]:
        layout.hand_in({"submit.py": source}, {"users": [{"email": "s2@example.edu"}]})
        layout.run({"RIDGEMARK_WITHOUT": without})
        assert layout.results()["score"] == 12, layout.results()
        assert ("uid" in layout.results()["extra_data"]["isolation"]) == bool(without)


def test_prairielearn(course, open_folder):
    layout = installed(PrairieLearn, course.bundle("prairielearn"), open_folder)
    layout.hand_in({"submit.py": course.HALF + WITH_SCIPY})
    ran = layout.run()
    assert layout.results().get("score") == 0.5, ran.stdout + ran.stderr


def test_github(course, open_folder):
    layout = installed(GitHub, course.bundle("github"), open_folder)
    layout.hand_in({"submit.py": course.HALF + WITH_SCIPY, "venv.py": "1 / 0", "pip.py": "1 / 0"})
    ran = layout.run()
    assert ran.returncode == 1 and "Practice score: 5/10" in layout.summary(), ran.stderr
    [package] = layout.root.glob("temp/*/lib/*/site-packages/ridgemark")
    assert (package / "graders").exists() and not (package / "reference").exists()
