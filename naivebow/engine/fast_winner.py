"""Find the best class without ever leaving the packed integer.

`predict` wants a label, not the scores. So the two other parts of a score, the start and
what each known term costs at a count of 0, are packed into lanes as well. One addition
and one multiplication then finish every class's score at once.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from .packed_table import LANE_BITS, ONE, ROOM, PackedTable

CLEAR_LEAD = ONE >> 12  # Far more than the rounding of any score that fits in a lane.
KNOWN = 2 * ROOM - 1  # The first lane, without the half that it starts at.


class FastWinner:
    """`fast_scores` explains the arguments. The table must have no weights."""

    def __init__(
        self, table: PackedTable, starts: Sequence[float], unseen: Sequence[float]
    ) -> None:
        self.row, self.lanes = table.rows.get, table.lanes
        self.starts, self.unseen = table.halves + _packed(starts), _packed(unseen)
        self.halves = table.halves
        per_term = table.largest + ONE * max(map(abs, unseen))
        self.capacity = (ROOM - ONE * max(map(abs, starts))) // per_term if starts[1:] else -1

    def of_terms(self, terms: Collection[str]) -> int | None:
        """The best class's position, or None if the race is close or a lane might overflow."""
        if len(terms) > self.capacity:
            return None
        total = sum(filter(None, map(self.row, terms)), self.starts)
        total += (total & KNOWN) // ONE * self.unseen
        scores = self.lanes.unpack((total ^ self.halves).to_bytes(self.lanes.size, "little"))[1:]
        ranked = sorted(scores)
        return scores.index(ranked[-1]) if ranked[-1] - ranked[-2] > CLEAR_LEAD else None


def _packed(logs: Sequence[float]) -> int:
    return sum(round(log * ONE) << (LANE_BITS * lane) for lane, log in enumerate(logs, 1))
