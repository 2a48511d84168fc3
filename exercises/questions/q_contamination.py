from typing import Any

from ridgemark.graders.draw import Draw
from ridgemark.graders.questions.question import Choice, Option, Question

_RULE = "An error is unbiased only if its rows influenced neither the fit nor any choice."
CLEAN = {
    (True, True): Option("neither", "None of the three.", _RULE),
    (True, False): Option("test", "Only the test error.", _RULE),
    (False, True): Option("validation", "Only the validation error.", _RULE),
    (False, False): Option("both", "The validation error and the test error.", _RULE),
}
ALL = Option(
    "training-clean", "All three.", "The weights were chosen to make the training error small."
)
CHOICES = [
    "keeps the best of {count} values of $\\lambda$, judged by the error on the {rows} set",
    "keeps the best of {count} sets of features, judged by the error on the {rows} set",
    "keeps the best of {count} random starts, judged by the error on the {rows} set",
]
LOOKS = [
    "plots the finished model's errors on the {rows} set, and changes nothing",
    "computes the finished model's error on the {rows} set {count} times, to check the code",
    "sends the finished model's error on the {rows} set to a colleague",
]


def generate(draw: Draw) -> dict[str, Any]:
    used = draw.choice(True, False), draw.choice(True, False)
    choices, looks = draw.shuffled(CHOICES), draw.shuffled(LOOKS)
    steps = [
        (
            not chooses,
            (choices if chooses else looks).pop().format(count=draw.integer(3, 30), rows=rows),
        )
        for rows, chooses in zip(("validation", "test"), used)
    ]
    return {
        "steps": [step for _, step in sorted(steps, key=lambda step: step[0])],
        "used": used,
        "answer": Choice(CLEAN[used].id, [*CLEAN.values(), ALL]),
    }


exercise = Question(
    "q_contamination",
    generate,
    title="Which errors are contaminated",
    statement=r"""
        A model's *true error* is its mean error on new data. An estimate of it is *unbiased* if,
        over many data sets, it is on average neither too low nor too high.

        An engineer splits the rows at random into a training, a validation and a test set, and fits
        weights on the training set alone. The engineer {{ steps[0] }}. Then the engineer
        {{ steps[1] }}. Everything else was fixed in advance. Which of the finished model's three
        errors are unbiased estimates of its true error?
    """,
    working="""
        A set is contaminated by what it decided, whatever it is called. The training set decided
        the weights.
        {% for rows in ("validation", "test") %}The {{ rows }} set
        {{ "decided a choice, so its error is optimistic" if used[loop.index0]
           else "decided nothing, so its error is unbiased" }}.
        {% endfor %}
    """,
)
