import matplotlib.pyplot as plt
import numpy as np


class PolynomialRegression:
    def __init__(self, degree: int = 1, reg_lambda: float = 1e-8):
        self.degree = degree
        self.reg_lambda = reg_lambda
        self.weight = None

    @staticmethod
    def polyfeatures(X: np.ndarray, degree: int) -> np.ndarray:
        """Expand X, of shape (n, 1), into its powers from 1 to degree."""
        return np.hstack([X**power for power in range(1, degree + 1)])

    def fit(self, X: np.ndarray, y: np.ndarray):
        """Standardize the powers, add ones, and keep the ridge weights in self.weight."""
        powers = self.polyfeatures(X, self.degree)
        self.centre, self.spread = powers.mean(axis=0), powers.std(axis=0)
        design = np.c_[np.ones(len(X)), (powers - self.centre) / self.spread]
        penalty = self.reg_lambda * np.eye(self.degree + 1)
        penalty[0, 0] = 0
        self.weight = np.linalg.solve(design.T @ design + penalty, design.T @ y)

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return the predictions as a column."""
        powers = (self.polyfeatures(X, self.degree) - self.centre) / self.spread
        return np.c_[np.ones(len(X)), powers] @ self.weight


def mean_squared_error(a: np.ndarray, b: np.ndarray) -> float:
    """Return the mean squared difference of two columns."""
    return float(np.mean((a - b) ** 2))


def learningCurve(Xtrain, Ytrain, Xtest, Ytest, reg_lambda, degree):
    """Return the training and test errors of fits to the first i + 1 rows."""
    n = len(Xtrain)
    errorTrain, errorTest = np.zeros(n), np.zeros(n)
    for i in range(1, n):
        model = PolynomialRegression(degree, reg_lambda)
        model.fit(Xtrain[: i + 1], Ytrain[: i + 1])
        errorTrain[i] = mean_squared_error(model.predict(Xtrain[: i + 1]), Ytrain[: i + 1])
        errorTest[i] = mean_squared_error(model.predict(Xtest), Ytest)
    return errorTrain, errorTest


def train(x: np.ndarray, y: np.ndarray, _lambda: float) -> np.ndarray:
    """Return the (d, k) ridge weights, for x of shape (n, d) and y of shape (n, k)."""
    return np.linalg.solve(x.T @ x + _lambda * np.eye(x.shape[1]), x.T @ y)


def predict(x: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Return the class with the highest score for each row."""
    return np.argmax(x @ w, axis=1)


def one_hot(y: np.ndarray, num_classes: int) -> np.ndarray:
    """Return a row of zeros with a single one for each label."""
    return np.eye(num_classes)[y]


def main():
    table = np.loadtxt("data/curve.dat", delimiter=",")
    X, y = table[:, [0]], table[:, [1]]
    model = PolynomialRegression(degree=8, reg_lambda=0)
    model.fit(X, y)
    plt.plot(X, model.predict(X))
    plt.show()


if __name__ == "__main__":
    main()
