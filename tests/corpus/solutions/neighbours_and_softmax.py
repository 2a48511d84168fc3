import numpy as np


class KNearestNeighbor:
    def __init__(self):
        pass

    def train(self, X, y):
        self.X_train = X
        self.y_train = y

    def compute_distances_two_loops(self, X):
        """Return the (num_test, num_train) Euclidean distances."""
        dists = np.zeros((len(X), len(self.X_train)))
        for i in range(len(X)):
            for j in range(len(self.X_train)):
                dists[i, j] = np.sqrt(np.sum((X[i] - self.X_train[j]) ** 2))
        return dists

    def compute_distances_one_loop(self, X):
        """Return the same distances, with one loop."""
        return np.array([np.sqrt(((self.X_train - row) ** 2).sum(axis=1)) for row in X])

    def compute_distances_no_loops(self, X):
        """Return the same distances, with no loop."""
        squares = (X**2).sum(axis=1)[:, None] + (self.X_train**2).sum(axis=1)
        return np.sqrt(squares - 2 * X @ self.X_train.T)

    def predict_labels(self, dists, k=1):
        """Return the commonest of the k nearest labels. The smaller label wins a tie."""
        y_pred = np.zeros(len(dists))
        for i, row in enumerate(dists):
            y_pred[i] = np.bincount(self.y_train[np.argsort(row)[:k]]).argmax()
        return y_pred


def softmax_loss_naive(W, X, y, reg):
    """Return the mean cross-entropy with its penalty, and the gradient for W, of shape (D, C)."""
    loss, dW = 0.0, np.zeros_like(W)
    for i in range(len(X)):
        scores = X[i] @ W
        scores -= scores.max()
        loss += np.log(np.exp(scores).sum()) - scores[y[i]]
        p = np.exp(scores) / np.exp(scores).sum()
        p[y[i]] -= 1
        dW += np.outer(X[i], p)
    return loss / len(X) + reg * np.sum(W * W), dW / len(X) + 2 * reg * W


def softmax_loss_vectorized(W, X, y, reg):
    """Return the same two values, with no loop."""
    scores = X @ W
    scores -= scores.max(axis=1, keepdims=True)
    logs = scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))
    rows = np.arange(len(X))
    slopes = np.exp(logs)
    slopes[rows, y] -= 1
    return -logs[rows, y].mean() + reg * np.sum(W * W), X.T @ slopes / len(X) + 2 * reg * W


class Softmax:
    def __init__(self):
        self.W = None

    def train(self, X, y, learning_rate=1e-3, reg=1e-5, num_iters=100, batch_size=200, verbose=False):
        """Descend on random batches, and return the loss of each."""
        if self.W is None:
            self.W = 0.001 * np.random.randn(X.shape[1], y.max() + 1)
        history = []
        for it in range(num_iters):
            rows = np.random.choice(len(X), batch_size)
            loss, grad = softmax_loss_vectorized(self.W, X[rows], y[rows], reg)
            history.append(loss)
            self.W -= learning_rate * grad
            if verbose and it % 100 == 0:
                print(it, loss)
        return history

    def predict(self, X):
        """Return the class with the highest score for each row."""
        return (X @ self.W).argmax(axis=1)


images, classes = np.random.randn(500, 300), np.random.randint(10, size=500)
knn = KNearestNeighbor()
knn.train(images[:450], classes[:450])
print(knn.predict_labels(knn.compute_distances_no_loops(images[450:]), k=5))
images = np.hstack([images, np.ones((500, 1))])
model = Softmax()
model.train(images, classes, learning_rate=1e-7, reg=2.5e4, num_iters=150000, verbose=True)
print(np.mean(model.predict(images) == classes))
