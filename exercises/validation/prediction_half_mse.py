"""The exercise on half the mean squared error of two vectors."""

from ridgemark.graders.exercise import Exercise
from ridgemark.reference.metrics import prediction_half_mse

from ..shared.residuals import VECTORS, squared_error_mistakes, targets_and_predictions

exercise = Exercise(
    prediction_half_mse,
    targets_and_predictions,
    title="Half the mean squared error",
    statement=VECTORS
    + r"""
        $$ \frac{1}{2N} \sum_{i=1}^{N} (\hat{y}_i - y_i)^2 $$
    """,
    solution="""
        def prediction_half_mse(y, predictions):
            return np.mean((predictions - y) ** 2) / 2
    """,
    outputs={"error": 1},
    mistakes=squared_error_mistakes(divisor=2, root=False),
)
