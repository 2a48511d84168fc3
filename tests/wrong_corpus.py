"""The corpus's wrong solutions, as parameters: the exercise, the source and its mistakes' ids."""

import re

import numpy as np
import pytest
from support import ROOT


def wrong_entries():
    for path in sorted((ROOT / "tests" / "corpus" / "wrong").iterdir()):
        parts = re.split(r"^#### (.*)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        for head, source in zip(parts[1::2], parts[2::2]):
            slug, _, ids = head.split(" | ")
            old_numpy = np.lib.NumpyVersion(np.__version__) < "2.4.0"
            marks = pytest.mark.skipif(
                old_numpy and slug.startswith("version-"), reason="it may run on this NumPy"
            )
            named = set(ids.split()) - {"-"}
            yield pytest.param(path.stem, source, named, id=f"{path.stem}-{slug}", marks=marks)


WRONG = list(wrong_entries())
