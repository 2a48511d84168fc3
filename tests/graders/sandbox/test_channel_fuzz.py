"""Whatever bytes arrive, the parsers give a value or one of our own errors."""

import io
import json
import struct
from contextlib import suppress

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from ridgemark.graders.diagnosis.example import shown
from ridgemark.graders.expectations import Close, Minimizer, Partition, Stationary
from ridgemark.graders.sandbox import channel

KEYS = ["array", "kind", "at", "opaque", "cells", "cell_type", "source", "worksheets", "input"]
WORDS = st.sampled_from(["f", "i", "b", "code", "%%writefile", "%%time\nx"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(0, 3) | st.floats() | WORDS,
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(KEYS), inner)
        | st.fixed_dictionaries({"array": inner, "kind": inner, "at": inner})
    ),
    max_leaves=12,
)
EXPECTATIONS = [
    Close(1.0),
    Close(np.ones(2)),
    Minimizer(np.ones(2), np.eye(2), 1),
    Stationary(np.eye(2), np.ones(2), np.ones(2), 1),
    Partition([1, 1]),
]
many = settings(max_examples=settings.default.max_examples * 10)


@many
@given(JSON, st.binary(max_size=32))
def test_any_frame_can_be_judged_and_shown(header, body):
    text = json.dumps(header).encode()
    with suppress(channel.Garbled), np.errstate(all="ignore"):
        value = channel.read(io.BytesIO(struct.pack("<II", len(text), len(body)) + text + body))
        assert shown(value).isprintable()
        for expectation in EXPECTATIONS:
            assert expectation.distance(value) >= 0
            assert isinstance(expectation.complaint(value), str)


@given(arrays(st.sampled_from(["f8", ">f4", "i2", "?"]), array_shapes(min_side=0)))
def test_arrays_cross_the_channel_unchanged(array):
    np.testing.assert_array_equal(channel.read(io.BytesIO(channel.encode([array.T])))[0], array.T)
