"""Writes the listed pairs as a table, and as a page that shows their code side by side."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from .overlap import Passage
from .pairs import Comparison, Pair

# Nobody reads more than this, and the page stays quick to write and to open.
_MOST_SHOWN = 100


class Listing(NamedTuple):
    """All the pairs, and the first of them each with its matching passages."""

    pairs: Sequence[Pair]
    shown: Sequence[tuple[Pair, Sequence[tuple[Passage, Passage]]]]

    @classmethod
    def of(cls, comparison: Comparison) -> "Listing":
        """Return the listing of a class's comparison."""
        pairs = comparison.pairs
        return cls(pairs, [(pair, comparison.matches(pair)) for pair in pairs[:_MOST_SHOWN]])

    def table(self, names: Mapping[str, str]) -> Iterator[list[str]]:
        """Yield the rows of similar.csv. `names` has each student's name by their id."""
        yield [
            "id_a",
            "id_b",
            "name_a",
            "name_b",
            "shared_percent",
            "reasons",
            "lines_a",
            "lines_b",
        ]
        matches = dict(self.shown)
        for pair in self.pairs:
            lines = (
                "; ".join(str(match[side].block) for match in matches.get(pair, ()))
                for side in (0, 1)
            )
            students = pair.a, pair.b, names[pair.a], names[pair.b]
            yield [*students, f"{100 * pair.share:.0f}", " ".join(pair.reasons), *lines]
