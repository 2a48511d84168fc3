"""Unsupervised learning: k-means, mixtures of Gaussians and principal components."""

import matplotlib.pyplot as plt
import numpy as np


def pairwise_sq_dists(A, B):
    """Return the (n, k) squared distances between the rows of A and those of B."""
    return ((A[:, None, :] - B[None, :, :]) ** 2).sum(axis=2)


def assign_clusters(X, centroids):
    """Return the index of the nearest centroid for each row."""
    return pairwise_sq_dists(X, centroids).argmin(axis=1)


def update_centroids(X, assignments, K):
    """Return the mean of each of the K clusters."""
    return np.array([X[assignments == j].mean(axis=0) for j in range(K)])


def inertia(X, centroids, assignments):
    """Return the sum of squared distances to the assigned centroids."""
    return float(((X - centroids[assignments]) ** 2).sum())


def run_kmeans(X, initial_centroids, max_iters=300):
    """Alternate the two steps max_iters times. Return the centroids and the last assignments."""
    centroids = initial_centroids
    for _ in range(max_iters):
        assignments = assign_clusters(X, centroids)
        centroids = update_centroids(X, assignments, len(centroids))
    return centroids, assignments


def gaussian_pdf(X, mean, cov):
    """Return the density of each row."""
    centred = X - mean
    exponent = -0.5 * np.sum(centred @ np.linalg.inv(cov) * centred, axis=1)
    return np.exp(exponent) / np.sqrt((2 * np.pi) ** len(mean) * np.linalg.det(cov))


def e_step(X, pi, means, covs):
    """Return the (n, K) responsibilities."""
    joint = np.column_stack([p * gaussian_pdf(X, m, c) for p, m, c in zip(pi, means, covs)])
    return joint / joint.sum(axis=1, keepdims=True)


def m_step(X, resp):
    """Return the new mixing weights, means and covariances."""
    totals = resp.sum(axis=0)
    means = resp.T @ X / totals[:, None]
    covs = np.array([(r * (X - m).T) @ (X - m) / t for r, m, t in zip(resp.T, means, totals)])
    return totals / len(X), means, covs


class PCA:
    def __init__(self, n_components):
        self.n_components = n_components

    def fit(self, X):
        """Find the mean and the leading directions."""
        self.mean = X.mean(axis=0)
        _, values, directions = np.linalg.svd(X - self.mean, full_matrices=False)
        self.directions = directions[: self.n_components]
        self.variances = values**2
        return self

    def reconstruct(self, X):
        """Return the rows after projecting them onto the leading directions and back."""
        return (X - self.mean) @ self.directions.T @ self.directions + self.mean

    def explained(self):
        """Return the share of the variance that the leading directions hold."""
        return self.variances[: self.n_components].sum() / self.variances.sum()


def silhouette(X, labels):
    """Return the mean silhouette.

    Args:
        X: array of shape (n, d)
        labels: cluster of each row, shape (n,)
    """
    distances, scores = np.sqrt(pairwise_sq_dists(X, X)), []
    for i, own in enumerate(labels):
        a = distances[i, labels == own].sum() / ((labels == own).sum() - 1)
        b = min(distances[i, labels == c].mean() for c in set(labels) if c != own)
        scores.append((b - a) / max(a, b))
    return np.mean(scores)


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(centre, 1, (100, 2)) for centre in (-4, 0, 5)])
    centroids, assignments = run_kmeans(X, X[[0, 100, 200]])
    print(inertia(X, centroids, assignments))
    pi, means, covs = np.full(3, 1 / 3), centroids, np.array([np.eye(2)] * 3)
    for _ in range(20):
        pi, means, covs = m_step(X, e_step(X, pi, means, covs))
    faces = rng.normal(size=(80, 36))
    pca = PCA(5).fit(faces)
    print(pca.explained(), np.abs(pca.reconstruct(faces) - faces).mean())
    plt.scatter(*X.T, c=assignments)
    plt.show()
