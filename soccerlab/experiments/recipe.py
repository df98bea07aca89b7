"""The recipe of a result: what it was made from. It lies beside the result, as recipe.json.

format, version  "soccerlab recipe", 1
made, seed       the date, and the seed; the real server's noise has none
versions, code   those of soccerlab, Python and the libraries that compute; a digest of the package's code and data
peers            the commits of the server and the teams
matches          for each group, its matches' fingerprints
files            the first 16 digits of each file's SHA-256; models and trials lie in soccerlab/data
note             how the result was made, if that was not by `soccerlab reproduce`
"""

import hashlib
import platform
import tomllib
from collections.abc import Iterable
from datetime import date
from importlib import metadata
from pathlib import Path

import msgspec

from soccerlab.data import DATA
from soccerlab.files import home_expanded, replacing
from soccerlab.stored import StoredFormat
from soccerlab.trials.server.fingerprints import commit_of
from soccerlab.trials.server.line_up import team_commit
from soccerlab.trials.server.settings import Settings, find_server

RECIPE, RECIPE_FILE = StoredFormat("soccerlab recipe"), "recipe.json"
PACKAGE = DATA.parent


class Recipe(msgspec.Struct, kw_only=True):
    made: str
    seed: int | None
    versions: dict[str, str]
    code: str
    peers: dict[str, str] = {}
    matches: dict[str, list[str]] = {}
    files: dict[str, str] = {}
    note: str = ""

    @classmethod
    def of_today(cls, seed: int, *libraries: str) -> "Recipe":
        versions = {"soccerlab": _own_version(), "python": platform.python_version()}
        versions |= {name: metadata.version(name) for name in ("numpy", "numba", *libraries)}
        code = digest(*sorted(PACKAGE.rglob("*.py")), *sorted(DATA.glob("*.json")), *sorted(DATA.rglob("*.*z")))
        return cls(made=date.today().isoformat(), seed=seed, versions=versions, code=code)

    @classmethod
    def load(cls, folder: Path) -> "Recipe":
        path = folder / RECIPE_FILE
        try:
            return msgspec.convert(RECIPE.opened(msgspec.json.decode(path.read_bytes())), cls)
        except (ValueError, msgspec.MsgspecError) as error:
            raise ValueError(f"{path}: {error}") from error

    def save(self, folder: Path) -> None:
        with replacing(folder / RECIPE_FILE) as draft:
            content = msgspec.json.encode(RECIPE.header | msgspec.to_builtins(self))
            draft.write_bytes(msgspec.json.format(content, indent=1) + b"\n")


def digest(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def _own_version() -> str:
    """In a checkout, the installed metadata may be that of an earlier version."""
    project = PACKAGE.parent / "pyproject.toml"
    about = tomllib.loads(project.read_text(encoding="utf-8")).get("project", {}) if project.is_file() else {}
    return about["version"] if about.get("name") == "soccerlab" else metadata.version("soccerlab")


def peer_versions(settings: Settings, teams: Iterable[str]) -> dict[str, str]:
    """The commits of the server and of these teams, with the proxy's for soccerlab's own."""
    commits = {"rcssserver": settings.server_commit or commit_of(Path(find_server(settings.server)))}
    for team in map(settings.team, teams):
        commits[team.name] = team_commit(team)
        if team.is_ours and settings.proxy:
            commits["proxy"] = settings.proxy_commit or commit_of(home_expanded(settings.proxy))
    return {name: commit or "not known" for name, commit in commits.items()}
