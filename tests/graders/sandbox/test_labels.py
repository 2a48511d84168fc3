"""pandas values are compared by their labels, and survive in a practice file."""

import io

import numpy as np
import pytest

from ridgemark.graders.expectations import Close
from ridgemark.graders.sandbox import channel
from ridgemark.graders.tasks.frozen_values import NotData, pack, unpack

pd = pytest.importorskip("pandas")

SERIES = pd.Series([1.0, 2.0, 3.0], index=["a", "b", "c"])
FRAME = pd.DataFrame({"x": [1.0, 2.0], "y": [3.0, 4.0]}, index=[10, 20])


def sent(value):
    return channel.read(io.BytesIO(channel.encode(value)))


@pytest.mark.parametrize(
    "right, given, passes",
    [
        (SERIES, SERIES[::-1], True),
        (SERIES, SERIES.to_frame()[::-1], True),
        (SERIES, SERIES.to_numpy(), True),
        (SERIES, SERIES.tolist(), True),
        (SERIES, SERIES.reset_index(drop=True), True),
        (SERIES.to_numpy(), SERIES, True),
        (SERIES, SERIES.set_axis(["b", "a", "c"]), False),
        (SERIES, SERIES.set_axis(["a", "b", "z"]), False),
        (SERIES, SERIES.to_numpy()[::-1], False),
        (SERIES, SERIES[:2], False),
        (FRAME, FRAME.iloc[::-1, ::-1], True),
        (FRAME, FRAME.set_axis([10.0, 20.0]).astype(object), True),
        (FRAME, FRAME.set_axis(["y", "x"], axis=1), False),
        (FRAME, FRAME.T, False),
    ],
)
def test_labels_decide_where_both_sides_have_them(right, given, passes):
    assert (Close(right).distance(sent(given)) <= 1) == passes


@pytest.mark.parametrize("labels", [[["a"]], [], [None, None], 3])
def test_labels_that_do_not_fit_are_garbled(labels):
    with pytest.raises(channel.Garbled):
        sent({"labelled": np.ones(2), "labels": labels})


def test_tables_are_stored_whole():
    frame = FRAME.assign(
        text=["p", None],
        kind=pd.Categorical(["u", "v"], ordered=True),
        day=pd.to_datetime(["2020-01-01", None]),
        count=pd.array([1, None], dtype="Int64"),
        gap=[np.nan, 1],
    )
    for table in (frame, frame.set_index(["kind", "x"])):
        pd.testing.assert_frame_equal(unpack(sent(pack(table))), table)
    pd.testing.assert_series_equal(unpack(sent(pack(Close(SERIES)))).value, SERIES)
    with pytest.raises(NotData):
        pack(pd.Series([object()]))


def test_wrong_labels_are_named():
    complaint = Close(SERIES).complaint
    assert "under the wrong labels" in complaint(sent(SERIES.set_axis(["b", "a", "c"])))
    assert "other row or column labels" in complaint(sent(SERIES.set_axis(["a", "b", "z"])))
    assert complaint(sent(SERIES * 2)) == ""
