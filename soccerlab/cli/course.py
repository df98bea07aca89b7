"""The command that hands out the notebooks."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from soccerlab.cli.output import say
from soccerlab.files import home_expanded, replacing

# In the copy, the manual lies inside the notebooks' folder, because JupyterLab follows no link out of it.
_MOVED_LINKS = {".ipynb": (b"](../docs/", b"](docs/"), ".md": (b"](../notebooks/", b"](../")}


def notebooks(folder: Annotated[Path, Argument(help="Where to put them.")] = Path("soccerlab-notebooks")) -> None:
    """Copy the notebooks, and the manual that they link to, into a folder; any that are there stay."""
    folder, package = home_expanded(folder), Path(__file__).parents[1]
    home = package if (package / "notebooks").is_dir() else package.parent  # in a wheel, or in a checkout
    course = {folder / original.name: original for original in sorted(home.glob("notebooks/*.ipynb"))}
    manual = {
        folder / page.relative_to(home): page for kind in ("*.md", "images/*") for page in home.glob(f"docs/{kind}")
    }
    kept = sum(copy.exists() for copy in course)
    for copy, original in (course | manual).items():
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            with replacing(copy) as draft:
                draft.write_bytes(original.read_bytes().replace(*_MOVED_LINKS.get(copy.suffix, (b"", b""))))
    copied = f"{len(course) - kept} notebook{'s' * (len(course) - kept != 1)}"
    say(f"Copied {copied} to {folder}{f'; kept your {kept}' if kept else ''}. Open that folder with `jupyter lab`.")
