"""Every name that the released manual shows, or that a copied built-in needs, still imports."""

from pkgutil import resolve_name

import pytest
from support import RELEASED


def is_importable(name):
    try:
        resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True


@pytest.mark.parametrize("listing", ["imports-of-the-manual.txt", "imports-of-exercises.txt"])
def test_each_name_still_imports(listing):
    names = (RELEASED / listing).read_text("utf-8").split()
    assert len(names) > 50
    assert [name for name in names if not is_importable(name)] == []
