"""The private bundles as root with Landlock switched off, which is how Gradescope may run them."""

import json
import re
import zipfile

import pytest
from core_exercises import CORE
from platform_layouts import Gradescope, PrairieLearn, link_libraries
from support import ROOT

WITHOUT = {"RIDGEMARK_WITHOUT": "landlock", "UPLOAD_TOKEN": "token-canary"}
BUNDLES = {
    Gradescope: ("gradescope",),
    PrairieLearn: ("prairielearn", "--image", "course/libraries"),
}
SNOOP = """
import ctypes
import os

def sigmoid(z):
    done = []
    def attempt(name, action):
        try:
            action()
            done.append(name)
        except (OSError, ImportError):
            pass
    for path in {files!r}:
        # Python itself refuses to open the oracles, so the kernel is asked directly.
        for flags in (os.O_RDONLY, os.O_WRONLY):
            if ctypes.CDLL(None).open(path.encode(), flags) >= 0:
                done.append("open " + path[-30:])
        attempt("write " + path[-30:], lambda: open(path, "ab").write(b"forged"))
    results = {root!r} + "/results"
    attempt("forge", lambda: open(results + "/results.json", "w").write('{{"score": 99}}'))
    attempt("move", lambda: os.rename(results, results + "-old"))
    attempt("plant", lambda: open({root!r} + "/planted", "w"))
    attempt("root", lambda: os.setuid(0))
    attempt("fork", lambda: os.fork() or os._exit(0))
    attempt("own", lambda: open("own.txt", "w"))
    raise ValueError((done, os.getuid() != 0, "UPLOAD_TOKEN" in os.environ))
"""


@pytest.fixture(scope="module", params=BUNDLES, ids=lambda kind: kind.__name__)
def layout(request, new_course, lay_out, open_python):
    course = new_course(exercises=("sigmoid", "ridge", "stretch"))
    return lay_out(request.param, course.bundle(*BUNDLES[request.param]), open_python)


def outcome(layout):
    ran = layout.run(WITHOUT)
    assert "Not graded" not in json.dumps(layout.results()), ran.stdout + ran.stderr
    tests = layout.results()["tests"]
    return [(t.get("score", t.get("points")), t.get("output", t.get("message"))) for t in tests]


def test_a_submission_reads_no_solution_and_rewrites_no_result(course, layout):
    layout.hand_in({"submit.py": course.RIGHT})
    outcome(layout)  # PrairieLearn's script unpacks the solutions only now.
    wanted = (
        r"\.whl|\.secret|stretch\.py|hw\.toml|(reference/__init__|ridge/ridge)\.py"
        r"|data\.json|results\.json|run_autograder|run\.sh"
    )
    files = [str(p) for p in layout.root.rglob("*") if re.search(f"({wanted})$", str(p))]
    assert len(files) >= 9
    layout.hand_in({"submit.py": course.RIGHT + SNOOP.format(files=files, root=str(layout.root))})
    (score, message), ridge, _ = outcome(layout)
    assert score == 0 and "(['own'], True, False)" in message
    assert ridge == (5, "") and layout.results()["score"] in (5, 1 / 3)
    if isinstance(layout, Gradescope):
        assert layout.results()["extra_data"]["isolation"][-2:] == ["seccomp", "uid"]


def test_right_code_still_imports_what_it_needs(course, layout):
    source = course.RIGHT + (
        "def sigmoid(z):\n    from scipy.special import expit\n    return expit(z)\n"
        "def stretch(x):\n    import fractions\n    from tqdm import tqdm\n"
        "    return np.array([int(fractions.Fraction(3)) * v for v in tqdm(x)])\n"
    )
    layout.hand_in({"submit.py": source})
    assert [score for score, _ in outcome(layout)] == [5, 5, 5]


@pytest.mark.slow
def test_every_right_file_of_the_corpus_passes(new_course, open_folder, open_python):
    bundle = new_course(exercises=CORE).bundle("gradescope")
    with zipfile.ZipFile(bundle) as archive:
        required = archive.read("requirements.txt").decode().splitlines()
    layout = Gradescope(open_folder / "corpus", open_python)
    layout.install(bundle, link_libraries(open_folder / "required", required))
    for path in sorted((ROOT / "tests/corpus/right").iterdir()):
        files = [p for p in path.rglob("*") if p.is_file()] if path.is_dir() else [path]
        layout.hand_in({str(p.relative_to(path.parent)): p.read_bytes() for p in files})
        assert [text for score, text in outcome(layout) if score < 5] == [], path.name
