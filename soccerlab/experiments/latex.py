"""Tables of scores that go to LaTeX as they are."""

from functools import partial
from typing import Any

import pandas as pd

# LaTeX's own signs, those that its usual type prints as others, and the letters that pdfLaTeX does not know.
_COMMANDS = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    **{sign: "{" + sign + "}" for sign in "[*"},  # At the start of a row, these would belong to the line break.
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    **{sign: f"${sign}$" for sign in "<>|"},
    "°": r"$^\circ$",
    "−": "$-$",
    "α": r"$\alpha$",
    "β": r"$\beta$",
}


def as_latex(text: str) -> str:
    """LaTeX that prints this text."""
    return text.translate(str.maketrans(_COMMANDS))


class ScoreTable(pd.DataFrame):
    """A DataFrame whose `to_latex` prints its text as it reads, per cent signs and your own names included."""

    @property
    def _constructor(self) -> type["ScoreTable"]:  # This is how pandas keeps a subclass in slices and copies.
        return ScoreTable

    def to_latex(self, buf: Any = None, **options: Any) -> str | None:
        r"""A `tabular` that needs only the package booktabs.

        buf      a path to write it to; without one, the text is returned
        options  those of `DataFrame.to_latex`. With `escape=False`, the cells are taken to be LaTeX already.

        >>> print(ScoreTable({"kept, %": [96.5]}, index=["my_planner"]).to_latex())
        \begin{tabular}{lr}
        \toprule
         & kept, \% \\
        \midrule
        my\_planner & 96.5 \\
        \bottomrule
        \end{tabular}
        <BLANKLINE>
        """
        table = pd.DataFrame(self)
        if options.pop("escape", None) is False:
            return table.to_latex(buf, escape=False, **options)
        if (columns := options.pop("columns", None)) is not None:
            table = table[list(columns)]
        # The escaping of pandas misses some signs and, in some versions, the names of the axes.
        table = table.map(_escaped).rename(index=_escaped, columns=_escaped)
        table = table.rename_axis(index=_escaped, columns=_escaped)
        if isinstance(formatters := options.get("formatters"), dict):
            options["formatters"] = {_escaped(name): partial(_formatted, form) for name, form in formatters.items()}
        defaults = {"multirow": False, "na_rep": "", "float_format": "{:g}".format}
        return table.to_latex(buf, escape=False, **(defaults | options))


def _escaped(value: Any) -> Any:
    return as_latex(value) if isinstance(value, str) else value


def _formatted(form: Any, value: Any) -> str:
    text = form.format(value) if isinstance(form, str) else form(value)
    return text if isinstance(value, str) else as_latex(text)
