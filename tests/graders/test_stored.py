import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import pytest

from ridgemark.graders.report import Check, Difference, Example, Location, Report, Result
from ridgemark.graders.stored import checked, read_json, to_plain


class Point(NamedTuple):
    x: float
    label: str | None = None


@pytest.mark.parametrize(
    ("kind", "data", "expected"),
    [
        (float, 3, 3),
        (Point, [1.5, "a"], Point(1.5, "a")),
        (Point, [1.5], Point(1.5)),
        (Point, {"x": 2, "unknown": 0}, Point(2)),
        (tuple[int, str], [1, "a"], (1, "a")),
        (Sequence[Point], [{"x": 1}], (Point(1),)),
        (Mapping[str, list[float | str]], {"a": [1, "b"]}, {"a": [1, "b"]}),
        (Literal["a", "b"] | None, "b", "b"),
        (Any, [{}], [{}]),
    ],
)
def test_data_takes_its_declared_type(kind, data, expected):
    assert repr(checked(kind, data)) == repr(expected)


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        *((int, True), (int, 1.0), (float, "1"), (float, 10**400), (bool, 1), (str, None)),
        *((Point, {}), (Point, []), (Point, [1, "a", 2]), (Point, "ab"), (Point, {"x": []})),
        *((tuple[str, ...], "ab"), (tuple[int, int], [1]), (list[str], {"a": 1})),
        *((dict[str, int], []), (dict[str, int], {"a": "b"}), (Literal[1], True)),
    ],
)
def test_other_data_is_refused(kind, data):
    with pytest.raises(ValueError):
        checked(kind, data)


@pytest.mark.parametrize("content", [b"", b"\xff{", b"[" * 200_000], ids=["empty", "bytes", "deep"])
def test_broken_json_is_refused(content):
    with pytest.raises(ValueError):
        read_json(list[Any], content)


def test_a_report_comes_back_whole():
    parts = {
        "checks": (Check("w", False, 2),),
        "location": Location("a.py", 3),
        "example": Example("f(1)", (Difference("w", "1", "2"),)),
    }
    report = Report("a.py", (Result("f", "failed", 0.5, 2, **parts),))
    assert read_json(Report, json.dumps(to_plain(report))) == report
