import numpy as np
from ridgemark.graders.exercise import Exercise

def kmeans_step(X, centres):
    nearest = np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=1)
    return np.array([X[nearest == j].mean(axis=0) for j in range(len(centres))])

def generate(draw):
    n, d, k = draw.integer(5, 20), draw.integer(2, 3), draw.integer(2, 4)
    while True:  # Until no row is equally near to two centres.
        X = draw.numbers(n, d)
        centres = np.array(draw.shuffled(X)[:k])
        distances = np.sort(np.linalg.norm(X[:, None] - centres, axis=2))
        if (distances[:, 1] - distances[:, 0]).min() > 1e-3:
            return {"X": X, "centres": centres}

exercise = Exercise(kmeans_step, generate, title="One step of k-means", statement=r"""
    Give each row of `X`, of shape $(N, d)$, to the row of `centres`, of shape $(k, d)$, that is
    nearest in Euclidean distance. There are no ties, and every centre gets a row.
    Return the mean of each centre's rows, with shape $(k, d)$.
""")

from ridgemark.graders.exercise import Mistake

def by_manhattan(case):
    nearest = np.abs(case.X[:, None] - case.centres).sum(axis=2).argmin(axis=1)
    return np.array([case.X[nearest == j].mean(axis=0) for j in range(len(case.centres))])

manhattan = Mistake("manhattan", "It sums absolute differences, not squares.", returns=by_manhattan)
exercise = exercise._replace(mistakes=[manhattan], cases=60)
