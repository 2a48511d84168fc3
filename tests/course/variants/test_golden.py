"""Sheets that are in students' hands must stay as they are under a new Ridgemark or NumPy.

Never regenerate golden/ to make these pass. tests/questions pins the questions' numbers.
"""

import json
import shutil
from pathlib import Path

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.tables.roster import anonymous
from ridgemark.course.variants.plan import Planner
from ridgemark.course.variants.variants import deal, recorded

GOLDEN = Path(__file__).parent / "golden"


def golden(name):
    return json.loads((GOLDEN / name).read_text("utf-8"))


def golden_class(folder):
    for name in ("assignment.toml", "record.json"):
        shutil.copy(GOLDEN / name, folder / name.replace("record", "assignment.dealt"))
    return load_assignment(folder)


def test_the_same_secret_deals_the_same_class(tmp_path, known_secret):
    deal(load_assignment(shutil.copy(GOLDEN / "assignment.toml", tmp_path)), anonymous(8))
    record = json.loads((tmp_path / "assignment.dealt.json").read_text())
    # A new deal adds options, which need format 2, and changes nothing else.
    assert all(student["convention"].pop("options") for student in record["students"])
    assert {**record, "format": 1} == golden("record.json")


def test_an_old_record_still_means_the_same_sheet(tmp_path, known_secret):
    assignment = golden_class(tmp_path)
    plan = Planner(assignment, official=True).plan(recorded(assignment)["v001"])
    assert {t.spec.id: t.convention.describe(t.exercise.objectives) for t in plan.tasks[:3]} == {
        "ridge_cost": "RSS + λ‖w‖²/2, w[0] free",
        "logistic_gd": "L/2 + λ‖w‖²/N, w[0] free, labels 0/1",
        "lasso_cd": "RSS/2N + λ‖w‖₁/N, w[0] free",
    }
