"""The programs of the released manual still run."""

import pytest
from manual import Manual, deal_example
from support import RELEASED, ROOT

OLD, TODAY = Manual(RELEASED / "manual"), Manual(ROOT / "docs")


def stored_as_today(example):
    today = ROOT / "examples" / example
    return today.exists() and today.read_bytes() == (OLD.examples / example).read_bytes()


@pytest.mark.parametrize("page", OLD.pages_with_programs())
def test_a_pages_programs_run(page, tmp_path):
    same_files = stored_as_today("right.py") and stored_as_today("submit.py")
    if same_files and OLD.programs(page) == TODAY.programs(page):
        pytest.skip("today's page shows the same programs, and test_docs.py runs them")
    OLD.run(page, tmp_path)


@pytest.mark.parametrize("name", OLD.assignments())
def test_an_example_assignment_is_dealt(name, tmp_path):
    if stored_as_today(name):
        pytest.skip("today's example is the same, and test_docs.py deals it")
    deal_example(OLD.examples / name, tmp_path)
