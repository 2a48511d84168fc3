"""Inside the worker: makes random numbers repeatable, without overriding the student's own seed."""

import random
import sys
from typing import Any

import numpy as np


class Seeds:
    """Replaces the system's entropy with a fixed stream, so that a file always gets one score."""

    def __init__(self) -> None:
        self._entropy = entropy = random.Random(0)
        self._loaded: tuple[Any, Any, Any] | None = None
        seed = random.Random.seed

        def seed_from_stream(generator: random.Random, a: Any = None, version: int = 2) -> None:
            seed(generator, entropy.getrandbits(64) if a is None else a, version)

        # NumPy draws the seed of every unseeded generator through `random._urandom`.
        vars(random)["_urandom"] = entropy.randbytes
        random.Random.seed = seed_from_stream  # type: ignore[assignment, method-assign]
        vars(random)["seed"] = vars(random)["_inst"].seed
        random.seed(0)
        self._restart_numpy()

    def remember(self) -> None:
        """Keep the state that the file's top level has left."""
        numpys = np.random.get_state(legacy=False) if "numpy.random" in sys.modules else None
        self._loaded = self._entropy.getstate(), random.getstate(), numpys

    def rewind(self) -> None:
        """Go back to that state, so that no exercise depends on which others ran before it."""
        if self._loaded is None:
            return
        entropy, pythons, numpys = self._loaded
        self._entropy.setstate(entropy)
        random.setstate(pythons)
        if numpys is None:
            self._restart_numpy()
        else:
            np.random.set_state(numpys)

    def _restart_numpy(self) -> None:
        """Give NumPy's global generator the state that importing it now would give it."""
        if "numpy.random" in sys.modules:
            np.random.set_state(np.random.RandomState().get_state())
