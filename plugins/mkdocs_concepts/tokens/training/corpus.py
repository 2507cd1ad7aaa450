"""Words as chains of pieces, with a running count of neighbouring pairs. BPE and WordPiece both work on this."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

Pair = tuple[str, str]

_EDGE = ""


class Corpus:
    """The distinct words lie end to end, and each piece knows its neighbours, so a merge visits only its own places."""

    def __init__(self, words: Iterable[tuple[Sequence[str], int]]) -> None:
        """Each word comes as its first pieces, with the number of times that it occurs."""
        self._pieces, self._weights, self._starts = [_EDGE], [0], list[int]()
        self.piece_counts: dict[str, int] = defaultdict(int)
        for pieces, count in words:
            self._starts.append(len(self._pieces))
            self._pieces += [*pieces, _EDGE]
            self._weights += [count] * len(pieces) + [0]
            for piece in pieces:
                self.piece_counts[piece] += count
        self.tokens = sum(self._weights)
        self._before = list(range(-1, len(self._pieces) - 1))
        self._after = list(range(1, len(self._pieces) + 1))
        self.pair_counts: dict[Pair, int] = defaultdict(int)
        self.places: dict[Pair, set[int]] = defaultdict(set)
        for place, pair in enumerate(zip(self._pieces, self._pieces[1:], strict=False)):
            if _EDGE not in pair:
                self._count(pair, place)

    def merge(self, pair: Pair, merged: str) -> set[Pair]:
        """Replace the pair everywhere, from left to right. Returns the pairs that this has made."""
        left, right = pair
        pieces, made, times = self._pieces, set(), 0
        for place in sorted(self.places.get(pair, ())):
            if pieces[place] != left:  # In "aaa", the first pair has used up half of the second.
                continue
            second = self._after[place]
            before, after = self._before[place], self._after[second]
            self._uncount(pair, place)
            if previous := pieces[before]:
                self._uncount((previous, left), before)
                made.add(self._count((previous, merged), before))
            if following := pieces[after]:
                self._uncount((right, following), second)
                made.add(self._count((merged, following), place))
            pieces[place], pieces[second] = merged, _EDGE
            self._after[place], self._before[after] = after, place
            times += self._weights[place]
        self.tokens -= times
        self.piece_counts[left] -= times
        self.piece_counts[right] -= times
        self.piece_counts[merged] += times
        return made

    def words(self) -> list[list[str]]:
        """Each word as it is split now."""
        ends = [*self._starts[1:], len(self._pieces)]
        return [list(filter(None, self._pieces[start:end])) for start, end in zip(self._starts, ends, strict=False)]

    def _count(self, pair: Pair, place: int) -> Pair:
        self.pair_counts[pair] += self._weights[place]
        self.places[pair].add(place)
        return pair

    def _uncount(self, pair: Pair, place: int) -> None:
        self.pair_counts[pair] -= self._weights[place]
        self.places[pair].remove(place)
        if not self.pair_counts[pair]:
            del self.pair_counts[pair], self.places[pair]
