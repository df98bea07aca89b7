"""The manual as a site. From the checkout: python3 run.py docs"""

import re

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.util.nodes import make_refnode

project = "soccerlab"
author = copyright = "The soccerlab developers"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.autosummary"]

# The source is the whole checkout, so that links between pages and notebooks are the same as in the repository.
root_doc = "index"
include_patterns = ["index.md", "README.md", "CHANGELOG.md", "docs/**", "notebooks/*.ipynb"]
exclude_patterns = ["docs/static", "docs/templates"]
nb_execution_mode = "off"
myst_heading_anchors = 4
myst_enable_extensions = ["dollarmath"]
html_theme = "furo"
html_title = "soccerlab"
html_static_path = ["static"]
html_css_files = ["site.css"]
html_math_renderer = "mathml"  # Browsers set it themselves; MathJax would come from the network.

default_role = "py:obj"
autosummary_ignore_module_all = False
autosummary_imported_members = True  # Without it, a package that loads its names on first use would seem empty.
autodoc_typehints = "none"
autodoc_preserve_defaults = True
templates_path = ["docs/templates"]  # autosummary starts from the source, not from this file

_COLUMNS = re.compile(r"\S {2,}\S|^\s+\S|^>>>")
_TERM = re.compile(r"(\S+(?: \S+)*) {2,}(\S+(?: \S+)*)")


def _as_written(_app, _what, _name, _object, _options, lines):
    """Docstrings are plain text, for `help`. Two aligned columns become a list, and more keep their spaces."""
    paragraphs = [paragraph.splitlines() for paragraph in "\n".join(lines).strip().split("\n\n")]
    lines.clear()
    for number, paragraph in enumerate(paragraphs):
        rows = re.sub(r"\n +", " ", "\n".join(paragraph)).splitlines()  # An indented line continues its row.
        if not number or not any(map(_COLUMNS.search, paragraph)):
            lines += [_prose(" ".join(map(str.strip, paragraph))), ""]
        elif all(terms := [_TERM.fullmatch(row) for row in rows]) and not paragraph[0].startswith(">>>"):
            for term in terms:
                lines += [f"``{term[1]}``", f"   \\ {_prose(term[2])}", ""]
        else:
            lines += [".. code-block:: text", "", *(f"   {line}" for line in paragraph), ""]


def _prose(text):
    parts = re.split(r"(`[^`]+`)", text)
    return "".join(rf"\ {part}\ " if part[:1] == "`" else re.sub(r"([*|_\\])", r"\\\1", part) for part in parts)


def _link_public_name(app, environment, node, text):
    """Link a class or a function by its bare name, or as `soccerlab.Name`, to the package that documents it."""
    if node.get("refdomain") != "py":
        return None
    name = node["reftarget"].removeprefix("soccerlab.")
    for full_name, _, kind, page, anchor, _ in environment.get_domain("py").get_objects():
        is_plain_word = kind == "function" and "_" not in name  # such as `compare`, which may be meant otherwise
        if full_name.endswith(f".{name}") and kind in ("class", "exception", "function") and not is_plain_word:
            return make_refnode(app.builder, node["refdoc"], page, anchor, text, full_name)
    return None


def _write_equation(writer, node):
    is_block = isinstance(node, nodes.math_block)
    # In \text, the converter would print an underscore's backslash.
    mathml = convert(node.astext(), display="block" if is_block else "inline").replace("\\_", "_")
    writer.body.append(f'<div class="math">{mathml}</div>' if is_block else mathml)
    raise nodes.SkipNode


def setup(app):
    app.add_html_math_renderer("mathml", (_write_equation, None), (_write_equation, None))
    app.connect("missing-reference", _link_public_name)
    app.connect("autodoc-process-docstring", _as_written)
