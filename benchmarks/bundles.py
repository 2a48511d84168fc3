"""Each bundle's own script on a right and a wrong submission, and what the pytest plugin costs."""

import sys
from statistics import median

from core_exercises import right_source
from harness import Bench, assignment_toml
from platform_layouts import GitHub, Gradescope, Layout, PrairieLearn, link_libraries

_BUNDLES = (
    (Gradescope, "gradescope.zip", ()),
    (GitHub, "template", ()),
    (PrairieLearn, "question", ("--image", "course/libraries")),
)
_BUG = "\n\n_right = ridge\n\n\ndef ridge(X, y, lam):\n    return _right(X, y, 2 * lam)\n"


def measure(bench: Bench) -> None:
    toml = bench.write("bundles/assignment.toml", assignment_toml())
    libraries = link_libraries(toml.parent)
    local = bench.time([bench.grade, bench.write("bundles/submit.py", right_source())]).wall
    for kind, name, options in _BUNDLES:
        platform, out = kind.__name__, toml.with_name(name)
        built = bench.once([bench.grade, "bundle", platform.lower(), toml, "--out", out, *options])
        bench.row(f"{platform} bundle, built", f"{built.wall * 1000:.0f} ms")
        layout = kind(toml.with_name(platform))
        layout.install(out, libraries)
        for label, source in (("right", right_source()), ("wrong", right_source() + _BUG)):
            wall = _seconds(bench, layout, source, label == "right")
            bench.ratio(f"{platform} bundle, {label} file", wall, local, "a right `grade FILE`")
    _plugin(bench)


def _seconds(bench: Bench, layout: Layout, source: str, right: bool) -> float:
    command = ["env", "-i", *(f"{k}={v}" for k, v in layout.env.items()), *layout.command]
    is_github, samples = isinstance(layout, GitHub), []
    for _ in range(1 + bench.runs):
        layout.hand_in({"submit.py": source})
        samples.append(bench.once(command, layout.folder, int(is_github and not right)).wall)
    if not is_github:  # Its exit status has told already.
        tests = layout.results()["tests"]
        earned = [t.get("score", t.get("points")) for t in tests]
        most = [t.get("max_score", t.get("max_points")) for t in tests]
        if not any(earned) or (earned == most) != right:
            raise RuntimeError(f"The bundle misjudged its file: {layout.results()}")
    return median(samples[1:])


def _plugin(bench: Bench) -> None:
    test = bench.write("other-project/test_one.py", "def test_one():\n    assert 1 + 1 == 2\n")
    pytest = [sys.executable, "-m", "pytest", "-q"]
    loaded, without = bench.by_turns(pytest, [*pytest, "-p", "no:ridgemark"], cwd=test.parent)
    bench.ratio("Another project's pytest run", loaded, without, "without our plugin", most=1.05)
