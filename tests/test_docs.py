"""The manual is run, not only read."""

import re
import runpy

import pytest
from manual import Manual, blocks, deal_example
from support import ROOT, run_grade

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = Manual(ROOT / "docs")
READY = ROOT / "templates" / "new" / "ready"


@pytest.mark.parametrize("page", MANUAL.pages_with_programs())
def test_a_pages_programs_run(page, tmp_path):
    MANUAL.run(page, tmp_path)


@pytest.mark.parametrize("name", sorted(path.name for path in READY.glob("*.toml")))
def test_a_ready_made_assignment_is_dealt(name, tmp_path):
    deal_example(READY / name, tmp_path)


def test_the_readme_shows_what_the_example_prints():
    shown = blocks(PAGES[0], "text")[0].removeprefix("$ grade examples/submit.py\n")
    printed = run_grade("examples/submit.py", cwd=ROOT).stdout
    assert all(part in printed for part in shown.split("…\n"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([\w./-]+\.\w+|[\w./-]+/)[)#]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_catalogue_page_is_up_to_date():
    page = runpy.run_path(str(ROOT / "docs" / "catalogue.py"))["page"]()
    assert (ROOT / "docs" / "catalogue.md").read_text("utf-8") == page, "run docs/catalogue.py"


@pytest.mark.parametrize("name", ["classification", "regularization", "sparsity", "validation"])
def test_an_example_is_a_copy_of_the_ready_made_assignment(name):
    """It cannot be a link, since Windows checks one out as text."""
    example = ROOT / "examples" / f"{name}.toml"
    assert not example.is_symlink()
    assert example.read_bytes() == (ROOT / "templates/new/ready" / example.name).read_bytes()
