"""The manual and the notebooks use public names only."""

import ast
import json
import re
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/*.ipynb")])
PACKAGES = re.findall(r"^   (soccerlab\S*)$", (ROOT / "docs/api.md").read_text(encoding="utf-8"), re.MULTILINE)


def code_and_prose(page):
    text = page.read_text(encoding="utf-8")
    if page.suffix == ".md":
        return "\n".join(re.findall(r"```py(?:thon)?\n(.*?)```", text, re.DOTALL)), text
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    code, prose = ("\n".join(source for kind, source in cells if kind == wanted) for wanted in ("code", "markdown"))
    return re.sub(r"(?m)^[%!].*", "", code), prose


def names_used(code, prose):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("soccerlab"):
            yield from (f"{node.module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names if name.name.startswith("soccerlab"))
    for module, names in re.findall(r"`from (soccerlab\S*) import ([\w, ]+)", prose):
        yield from (f"{module}.{name.strip()}" for name in names.split(","))
    yield from (f"soccerlab.{name}" for name in re.findall(r"\bsl\.([a-zA-Z]\w*)", code + prose))
    yield from re.findall(r"`(soccerlab(?:\.\w+)+)(?<!\.toml)[`(]", prose)


def is_public(name):
    package, _, last = name.rpartition(".")
    return name in PACKAGES or (package in PACKAGES and last in import_module(package).__all__)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_uses_only_public_names(page):
    assert [name for name in names_used(*code_and_prose(page)) if not is_public(name)] == []


def test_an_internal_name_is_noticed():
    used = list(names_used("from soccerlab.world.pitch import LEFT\nsl.Scene", "`soccerlab.files.replacing`"))
    assert list(map(is_public, used)) == [False, True, False]


@pytest.mark.parametrize("package", PACKAGES)
def test_every_public_name_exists(package):
    module = import_module(package)
    assert module.__all__ and all(hasattr(module, name) for name in module.__all__)
