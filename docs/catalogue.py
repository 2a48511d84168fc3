"""Writes catalogue.md from the exercises: `python docs/catalogue.py`."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ridgemark.exercises import catalogue
from ridgemark.graders.exercise import Exercise

INTRODUCTION = """\
# Catalogue

`grade show ID` prints an exercise's statement and starter. "Varies with" names the objectives of
the [convention](conventions.md) that change its answer.
`python docs/catalogue.py` writes this page.
"""
NOTES = """\
## Options of the generators

An assignment sets these in an exercise's `fixed`, as in `fixed = { from_zeros = true }`.

| Option | Exercises | Effect |
|---|---|---|
| `from_zeros` | `ridge_gd_history`, `ridge_sgd_in_order`, `lasso_ista_fit` | The start is zeros |
| `from_zeros` | `ridge_sgd`, `softmax_sgd`, `logistic_minibatch` | The same |
| `small_start` | `lasso_ista` | The start is near 0, so that one step shows the threshold |
| `bias_settled` | `weights_converged` | The verdict never turns on the bias |
| `equal_folds` | `rmse_by_fold`, `cv_rmse_curve` | `k` divides the number of rows |
| `whole_folds` | `polynomial_fold_rmse` | Every point is in a fold |
| `unit_norm` | `lasso_step`, `lasso_cd` | Every column has length 1 |
| `fewest_steps` | `ridge_gd` | A number below which `steps` does not fall |

## Descent on random rows

`ridge_sgd`, `softmax_sgd` and `logistic_minibatch` accept any way of drawing rows: with or without
replacement, from any generator, or in turn. Their cases have so few distinct rows that the grader
works out the result of every possible draw, and accepts those alone. Losses must come from the same
draw as the weights.

Some cases make 32 draws from two distinct rows, and refuse the results that use only one of them.
That catches a batch which never changes and an ignored `batch_size`. Right code makes such a draw
on fewer than one case in a billion. Fixing `lr`, a positive `lam`, the batch size or the number of
steps or epochs can turn those cases into ones with equal rows, which do not catch these two faults.
"""


def _code_rows(exercises: list[Exercise]) -> Iterator[str]:
    yield "| Function | Task | Varies with | Mistakes listed |\n|---|---|---|---|"
    for e in exercises:
        call, mistakes = f"{e.id}({', '.join(e.arguments)})", len({m.id for m in e.mistakes})
        yield f"| `{call}` | {e.title} | {', '.join(e.objectives)} | {mistakes} |"


def page() -> str:
    lines, topics = [INTRODUCTION], catalogue.topics()
    for topic, ids in groupby(topics, topics.get):
        items = [catalogue.load(id) for id in ids]
        lines.append(f"## {topic.replace('_', ' ').capitalize()}\n")
        if topic == "questions":
            lines += ["| Id | Subject |\n|---|---|", *(f"| `{q.id}` | {q.title} |" for q in items)]
        else:
            lines += _code_rows(items)
        lines.append("")
    return "\n".join([*lines, NOTES])


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8")
