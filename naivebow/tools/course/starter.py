"""The file that a learner fills in."""

import textwrap

from naivebow.tools.course.attempt import written_call
from naivebow.tools.course.exercises import EXERCISES
from naivebow.tools.course.phrases import course_phrasebook, where_to_read
from naivebow.tools.course.values import Case

TEAS = [["warm", "tea"], ["cold", "tea"]]
EXAMPLES: dict[str, Case] = {  # Each can be worked on paper, and has no two equal numbers.
    "vocabulary": (TEAS,),
    "set_of_words": (["my", "dog", "my"],),
    "bag_of_words": (["my", "dog", "my"],),
    "idf": (3, 9),
    "unit": ({"tea": 3, "milk": 4},),
    "prior": ("yes", ["yes", "yes", "no", "yes"]),
    "likelihood": (5, 8, 6, 2),
    "likelihoods": (TEAS, ["cold", "milk", "tea", "warm"]),
    "bernoulli": (["tea"], {"tea": 3, "milk": 0}, 4, 2),
    "book_estimator": (3, 19, 2),
    "log_score": (0.75, {"tea": 0.5, "milk": 0.1}, {"tea": 3, "milk": 1}),
    "posteriors": ([-1000, -1001],),
    "classify": ([*TEAS, ["cold", "milk"]], ["a", "a", "b"], ["milk", "milk", "zebra"]),
}


def starter_file(lang: str) -> str:
    """A function to fill in for each exercise, with its task and an example that is a doctest."""
    say = course_phrasebook(lang)
    parts = [f'"""{say("starter")}"""\n\nimport math  # noqa: F401']
    for name, exercise in EXERCISES.items():
        chapter = where_to_read(say(f"chapter {exercise.chapter}"), say)
        about = "\n\n".join([textwrap.fill(say(f"task {name}"), 80), example_of(name), *chapter])
        body = textwrap.indent(f'"""{about}\n"""\nraise NotImplementedError', "    ")
        parts.append(f"def {name}({exercise.parameters}):\n{body}")
    return "\n\n\n".join(parts) + "\n"


def example_of(name: str) -> str:
    """Any right answer passes it, whatever the last digits of its floats or its kind of dict."""
    call, right = written_call(name, EXAMPLES[name]), EXERCISES[name].right(*EXAMPLES[name])
    if isinstance(right, float):
        return f">>> round({call}, 3)\n{round(right, 3)}"
    if name in ("vocabulary", "classify"):
        return f">>> {call}\n{right!r}"
    keys = list(right) if isinstance(right, dict) else list(range(len(right)))
    item = "round(result[key], 3)" if isinstance(right[keys[0]], float) else "result[key]"
    values = [round(right[key], 3) for key in keys]
    return f">>> result = {call}\n>>> [{item} for key in {keys}]\n{values}"
