"""Draw the README's pictures: the search as it grows, and the pass paper's Figure 10 beside a forecast by SPPM.

python scripts/draw_readme_picture.py
"""

import io
from pathlib import Path

from PIL import Image

from soccerlab.plots import heatmaps_figure, pass_figure, search_animation

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "papers.png"
HEIGHT = 620  # pixels


def main() -> None:
    search_animation().save(PICTURE.with_name("search.gif"))
    parts = [
        Image.open(io.BytesIO(figure._repr_png_())).convert("RGB") for figure in (pass_figure(10), heatmaps_figure())
    ]
    parts = [part.resize((part.width * HEIGHT // part.height, HEIGHT), Image.Resampling.LANCZOS) for part in parts]
    picture = Image.new("RGB", (sum(part.width for part in parts), HEIGHT))
    picture.paste(parts[0])
    picture.paste(parts[1], (parts[0].width, 0))
    picture.quantize(dither=Image.Dither.NONE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
