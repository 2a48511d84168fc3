"""Remembers the best that each exercise has earned, so that `--keep-best` can lower nobody."""

from collections.abc import Mapping

from ridgemark.graders.report import points

from .jobs import HandinResult
from .rows import GradeRow


def best_shares(known: Mapping[str, float], *results: HandinResult | None) -> dict[str, float]:
    """Return the highest share of its points that each exercise has in any of these."""
    best = dict(known)
    for marked in filter(None, results):
        exercises = marked.report.exercises
        for id, result in zip(marked.ids or [result.id for result in exercises], exercises):
            if result.score and result.max_score:
                best[id] = max(best.get(id, 0), result.score / result.max_score)
    return best


def higher_before(
    row: GradeRow, best: Mapping[str, float], maxima: Mapping[str, float]
) -> dict[str, float]:
    """Return the earlier score of each exercise that now earns less."""
    present = {mark.id: mark.score for mark in row.marks}
    earlier = {id: points(share * maxima[id]) for id, share in best.items() if id in maxima}
    return {id: score for id, score in earlier.items() if score > present.get(id, 0)}
