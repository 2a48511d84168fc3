"""Which pairs of a class are listed, in what order, and why."""

import ast
from pathlib import Path

import pytest
from disguises import LEVELS, disguised

from ridgemark.course.similarity.pairs import Comparison, Work

CORPUS = Path(__file__).parents[2] / "corpus"
LONG = """\
import numpy as np

def ridge(X, y, lam):
    U, s, Vt = np.linalg.svd(np.asarray(X, dtype=float), full_matrices=False)
    keep = s > s.max() * 1e-12
    shrink = np.where(keep, s / (s * s + lam), 0)
    return Vt.T @ (shrink * (U.T @ np.ravel(y)))

def cost(X, y, w):
    total = 0
    for row, label in zip(X, y):
        miss = sum(a * b for a, b in zip(row, w)) - label
        total += miss * miss
    return total / max(2 * len(y), 1)
"""
SHORT = LONG[: LONG.index("    keep")] + "    return Vt.T @ (s / (s * s + lam) * (U.T @ y))\n"
ANSWERS = ("ridge", "cost")


def listed(works):
    return [(pair.a, pair.b) for pair in Comparison(works).pairs]


def test_every_copy_is_listed_and_no_independent_pair(work):
    paths = [*CORPUS.glob("right/*.py"), *CORPUS.glob("syllabus/*.py")]
    texts = {path.stem: path.read_text(encoding="utf-8") for path in sorted(paths)}
    trees = map(ast.parse, texts.values())
    names = {n.name for tree in trees for n in tree.body if isinstance(n, ast.FunctionDef)}
    works = [work(id, text, names) for id, text in texts.items()]
    sources = [each.id for each in works if len(each.code.blocks) >= 4][:24]
    assert len(works) >= 30 and len(sources) == 24
    for number, id in enumerate(sources):
        works.append(work(f"{id}~", disguised(texts[id], 1 + number % 4, names), names))
    assert sorted(listed(works)) == sorted((id, f"{id}~") for id in sources)


@pytest.mark.parametrize("size", [2, 3, 5, 12, 30, 300])
def test_short_honest_solutions_are_not_listed(honest, size):
    for seed in range(1 + 60 // size):
        assert listed(honest(size, seed)) == []


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("size", [2, 30])
def test_a_copy_is_found_among_them(work, honest, size, level):
    copies = [work("a", LONG), work("b", disguised(LONG, level, ANSWERS))]
    assert listed([*honest(size), *copies]) == [("a", "b")]


def test_a_ring_does_not_make_its_code_common(work, honest):
    ring = [work(f"r{n}", disguised(LONG, 4, ANSWERS, n)) for n in range(6)]
    assert len(listed([*honest(30), *ring])) == 15


def test_a_helper_that_many_have_is_no_evidence(work, short_text):
    helper = LONG.replace("ridge", "by_svd").replace("def cost(X, y, w)", "def squares(X, y, w)")
    call = "lam):\n    assert_close(squares(X, y, by_svd(X, y, lam)))\n"
    texts = [helper + short_text(n).replace("lam):\n", call) for n in range(24)]
    works = [work(f"s{n:03}", text) for n, text in enumerate(texts)]
    assert len(works[0].code.blocks) == 4
    assert listed(works) == []


def test_the_matching_lines_are_given_for_both_sides(work, honest):
    ridge, cost = LONG.split("\n\n")[1:]
    moved = f"import numpy as np\n{cost}# Next\n{ridge}\n".replace(
        "    total = 0", "    total = 0 "
    )
    comparison = Comparison([*honest(10), work("a", LONG), work("b", moved)])
    (pair,) = comparison.pairs
    assert pair.reasons[0].startswith("100% of the shorter work has the same structure")
    assert sorted(
        (str(a.block), sorted(a.lines), str(b.block)) for a, b in comparison.matches(pair)
    ) == [
        ("submit.py, lines 3-7", [4, 5, 6, 7], "submit.py, lines 9-13"),
        ("submit.py, lines 9-14", [11, 12, 13, 14], "submit.py, lines 2-7"),
    ]


def test_identical_files_are_listed_however_common_and_in_linear_space(work):
    pairs = Comparison([work(f"s{n:03}", LONG) for n in range(200)]).pairs
    assert len({id for pair in pairs for id in (pair.a, pair.b)}) == 200
    assert len(pairs) < 250
    assert pairs[0].reasons == (
        "The code is identical, character for character. 200 students handed it in.",
    )


def test_untouched_starters_are_no_pair(work, honest):
    assert listed([*honest(5), *(work(id, LONG, given=[LONG]) for id in "ab")]) == []


def test_a_group_is_no_pair_but_its_copier_is(work):
    group = [work(id, LONG, group="one", headers=["a"]) for id in "ab"]
    assert listed(group) == []
    assert listed([*group, work("c", LONG)]) == [("a", "c"), ("b", "c")]


def test_a_header_is_enough_and_outranks_structure(work, honest):
    copies = [work("a", LONG), work("b", disguised(LONG, 4, ANSWERS))]
    works = [*honest(9), *copies, Work("y"), Work("z", headers=["y", "left the course"])]
    first, second = Comparison(works).pairs
    assert first.reasons == ("z handed in the header of the sheet dealt to y.",)
    assert (second.a, second.b) == ("a", "b")


@pytest.mark.parametrize(
    "first, second, said",
    [
        ({"mistakes": {"m": "No square."}},) * 2 + ("a mistake that nobody else made: No square.",),
        ({"convention": {"ridge": "mean"}}, {"fits": {"ridge": "mean"}}, "right for that of a."),
    ],
)
def test_a_clue_tips_a_pair_but_does_not_make_one(work, honest, first, second, said):
    others = honest(8)
    a, b = work("a", SHORT), work("b", disguised(SHORT, 3, ANSWERS))
    assert listed([*others, a, b]) == []
    (pair,) = Comparison([*others, a._replace(**first), b._replace(**second)]).pairs
    assert pair.reasons[-1].endswith(said)
    assert listed([*others[1:], a._replace(**first), others[0]._replace(**second)]) == []
