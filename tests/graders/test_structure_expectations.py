"""Text, dictionaries and tables are compared after their trip through the worker's channel."""

import io

import numpy as np
import pandas as pd
import pytest

from ridgemark.graders.sandbox import channel
from ridgemark.graders.structure_expectations import equal_to
from ridgemark.graders.tasks.frozen_values import pack, unpack

TABLE = pd.DataFrame({"town": ["Ely", None], "price": [1.5, 2.0]}, index=["a", "b"])


def is_right(right, value):
    sent = channel.read(io.BytesIO(channel.encode(channel.with_text_keys(value))))
    return unpack(pack(equal_to(right))).distance(sent) <= 1


@pytest.mark.parametrize(
    ("right", "same", "others"),
    [
        ("spam", np.str_("spam"), ["Spam", None, ["spam"]]),
        (["a", "b"], np.array(["a", "b"]), [["b", "a"], "ab", ["a"]]),
        ({0: 0.25, 1: 0.75}, {np.int64(1): 0.75, 0.0: 0.25}, [{0: 0.75, 1: 0.25}, {0: 0.25}]),
        ({("a", 1): [1, 2]}, {("a", 1): (1.0, 2.0)}, [{("a", 2): [1, 2]}, [[1, 2]]]),
        ([[1, 2], [3]], (np.array([1, 2]), [3]), [[[1], [2, 3]], [1, 2, 3]]),
        (("ridge", 0.5), ["ridge", 0.5000001], [("lasso", 0.5), ("ridge", 0.6)]),
        (TABLE, TABLE.iloc[::-1, ::-1], [TABLE.set_axis(["b", "a"]), TABLE.add_prefix("x")]),
    ],
)
def test_only_the_same_value_is_right(right, same, others):
    assert is_right(right, same)
    assert not any(is_right(right, other) for other in others)
