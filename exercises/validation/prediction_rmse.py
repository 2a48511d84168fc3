"""The exercise on the root mean squared error of two vectors."""

from ridgemark.graders.exercise import Exercise
from ridgemark.reference.metrics import prediction_rmse

from ..shared.residuals import VECTORS, squared_error_mistakes, targets_and_predictions

exercise = Exercise(
    prediction_rmse,
    targets_and_predictions,
    title="Root mean squared error",
    statement=VECTORS
    + r"""
        $$ \sqrt{\frac{1}{N} \sum_{i=1}^{N} (\hat{y}_i - y_i)^2} $$
    """,
    solution="""
        def prediction_rmse(y, predictions):
            return np.sqrt(np.mean((predictions - y) ** 2))
    """,
    outputs={"error": 1},
    mistakes=squared_error_mistakes(divisor=1, root=True),
)
