"""The manual matches the package."""

import json
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

import soccerlab as sl

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/*.ipynb")])


def prose(page):
    text = page.read_text(encoding="utf-8")
    if page.suffix == ".md":
        return text
    return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] == "markdown")


def example(text, word):
    return next(code for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL) if word in code)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_api_reference_names_only_what_exists():
    module, names = None, []
    for line in (ROOT / "docs/api.md").read_text(encoding="utf-8").splitlines():
        if heading := re.match(r"## `([\w.]+)`", line):
            module = heading[1]
        elif module and line.startswith("| `"):
            names += [f"{module}.{name}" for name in re.findall(r"`([\w.]+)[^`]*`", line.split(" | ")[0])]
    assert {f"soccerlab.{name}" for name in sl.__all__} <= set(names)
    for name in names:
        resolve_name(name)


def test_the_example_of_your_own_planner_and_forecaster_runs(capsys):
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    exec(example(page, "NearTheBall"), {})
    printed = capsys.readouterr().out
    assert printed.count("mine") == printed.count("ours") == 2


@pytest.mark.parametrize(("page", "picture"), [("pass-paper.md", "figure-10.png"), ("sppm.md", "figure-9.png")])
def test_the_examples_draw_a_figure_of_your_own_scene(page, picture, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(example(prose(ROOT / "docs/api.md"), "sl.Scene(") + example(prose(ROOT / "docs" / page), picture), {})
    assert (tmp_path / picture).exists()
