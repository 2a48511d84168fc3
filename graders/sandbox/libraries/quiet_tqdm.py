"""Stands in for tqdm, since a progress bar is no reason to fail or slow a right answer."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any


class tqdm:
    """A progress bar that counts and draws nothing."""

    write = staticmethod(print)

    def __init__(self, iterable: Any = (), *_: Any, **options: Any) -> None:
        self.iterable, self.n, self.total = iterable, 0, options.get("total")

    def __iter__(self) -> Iterator[Any]:
        for item in self.iterable:
            yield item
            self.n += 1

    def __len__(self) -> int:
        return int(self.total or len(self.iterable))

    def __bool__(self) -> bool:
        return True

    def __enter__(self) -> "tqdm":
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def update(self, n: int = 1) -> None:
        """Count `n` more steps."""
        self.n += n

    @staticmethod
    def pandas(**_: Any) -> None:
        """Give pandas the methods that tqdm adds to it."""
        if pandas := sys.modules.get("pandas"):
            for kind in (pandas.Series, pandas.DataFrame, pandas.core.groupby.GroupBy):
                kind.progress_apply = kind.apply
            pandas.Series.progress_map = pandas.Series.map

    def __getattr__(self, name: str) -> Any:
        """Accept the other methods, such as set_postfix and close, which only draw."""
        return lambda *_, **__: None


def trange(*bounds: int, **options: Any) -> Iterable[int]:
    """Return a progress bar over a range."""
    return tqdm(range(*bounds), **options)


NAMES = {"tqdm": tqdm, "tqdm_notebook": tqdm, "trange": trange, "tnrange": trange}
CONTRIB_NAMES = {
    "tenumerate": lambda iterable, start=0, **_: enumerate(iterable, start),
    "tzip": lambda *iterables, **_: zip(*iterables),
    "tmap": lambda function, *iterables, **_: map(function, *iterables),
}
