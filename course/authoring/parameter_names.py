"""Guesses what a parameter stands for from its name. A guess only orders or narrows a search."""

import re
from functools import cache

# The first pattern that fits a name, in lower case and without underscores, gives its family.
_FAMILIES = {
    "strength": r"c?(lam|lamb|lambda|lambd|lmbda|lmbd|lmb)s?|reg\w*|l[12](reg|penalty)?|penalty"
    r"|weightdecay",
    "step size": r"lr|eta|gamma|(learning|learn)rate|stepsize|rate",
    "step count": r"\w*(iters?|iterations|epochs?|steps)",
    "tolerance": r"tol\w*|eps\w*|\w*delta",
    "batch size": r"\w*batch(size)?",
    "seed": r"seed|randomstate",
    "degree": r"p|deg|\w*degree|\w*order|power",
    "classes": r"(n|num)(classes|labels)",
    "folds": r"k|kfolds?|(n|num)(folds|splits|neighbou?rs)",
    "predictions": r"y?(hat|pred\w*)y?",
    "bias": r"(start|initial|init|old)?(b|bias|intercept)(0|in|init|old)?",
    "weights": r"(start|initial|init|old)?(w|weights?|theta|coefs?|beta)(0|in|init|old)?",
    "targets": r"(actual|true|train|test|val)?(y|labels?|targets?)(tr\w*|te\w*|val\w*)?",
    "centres": r"\w*(centroids?|cent(er|re)s|means|mus?)",
    "scores": r"z|a|scores|logits",
    "rows": r"(train|test|val)?(t?x|features|data|inputs|points)(tr\w*|te\w*|val\w*|new|query)?",
}
SCALAR_FAMILIES = tuple(_FAMILIES)[:9]
_SECOND = re.compile(r"test|val|new|old|query|_te$")


@cache
def family(name: str) -> str:
    """Return the kind of thing that a name usually stands for, or an empty string."""
    plain = name.lower().replace("_", "")
    return next((kind for kind, names in _FAMILIES.items() if re.fullmatch(names, plain)), "")


def is_second(name: str) -> bool:
    """Return whether a name is that of a second set of values, such as the test rows."""
    return bool(_SECOND.search(name.lower()))


@cache
def likeness(own: str, other: str) -> float:
    """Return how well two names agree: above 0 if they do, and below 0 if they clash."""
    same_set = is_second(own) == is_second(other)
    if {family(own), family(other)} == {"scores", "rows"}:
        return 1  # The argument of a function such as the sigmoid is called x as often as z.
    if family(own) and family(other):
        return (2 if family(own) == family(other) else -2) + 0.5 * same_set
    return 2.5 if own.lower().strip("_") == other.lower() else 0.25 * same_set
