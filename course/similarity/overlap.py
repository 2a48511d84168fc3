"""Measures how much code two students share, beyond what is common in their class."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from .fingerprint import Block, Fingerprint

# A student is compared with the few who hold most of their rarest features. These three bounds
# keep the work for one student the same in a class of any size.
_PROBES, _MOST_HOLDERS, _MOST_CANDIDATES = 40, 40, 16


class Passage(NamedTuple):
    """A block, and the numbers of the lines in it that match the other student's."""

    block: Block
    lines: frozenset[int]


def rarity(holders: int, size: int) -> float:
    """Return the weight, from 0 to 1, of a thing that so many have in a class of this size.

    It is the surprise of finding the thing again, given that one student has it. A small class
    cannot show that anything is rare, so only one of 32 or more reaches the full weight.
    """
    return math.log2(size / max(holders - 1, 1)) / math.log2(max(size, 32))


class Overlaps:
    """An index of a class's fingerprints. `groups` has each student's group, which counts once."""

    def __init__(self, prints: Mapping[str, Fingerprint], groups: Mapping[str, Hashable]) -> None:
        self._prints, self._groups = prints, groups
        self._features = {id: found for id, each in prints.items() if (found := each.features())}
        by_group: dict[Hashable, frozenset[int]] = {}
        for id, features in self._features.items():
            earlier = by_group.get(groups[id])
            by_group[groups[id]] = earlier | features if earlier else features
        self.size = len(by_group)
        self._counts = Counter(chain.from_iterable(by_group.values()))
        weights = {count: rarity(count, self.size) for count in set(self._counts.values())}
        self._weights = {feature: weights[count] for feature, count in self._counts.items()}
        self._totals = {id: self._weight(features) for id, features in self._features.items()}

    def candidates(self) -> Iterator[tuple[str, str]]:
        """Yield the pairs that are worth measuring, some of them twice."""
        holders = defaultdict(list)
        for id, features in self._features.items():
            for feature in features:
                if self._counts[feature] > 1:
                    holders[feature].append(id)
        for id, features in self._features.items():
            shared = sorted(filter(holders.__contains__, features))
            probes = sorted(shared, key=self._counts.__getitem__)[:_PROBES]
            met = Counter(chain.from_iterable(holders[probe][:_MOST_HOLDERS] for probe in probes))
            others = [
                other
                for other, times in met.most_common()
                if 5 * times >= len(probes) and self._groups[other] != self._groups[id]
            ]
            yield from ((id, other) for other in others[:_MOST_CANDIDATES])

    def measure(self, a: str, b: str) -> tuple[float, float]:
        """Return the weight of what two students share, and of all that the lighter one has."""
        if a not in self._features or b not in self._features:
            return 0, 0
        shared = self._weight(self._features[a] & self._features[b])
        return shared, min(self._totals[a], self._totals[b])

    def matches(self, a: str, b: str) -> list[tuple[Passage, Passage]]:
        """Pair each block of `a` with at most one of `b`, those that share the most first."""
        left, right = self._prints[a].blocks, self._prints[b].blocks
        own, theirs = _feature_sets(left), _feature_sets(right)
        homes = defaultdict(list)
        for index, features in enumerate(theirs):
            for feature in features:
                homes[feature].append(index)
        shared: dict[tuple[int, int], float] = defaultdict(float)
        for index, features in enumerate(own):
            for feature in features:
                for other in homes[feature][:_MOST_HOLDERS]:
                    shared[index, other] += self._weights[feature]
        found, taken, taken_too = [], set(), set()
        # Of blocks that share as much, the shortest are the most alike.
        for i, j in sorted(
            shared, key=lambda k: (-round(shared[k], 6), len(own[k[0]] ^ theirs[k[1]]), k)
        ):
            common = own[i] & theirs[j]
            is_alike = 3 * len(common) >= min(len(own[i]), len(theirs[j]))
            if is_alike and i not in taken and j not in taken_too:
                taken.add(i)
                taken_too.add(j)
                found.append((_passage(left[i], common), _passage(right[j], common)))
        return found

    def _weight(self, features: frozenset[int]) -> float:
        return math.fsum(map(self._weights.__getitem__, features))


def _feature_sets(blocks: Sequence[Block]) -> list[set[int]]:
    return [set(block.records()["feature"].tolist()) for block in blocks]


def _passage(block: Block, common: set[int]) -> Passage:
    lines = {block.first + line for feature, line in block.records().tolist() if feature in common}
    return Passage(block, frozenset(lines))
