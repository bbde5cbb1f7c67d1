"""Earlier rules of fading. A stored model keeps its own, so that it answers as it did."""

from naivebow.bayes.counts import Label
from naivebow.bayes.stacking import Sizes, Stacking, fading


class FadingByTotal(Stacking):
    """Only the number of all the documents counts."""

    def freshness(self, now: Sizes) -> float:
        return fading(sum(self.sizes.values()), sum(now.values()))


class NeverFading(Stacking):
    """What was fitted holds for ever."""

    def freshness(self, now: Sizes) -> float:
        return 1.0

    def trust(self, now: Sizes) -> dict[Label, float]:
        return dict.fromkeys(now, 1.0)


# Each rule, by its name in a file.
FADINGS = {"minority": Stacking, "total": FadingByTotal, "never": NeverFading}
