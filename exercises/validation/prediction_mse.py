"""The exercise on the mean squared error of two vectors."""

from ridgemark.graders.exercise import Exercise
from ridgemark.reference.metrics import prediction_mse

from ..shared.residuals import VECTORS, squared_error_mistakes, targets_and_predictions

exercise = Exercise(
    prediction_mse,
    targets_and_predictions,
    title="Mean squared error of predictions",
    statement=VECTORS
    + r"""
        $$ \frac{1}{N} \sum_{i=1}^{N} (\hat{y}_i - y_i)^2 $$
    """,
    solution="""
        def prediction_mse(y, predictions):
            return np.mean((predictions - y) ** 2)
    """,
    outputs={"error": 1},
    mistakes=squared_error_mistakes(divisor=1, root=False),
)
