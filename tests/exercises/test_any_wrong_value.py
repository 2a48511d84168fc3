"""Whatever a function returns, it earns nothing and its diagnosis runs to the end."""

import pytest

from ridgemark.exercises import catalogue, notation
from ridgemark.reference import PRESETS

CODE = [id for id, topic in catalogue.topics().items() if topic != "questions"]
QUICK = ("sigmoid", "kfold_indices")
SPOILERS = [
    "np.asarray(v, float) * 1.37 + np.sin(np.asarray(v, float)) + 0.3",
    "np.asarray(v, float) * np.nan",
    "np.append(v, 1e308)",
    "np.zeros((0, 3))",
    "[v, [v], 'text']",
    "{'value': v}",
    "10**400",
    "None",
]


@pytest.mark.parametrize("spoiler", SPOILERS, ids=range(len(SPOILERS)))
@pytest.mark.parametrize(
    "id", [pytest.param(id, marks=() if id in QUICK else pytest.mark.slow) for id in CODE]
)
def test_a_spoilt_value_is_explained(mark, monkeypatch, id, spoiler):
    monkeypatch.setenv("RIDGEMARK_DEBUG", "1")
    exercise = catalogue.load(id)
    spoilt = "[spoil(v) for v in right(*a)]" if len(exercise.outputs) > 1 else "spoil(right(*a))"
    source = notation.solution_file([exercise], PRESETS["ng"], catalogue.load)
    source += f"\nright = {id}\ndef spoil(v): return {spoiler}\ndef {id}(*a): return {spoilt}\n"
    result = mark(source, id)[id]
    assert result.score == 0 and (result.message or result.fault_lines)
    if spoiler.startswith("{"):
        assert {mistake.id for mistake in result.mistakes} <= {"not-a-partition"}
