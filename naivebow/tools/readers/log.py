"""What was read and what was skipped, for the report."""

from collections import Counter
from typing import Any

Reading = dict[str, Any]  # What was read from one file or folder, ready for JSON.


class Log:
    """`readings` has one for each file or folder, and format. `skipped` counts by reason.

    `columns` has the names of each table's texts and labels. `pools` has a list for each path
    whose rows with no label are wanted.
    """

    def __init__(self) -> None:
        self.readings: list[Reading] = []
        self.skipped: Counter[str] = Counter()
        self.columns: list[tuple[list[str], list[str]]] = []
        self.pools: dict[str, list[str]] = {}
        self._by_place: dict[tuple[str, str], Reading] = {}

    def reading(self, place: str, format: str) -> Reading:
        """The files of one folder share an entry."""
        if (place, format) not in self._by_place:
            self.readings.append({"file": place, "format": format, "records": 0})
            self._by_place[place, format] = self.readings[-1]
        return self._by_place[place, format]
