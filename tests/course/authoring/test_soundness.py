import pytest

from ridgemark.course.authoring.soundness import proofs


def test_an_entry_is_verified_through_its_adapter(tmp_path):
    entry = 'id = "lasso_cost"\nfunction = "cost"\nreturns = ["1e-15 * cost"]'
    (tmp_path / "assignment.toml").write_text(f"[[exercises]]\n{entry}\n")
    found = dict(proofs(str(tmp_path), (), quick=True))
    assert "a constant earns the points" in found["cost"].problems[0]


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["ng", "epfl", "dlai", "uw446", "cs231n", "gatech"])
def test_each_preset_is_sound(preset):
    assert {name: s.problems for name, s in proofs(preset, (), quick=True) if s.problems} == {}
