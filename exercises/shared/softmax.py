"""The softmax objective as statements print it, and weights that keep its terms visible."""

from math import ceil

import numpy as np

from ridgemark.graders.draw import Array

from .problems import LARGEST_SCORE

SOFTMAX = r"""
        {%- macro over(top, scale) -%}
        {%- set bottom = scale.under("")[1:] -%}
        {{ "\\frac{" ~ top ~ "}{" ~ bottom ~ "}" if bottom else "" if top == "1" else top }}
        {%- endmacro %}
        The weights $W$ have shape $(K, d)$, and their row $w_k$ belongs to class $k$, from $0$ to
        $K - 1$. The probability of class $k$ for the row $x_i$, and the cost, are

        $$ p_{i,k} = \frac{\exp(x_i^\top w_k)}{\sum_{l=0}^{K-1} \exp(x_i^\top w_l)} $$

        $$ J(W) = - {{ over("1", convention.logistic.loss) }} \sum_{i=1}^{N} \ln p_{i,y_i} + {{
        over("\\lambda", convention.logistic.penalty) }} \sum_{k=0}^{K-1} {{ over_weights }} {{
        "w_{k,j}^2" }} $$

        `X` has shape $(N, d)$. Its {{ convention.ones }} column is all ones, so that column of $W$
        holds the biases, which are
        {{ "penalized too" if convention.bias_penalized else "not penalized" }}. `y` holds the $N$
        classes, of which some may not occur, and `lam` is $\lambda \geq 0$.
"""


def log_softmax(scores: Array) -> Array:
    """Return the logarithms of the probabilities, with the classes along the last axis."""
    logs: Array = scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)
    return logs


def class_weights(W: Array, X: Array) -> Array:
    """Return W, scaled down if need be so that no class has a vanishing probability."""
    return np.round(W / max(1, ceil(np.ptp(X @ W.T, axis=1).max() / (LARGEST_SCORE - 1))), 3)
