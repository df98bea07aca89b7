"""The manual as a site. From the checkout: python3 run.py docs"""

import re

project = "soccerlab"
author = copyright = "The soccerlab developers"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.autosummary"]

# The source is the whole checkout, so that links between pages and notebooks are the same as in the repository.
root_doc = "index"
include_patterns = ["index.md", "README.md", "CHANGELOG.md", "docs/**", "notebooks/*.ipynb"]
exclude_patterns = ["docs/templates"]
nb_execution_mode = "off"
myst_heading_anchors = 4
myst_enable_extensions = ["dollarmath"]
html_theme = "furo"
html_title = "soccerlab"

default_role = "literal"
autosummary_ignore_module_all = False
autosummary_imported_members = True  # Without it, a package that loads its names on first use would seem empty.
autodoc_typehints = "none"
autodoc_preserve_defaults = True
templates_path = ["docs/templates"]  # autosummary starts from the source, not from this file

_COLUMNS = re.compile(r"\S {2,}\S|^\s+\S|^>>>")


def _as_written(_app, what, _name, value, _options, lines):
    """Docstrings are plain text, made for `help`: prose stays prose, and aligned columns keep their spaces."""
    if what == "data" and type(value) in (int, float):  # It would get the docstring of its type.
        lines[:] = [repr(value)]
    paragraphs = [paragraph.splitlines() for paragraph in "\n".join(lines).strip().split("\n\n")]
    lines.clear()
    for number, paragraph in enumerate(paragraphs):
        if number and any(map(_COLUMNS.search, paragraph)):
            lines += [".. code-block:: text", "", *(f"   {line}" for line in paragraph), ""]
        else:
            parts = re.split(r"(`[^`]+`)", " ".join(map(str.strip, paragraph)))
            plain = (rf"\ {part}\ " if part[:1] == "`" else re.sub(r"([*|_\\])", r"\\\1", part) for part in parts)
            lines += ["".join(plain), ""]


def setup(app):
    app.connect("autodoc-process-docstring", _as_written)
