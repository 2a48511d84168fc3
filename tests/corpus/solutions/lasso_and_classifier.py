import matplotlib.pyplot as plt
import numpy as np

RNG = np.random.RandomState(seed=7)


def step(X, y, weight, bias, _lambda, eta):
    """Take one step of ISTA, and return the new weight and bias."""
    residual = X @ weight + bias - y
    bias = bias - 2 * eta * residual.sum()
    weight -= 2 * eta * X.T @ residual
    return np.sign(weight) * np.maximum(np.abs(weight) - 2 * eta * _lambda, 0), bias


def loss(X, y, weight, bias, _lambda):
    """Return the sum of squares plus the L1 penalty."""
    return np.sum((X @ weight + bias - y) ** 2) + _lambda * np.abs(weight).sum()


def convergence_criterion(weight, old_w, bias, old_b, convergence_delta):
    """Return whether no weight, nor the bias, moved by as much as the delta."""
    return max(np.abs(weight - old_w).max(), abs(bias - old_b)) < convergence_delta


def train(X, y, _lambda=0.01, eta=0.00001, convergence_delta=1e-4, start_weight=None, start_bias=None):
    """Step until the criterion holds, and return the weight and bias."""
    weight = np.zeros(X.shape[1]) if start_weight is None else start_weight.copy()
    bias = start_bias or 0.0
    while True:
        old_w, old_b = weight.copy(), bias
        weight, bias = step(X, y, weight, bias, _lambda, eta)
        if convergence_criterion(weight, old_w, bias, old_b, convergence_delta):
            return weight, bias


class BinaryLogReg:
    def __init__(self, _lambda=1e-3):
        self._lambda = _lambda
        self.weight = None
        self.bias = 0.0

    def mu(self, X, y):
        """Return the probability of each row's own label."""
        return 1 / (1 + np.exp(-y * (self.bias + X @ self.weight)))

    def loss(self, X, y):
        """Return the mean log loss plus the penalty."""
        return -np.log(self.mu(X, y)).mean() + self._lambda * self.weight @ self.weight

    def gradient_J_weight(self, X, y):
        """Return the gradient for the weights."""
        return -X.T @ (y * (1 - self.mu(X, y))) / len(y) + 2 * self._lambda * self.weight

    def gradient_J_bias(self, X, y):
        """Return the slope for the bias."""
        return -np.mean(y * (1 - self.mu(X, y)))

    def predict(self, X):
        """Return -1 or 1 for each row."""
        return np.sign(self.bias + X @ self.weight)

    def misclassification_error(self, X, y):
        """Return the share of rows that are predicted wrongly."""
        return np.mean(self.predict(X) != y)

    def step(self, X, y, learning_rate=1e-4):
        """Take one step of gradient descent."""
        for_weight, for_bias = self.gradient_J_weight(X, y), self.gradient_J_bias(X, y)
        self.weight = self.weight - learning_rate * for_weight
        self.bias = self.bias - learning_rate * for_bias

    def train(self, X_train, y_train, X_test, y_test, learning_rate=1e-2, epochs=30, batch_size=100):
        """Train on random batches, and return the losses and errors after each epoch."""
        history = {"train_losses": [], "train_errors": [], "test_losses": [], "test_errors": []}
        if self.weight is None:
            self.weight = np.zeros(X_train.shape[1])
        for _ in range(epochs):
            for _ in range(len(y_train) // batch_size):
                rows = RNG.choice(len(y_train), batch_size, replace=False)
                self.step(X_train[rows], y_train[rows], learning_rate)
            history["train_losses"].append(self.loss(X_train, y_train))
            history["train_errors"].append(self.misclassification_error(X_train, y_train))
            history["test_losses"].append(self.loss(X_test, y_test))
            history["test_errors"].append(self.misclassification_error(X_test, y_test))
        return history


if __name__ == "__main__":
    X = RNG.randn(200, 50)
    y = X[:, :5].sum(axis=1) + RNG.randn(200)
    weight, bias = train(X, y, 20.0, 1e-4)
    print(loss(X, y, weight, bias, 20.0))
    digits = np.load("data/digits.npz")
    history = BinaryLogReg().train(digits["x"], digits["y"], digits["x_test"], digits["y_test"])
    plt.plot(history["train_losses"])
    plt.savefig("losses.png")
