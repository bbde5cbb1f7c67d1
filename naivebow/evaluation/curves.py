"""Would more texts help? Would another alpha? Two plots of accuracy on unseen texts."""

import random
from collections.abc import Iterable

from naivebow.bayes.counts import Label
from naivebow.classifier import TextClassifier
from naivebow.engine import checks
from naivebow.evaluation.cross_validation import cross_validate, not_tuned
from naivebow.evaluation.splitting import hold_out
from naivebow.render.phrases import phrasebook
from naivebow.render.plot import Plot

ALPHAS = (0.001, 0.01, 0.1, 1, 10, 100)
HALVINGS = 6


def learning_curve(
    model: TextClassifier,
    texts: Iterable[str],
    labels: Iterable[Label],
    *,
    seed: int = 0,
    lang: str = "en",
) -> Plot:
    """Accuracy on a held-out fifth, having learned all of the rest, half of it, a quarter..."""
    say, model = phrasebook(lang), not_tuned(model)
    train, test = hold_out(texts, labels, seed=seed)
    examples = random.Random(seed).sample(list(zip(*train)), len(train[0]))
    texts, labels = [text for text, _ in examples], [label for _, label in examples]
    points = [(len(examples), model.fit(*train).score(*test))]
    for size in (len(examples) >> halvings for halvings in range(1, HALVINGS + 1)):
        try:
            points.insert(0, (size, model.fit(texts[:size], labels[:size]).score(*test)))
        except ValueError:  # So few documents leave no term, or lack a class's prior.
            break
    return Plot(say("learned"), say("accuracy"), points)


def alpha_curve(
    model: TextClassifier,
    texts: Iterable[str],
    labels: Iterable[Label],
    alphas: Iterable[float] = ALPHAS,
    *,
    seed: int = 0,
    lang: str = "en",
) -> Plot:
    """Accuracy over five folds at each alpha. Give it training texts, not those for the test."""
    say, model = phrasebook(lang), not_tuned(model)
    examples, points = checks.example_lists(texts, labels), []
    for alpha in checks.iterate(alphas, "alphas"):
        model.alpha = alpha
        points.append((alpha, cross_validate(model, *examples, 5, seed).accuracy))
    return Plot("alpha", say("accuracy"), points)
