from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, slips
from ridgemark.reference.neighbours import knn_classify, winner

from ..shared.neighbours import (
    ORDER_IS_IRRELEVANT,
    flawed_neighbours,
    neighbour_problem,
    neighbour_slips,
)
from ..shared.options import is_usual, overlooked
from ..shared.problems import Inputs, classes


def generate(draw: Draw) -> Inputs:
    if not is_usual(draw.convention, "vote_ties"):
        # Few votes among many classes are often tied.
        k, count = draw.choice(3, 4, 2, 5, 4, 6), draw.choice(3, 4)
        return neighbour_problem(draw, k, lambda n: classes(draw, n, count))
    k, count = draw.choice(3, 5, 3, 4, 7, 1), draw.choice(3, 2, 3, 4)

    def one_winner(labels: Array) -> Any:
        votes = np.sort(np.equal.outer(labels, np.arange(count)).sum(axis=1))
        return votes[:, -1] > votes[:, -2]

    return neighbour_problem(draw, k, lambda n: classes(draw, n, min(count, n)), one_winner)


def flawed(c: Case, vote: Any = None, **parts: Any) -> Array:
    return flawed_neighbours(c, vote or (lambda labels, far: winner(labels, c.convention)), **parts)


def nearest_wins_ties(labels: Array, far: Array) -> Any:
    return labels[np.bincount(labels)[labels].argmax()]


slip = slips(flawed)

exercise = Exercise(
    knn_classify,
    generate,
    title="Nearest neighbours, for classes",
    statement=r"""
        `X` has shape $(N, d)$, and `y` holds the class of each of its rows, a whole number from
        $0$ up. `X_new` has shape $(M, d)$, and $1 \leq k < N$.

        Return the $M$ predicted classes: for each row of `X_new`, the commonest class among the
        $k$ rows of `X` that are nearest to it in
        {{ choice("distance").words }}, which between two rows $a$ and
        $b$ is ${{ choice("distance").text }}$. Each neighbour has one vote.
        Use the features as they are.
        {% if option("vote_ties") == "none" -%}
        There are no ties, either for the $k$-th place or in a vote.
        {%- else -%}
        There is no tie for the $k$-th place. If several classes share the most votes, predict
        {{ choice("vote_ties").text }}.
        {%- endif %}
    """,
    solution="""
        def knn_classify(X, y, X_new, k):
            predictions = []
            for x in X_new:
                distances = np.linalg.norm(X - x, {{ choice("distance").code }}axis=1)
                votes = list(y[np.argsort(distances)[:k]])
                {%- if option("vote_ties") == "none" %}
                predictions.append(max(votes, key=votes.count))
                {%- else %}
                most = max(map(votes.count, votes))
                tied = [vote for vote in votes if votes.count(vote) == most]  # the nearest first
                predictions.append({{ choice("vote_ties").code }})
                {%- endif %}
            return np.array(predictions)
    """,
    outputs={"classes": 1},
    options=("distance", "vote_ties"),
    cases=48,
    mistakes=[
        *neighbour_slips(slip),
        # The wrong neighbours may tie in a vote, which code settles in one of two ways.
        *(
            mistake._replace(when=lambda convention: convention.has_default_options)
            for mistake in neighbour_slips(partial(slip, vote=nearest_wins_ties))
            if mistake.returns
        ),
        overlooked(
            "vote_ties", "A tied vote goes to the lowest class; your sheet has another rule."
        ),
        slip(
            "position-not-class",
            "It returns the winner's position among the classes that got votes, not its class.",
            vote=lambda labels, far: np.unique(labels, return_counts=True)[1].argmax(),
        ),
        slip(
            "count-not-class",
            "It returns the winner's number of votes, not its class.",
            vote=lambda labels, far: np.bincount(labels).max(),
        ),
        slip(
            "largest-label",
            "It returns the highest class among the neighbours, not the commonest.",
            vote=lambda labels, far: labels.max(),
        ),
        slip(
            "labels-averaged",
            "The classes are averaged and rounded, which is a vote only when there are two.",
            vote=lambda labels, far: np.round(labels.mean()),
        ),
        slip(
            "labels-averaged",
            "The classes are averaged; they are names, so count their votes.",
            vote=lambda labels, far: labels.mean(),
        ),
        slip(
            "distance-weighted",
            "Nearer rows get a larger vote; each of the k has one.",
            vote=lambda labels, far: np.bincount(labels, 1 / far).argmax(),
        ),
        slip(
            "indices-as-labels",
            "The vote is over the neighbours' row numbers, not over their classes in y.",
            target=lambda c: np.arange(len(c.y)),
        ),
    ],
    properties=[ORDER_IS_IRRELEVANT],
)
