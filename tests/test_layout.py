"""Each folder imports only what the architecture allows, and is installed whole."""

import ast
import re
import sys
from graphlib import TopologicalSorter

import pytest
from support import ROOT

MAY_IMPORT = {
    "reference": set(),
    "graders": set(),
    "exercises": {"reference", "graders"},
    "templates": set(),
    "course": {"reference", "graders", "exercises", "templates"},
    "cli": {"reference", "graders", "exercises", "templates", "course"},
}

# A subfolder may import only those that are listed before it.
ORDER = {
    "graders": """
        source sandbox adapting tasks calling scoring mending diagnosis questions oracles
    """,
    "course": """
        output returning tables handout assignment variants student sheets authoring ci
        similarity marking classrun platforms
    """,
    "cli": "instructor",
}


def imports(path):
    """Each import as an absolute dotted name, split."""
    package = ["ridgemark", *path.relative_to(ROOT).parent.parts]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else []
            module = [*base, *filter(None, (node.module or "").split("."))]
            yield from ([*module, alias.name] for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_folder_imports_only_those_beneath_it(folder):
    found = {
        (path.name, name[1])
        for path in (ROOT / folder).rglob("*.py")
        for name in imports(path)
        if name[0] == "ridgemark" and name[1] not in {folder, *MAY_IMPORT[folder]}
    }
    assert found == set()


def module_imports():
    """For each module of ours, as a tuple of its parts, the modules of ours that it imports."""
    paths = [path for folder in MAY_IMPORT for path in (ROOT / folder).rglob("*.py")]
    modules = {path.relative_to(ROOT).with_suffix("").parts: path for path in paths}
    graph = {}
    for module, path in modules.items():
        named = [tuple(name[1:]) for name in imports(path) if name[0] == "ridgemark"]
        graph[module] = {name if name in modules else name[:-1] for name in named} & modules.keys()
    return graph


@pytest.mark.parametrize("folder", ORDER)
def test_subfolders_import_one_way(folder):
    order = ORDER[folder].split()
    assert set(order) == {init.parent.name for init in ROOT.glob(f"{folder}/*/__init__.py")}
    backwards = [
        ("/".join(module), "/".join(imported))
        for module, found in module_imports().items()
        for imported in found
        if module[0] == imported[0] == folder and {module[1], imported[1]} <= set(order)
        if order.index(imported[1]) > order.index(module[1])
    ]
    assert backwards == []


@pytest.mark.parametrize("depth", [2, 9], ids=["subfolders and loose files", "modules"])
def test_no_imports_run_in_a_circle(depth):
    """Imports inside functions, and those for type checking, count too."""
    graph = {}
    for module, found in module_imports().items():
        parts = {imported[:depth] for imported in found} - {module[:depth]}
        graph.setdefault(module[:depth], set()).update(parts)
    TopologicalSorter(graph).prepare()  # It raises CycleError, which names the circle.


def test_course_has_at_most_six_loose_files():
    assert len(list((ROOT / "course").glob("*.py"))) <= 6


@pytest.mark.parametrize("folder", ORDER)
def test_each_module_and_public_definition_opens_with_a_sentence(folder):
    lacking = []
    for path in (ROOT / folder).rglob("*.py"):
        module = ast.parse(path.read_text(encoding="utf-8"))
        for node in (module, *public_definitions(module)):
            opening = (ast.get_docstring(node) or "").partition("\n\n")[0]
            if not re.match(r"[A-Z`]\S* .*\.", opening, re.DOTALL):
                lacking.append(f"{path.relative_to(ROOT)}:{getattr(node, 'name', '')}")
    assert not lacking, " ".join(lacking)


def public_definitions(parent):
    for node in parent.body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and not node.name.startswith("_"):
            yield node
            if isinstance(node, ast.ClassDef):
                yield from public_definitions(node)


def test_the_oracles_need_only_numpy():
    libraries = {name[0] for path in (ROOT / "reference").glob("*.py") for name in imports(path)}
    assert libraries - sys.stdlib_module_names == {"numpy", "ridgemark"}


def test_every_package_is_listed_for_the_wheel():
    inits = (init for folder in MAY_IMPORT for init in (ROOT / folder).rglob("__init__.py"))
    packages = {".".join(init.relative_to(ROOT).parent.parts) for init in inits}
    listed = re.findall(r'^    "ridgemark\.([\w.]+)",', (ROOT / "pyproject.toml").read_text(), re.M)
    assert packages <= set(listed)
