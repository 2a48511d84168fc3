"""The evidence of copying that `grade class` writes."""

import json
import re

from disguises import disguised

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.handout.header import header_lines
from ridgemark.course.tables.roster import read_roster
from ridgemark.course.variants.header_tasks import header_of
from ridgemark.course.variants.plan import Planner
from ridgemark.course.variants.variants import deal
from ridgemark.exercises import catalogue, notation

OWN = """\
import numpy as np

def sigmoid(z):
    z = np.asarray(z, dtype=float)  # </pre><script>alert(1)</script>\x1b[2J
    small = np.exp(-np.abs(z))
    return np.where(z >= 0, 1 / (1 + small), small / (1 + small))

def ridge(X, y, lam):
    rows, columns = X.shape
    extra = np.sqrt(lam) * np.eye(columns)[1:]
    stacked = np.vstack([X, extra])
    padded = np.concatenate([np.ravel(y), np.zeros(len(stacked) - rows)])
    Q, R = np.linalg.qr(stacked)
    return np.linalg.pinv(R) @ (Q.T @ padded)
"""
STARTER = "def sigmoid(z):\n    raise NotImplementedError\n"


def pairs(course):
    return {(row["id_a"], row["id_b"]): row["reasons"] for row in course.table("similar.csv")}


def test_copies_are_listed_shown_as_text_and_kept_by_a_rerun(course):
    course.roster = course.write(
        "roster.csv", "id,name\na,=1+1\nb,<i>B</i>\n" + "".join(f"{id},N\n" for id in "cdefgh")
    )
    texts = [OWN, disguised(OWN, 4, ["sigmoid", "ridge"]), course.RIGHT, course.RIGHT]
    texts += [STARTER, STARTER, course.HALF.partition("def ridge")[0]]
    course.hand_in({f"{id}/submit.py": text for id, text in zip("abcdefg", texts)})
    assert "similar.html (2): c and d, a and b" in course.run()
    identical, renamed = course.table("similar.csv")
    assert "identical" in identical["reasons"]
    assert (renamed["name_a"], renamed["shared_percent"]) == ("'=1+1", "100")
    assert renamed["lines_a"] == "submit.py, lines 8-14; submit.py, lines 3-6"
    assert [course.column()[id] for id in "abcd"] == ["10"] * 4
    page = (course.out / "similar.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)" in page and not re.search("<script|<i>|\x1b|src=", page)
    assert 'href="similar.html"' in (course.out / "report.html").read_text(encoding="utf-8")
    assert "similar" not in course.feedback("a").lower()

    (course.out / "similar.csv").unlink()
    assert "(7 unchanged)" in course.run()
    assert course.table("similar.csv") == [identical, renamed]
    assert (course.out / "similar.html").read_text(encoding="utf-8") == page

    course.hand_in({"b/submit.py": STARTER, "d/submit.py": STARTER})
    assert "Similar" not in course.run()
    assert (course.out / "similar.csv").read_text().splitlines() == [",".join(renamed)]


def test_a_header_numbers_and_a_convention_name_the_sheet_that_they_came_from(course):
    questions = ["q_ridge_by_hand", "q_descent_step", "q_loo_line", "q_log_loss"]
    course.assign(exercises=["ridge_cost", *questions], convention="random")
    course.enrol(*"abcdef")
    secret = {"format": 1, "secret": bytes(range(32)).hex(), "dealt": 0}
    course.write(course.toml.with_name(".assignment.secret"), json.dumps(secret))
    assignment = load_assignment(course.toml)
    variants = deal(assignment, read_roster(course.roster))
    plans = [Planner(assignment, official=True).plan(variant) for variant in variants]
    numbers = "".join(
        f"{task.spec.id} = {[key.value for key in task.keys]}\n" for task in plans[2].tasks[1:]
    )
    code = notation.solution_file(
        [catalogue.load("ridge_cost")], variants[0].convention, catalogue.load
    )
    header = header_lines(header_of(plans[0], variants[0]))
    course.hand_in({"b/submit.py": f"{header}\n{code}", "c/hw.py": numbers, "d/hw.py": numbers})
    course.run()
    found = pairs(course)
    assert found.keys() == {("a", "b"), ("c", "d")}
    assert found["a", "b"].startswith("b handed in the header of the sheet dealt to a.")
    assert "d gives what is wrong for their own sheet and right for that of c." in found["c", "d"]
    assert "On ridge_cost, the code of b is wrong for their own sheet" in found["a", "b"]
