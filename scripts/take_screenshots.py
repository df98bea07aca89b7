"""Take the pictures of the three views in docs/images: python scripts/take_screenshots.py

Needs Chromium on PATH. With --theme Dark and another --folder, it shows how a change looks in the dark theme.
"""

import io
import sys
from pathlib import Path

import typer
from PIL import Image
from playwright.sync_api import expect

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests" / "widgets"))
from lab import Shown, open_lab  # noqa: E402

PADDING = 8  # pixels around a view


def save(view: Shown, path: Path) -> None:
    view.page.mouse.move(0, 0)
    view.root.evaluate("root => root.scrollIntoView({ block: 'center' })")
    shot = Image.open(io.BytesIO(view.root.screenshot())).convert("RGB")
    framed = Image.new(
        "RGB", (shot.width + 2 * PADDING, shot.height + 2 * PADDING), shot.getpixel((shot.width // 2, 0))
    )
    framed.paste(shot, (PADDING, PADDING))
    framed.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE).save(path, optimize=True)
    print(f"{path}: {path.stat().st_size // 1000} KB")


def main(folder: Path = ROOT / "docs" / "images", theme: str = "Light") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with open_lab(width=1280, height=1200) as lab:
        lab.new_notebook("views.ipynb")
        lab.set_theme(theme)
        lab.run_cell("from soccerlab.widgets import match_viewer, pass_board, pattern_browser")

        board = lab.show("pass_board()")
        for card in board.root.locator(".sl-card:has(button:enabled)").all():
            card.get_by_role("button").click()
            expect(card.locator(".sl-tally")).to_be_visible()
        expect(board.root.locator(".sl-playing")).to_have_count(0)
        save(board, folder / "pass-board.png")

        board.root.get_by_role("button", name="Play on").click()
        board.click("One frame back")
        board.slide("Frame", 20)
        save(board, folder / "play-on.png")

        viewer = lab.show("from soccerlab.data import held_out_matches\nmatch_viewer(held_out_matches('seen')[1])")
        viewer.click("Story of the goal")
        viewer.root.locator(".sl-better").click()
        viewer.settle()
        save(viewer, folder / "match-viewer.png")

        browser = lab.show("pattern_browser()")
        browser.root.locator(".sl-pattern").nth(1).click()
        save(browser, folder / "pattern-browser.png")


if __name__ == "__main__":
    typer.run(main)
