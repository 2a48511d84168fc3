import numpy as np


class Regression:
    def __init__(self):
        pass

    def rmse(self, pred, label):
        """Return the root mean square error of two (N, 1) arrays."""
        return np.sqrt(np.mean((pred - label) ** 2))

    def construct_polynomial_feats(self, x, degree):
        """Return the powers 0 to degree: (N, degree + 1) for (N,), or (N, degree + 1, D)."""
        return np.stack([x**power for power in range(degree + 1)], axis=1)

    def predict(self, xtest, weight):
        """Return the (N, 1) predictions."""
        return xtest @ weight

    def linear_fit_closed(self, xtrain, ytrain):
        """Return the (1 + D, 1) weights, by the pseudo-inverse."""
        return np.linalg.pinv(xtrain) @ ytrain

    def linear_fit_GD(self, xtrain, ytrain, epochs=5, learning_rate=0.001):
        """Descend from zeros. Return the weights, and the RMSE after each epoch."""
        weight, history = np.zeros((xtrain.shape[1], 1)), []
        for _ in range(epochs):
            weight += learning_rate * xtrain.T @ (ytrain - xtrain @ weight) / len(xtrain)
            history.append(self.rmse(self.predict(xtrain, weight), ytrain))
        return weight, history

    def linear_fit_SGD(self, xtrain, ytrain, epochs=100, learning_rate=0.001):
        """Descend row by row, in order. Return the weights, and the RMSE after each step."""
        weight, history = np.zeros((xtrain.shape[1], 1)), []
        for _ in range(epochs):
            for i in range(len(xtrain)):
                row = xtrain[i : i + 1]
                weight += learning_rate * row.T @ (ytrain[i : i + 1] - row @ weight)
                history.append(self.rmse(self.predict(xtrain, weight), ytrain))
        return weight, history

    def ridge_fit_closed(self, xtrain, ytrain, c_lambda):
        """Return the ridge weights. The bias is not penalized."""
        penalty = c_lambda * np.eye(xtrain.shape[1])
        penalty[0, 0] = 0
        return np.linalg.pinv(xtrain.T @ xtrain + penalty) @ xtrain.T @ ytrain

    def ridge_fit_GD(self, xtrain, ytrain, c_lambda, epochs=500, learning_rate=1e-7):
        """As linear_fit_GD, with the penalty."""
        weight, history = np.zeros((xtrain.shape[1], 1)), []
        for _ in range(epochs):
            pull = c_lambda * weight
            pull[0] = 0
            weight -= learning_rate * (xtrain.T @ (xtrain @ weight - ytrain) + pull) / len(xtrain)
            history.append(self.rmse(self.predict(xtrain, weight), ytrain))
        return weight, history

    def ridge_fit_SGD(self, xtrain, ytrain, c_lambda, epochs=100, learning_rate=0.001):
        """As linear_fit_SGD, with the penalty shared among the rows."""
        weight, history = np.zeros((xtrain.shape[1], 1)), []
        for _ in range(epochs):
            for i in range(len(xtrain)):
                row, pull = xtrain[i : i + 1], c_lambda * weight / len(xtrain)
                pull[0] = 0
                weight -= learning_rate * (row.T @ (row @ weight - ytrain[i : i + 1]) + pull)
                history.append(self.rmse(self.predict(xtrain, weight), ytrain))
        return weight, history

    def ridge_cross_validation(self, X, y, kfold=5, c_lambda=100):
        """Return the RMSE on each of kfold consecutive folds."""
        size, errors = len(X) // kfold, []
        for fold in range(kfold):
            held = np.arange(fold * size, (fold + 1) * size)
            weight = self.ridge_fit_closed(np.delete(X, held, 0), np.delete(y, held, 0), c_lambda)
            errors.append(self.rmse(self.predict(X[held], weight), y[held]))
        return errors
