import matplotlib as mpl
import pandas as pd
import pytest
from PIL import Image

from soccerlab.plots.printing import ONE_COLUMN, PRINT_DPI, PaperFigure, blank_figure, for_print, print_faults


@for_print
def chart(spoil=lambda ax: None, width=ONE_COLUMN):
    figure = blank_figure(width, 2.0)
    ax = figure.subplots()
    ax.plot([0, 1.03], [0, 1.03], label="rising")
    ax.set(xlabel="time, cycles", ylabel="distance, m")
    ax.legend()
    spoil(ax)
    return PaperFigure(figure, pd.DataFrame({"x": [0, 1]}))


def test_a_plain_chart_is_fit_to_print_whatever_the_users_settings(tmp_path):
    with mpl.rc_context({"font.size": 4, "xtick.labelsize": 3, "savefig.bbox": "tight"}):
        drawn = chart()
        assert print_faults(drawn.figure) == []
        drawn.save(tmp_path / "chart.png")
    assert Image.open(tmp_path / "chart.png").width == ONE_COLUMN * PRINT_DPI
    assert drawn._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda ax: ax.text(0.5, 0.2, "tiny", size=6), "'tiny' has letters of 6.0 pt"),
        (lambda ax: ax.text(0.5, 0.2, "$K_a$", size=8), "has letters of 5.6 pt"),
        (lambda ax: (ax.text(0.5, 0.2, "one"), ax.annotate("two", (0.52, 0.22))), "'one' is on 'two'"),
        (lambda ax: ax.set_xticks([0.5, 0.51], ["first", "second"]), "'first' is on 'second'"),
        (lambda ax: ax.figure.text(0.95, 0.5, "a long remark"), "'a long remark' runs off the page"),
    ],
)
def test_each_fault_is_found(spoil, fault):
    assert any(fault in found for found in print_faults(chart(spoil).figure))


def test_an_odd_width_is_found():
    assert print_faults(chart(width=5.0).figure) == ["it is 5 inches wide"]
