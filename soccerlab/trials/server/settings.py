"""The user's own programs, the server and the teams, and the file that names them. docs/team.md has its form."""

import os
import re
import shlex
import shutil
import sys
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from soccerlab.extras import require_extra
from soccerlab.files import StrPath, home_expanded
from soccerlab.trials.server.sandbox import DrillError
from soccerlab.world.pitch import TEAM_SIZE

SETTINGS_FILE, SETTINGS_VARIABLE = "soccerlab.toml", "SOCCERLAB_SETTINGS"
OUR_TEAM = "soccerlab"
_LONGEST_NAME = 15  # letters that the server takes of a team's name
# In a series the server waits 1.25 s for its clients, so a busy machine need not change the result.
IN_STEP_DEADLINE_MS = 900
_IN_STEP = ("--deadline-ms", str(IN_STEP_DEADLINE_MS))
_LARGEST_FILE = 2**20  # bytes


@dataclass(frozen=True)
class Team:
    """A real team: its name in our tables, and the command that starts its players.

    The command is a list of words, or a string that is split as a shell would. It runs in `folder`, and its players
    must call localhost on port 6000. In it, `{name}` stands for the name that the team is to give the server, and
    `{keep}` for an empty folder whose files `play_matches` keeps. `commit` names its version in the records.
    """

    name: str
    command: str | Sequence[StrPath]
    folder: StrPath = "."
    players: int = TEAM_SIZE
    commit: str | None = None

    def __post_init__(self) -> None:
        if self.players not in range(1, TEAM_SIZE + 1):
            raise ValueError(f"the team {self.name} must have 1 to {TEAM_SIZE} players, not {self.players!r}")

    @property
    def plain_name(self) -> str:
        """The name in letters that the server and every file system take."""
        plain = re.sub(r"[^A-Za-z0-9_-]", "_", self.name) or "team"
        # Names of one team's versions mostly differ at their ends.
        return plain if len(plain) <= _LONGEST_NAME else f"{plain[:3]}_{plain[4 - _LONGEST_NAME :]}"

    @property
    def is_ours(self) -> bool:
        """Whether `soccerlab serve` decides for it."""
        return (OUR_TEAM, "serve") in pairwise(os.path.basename(word) for word in self.words())  # noqa: PTH119

    def words(self, keep: StrPath = ".") -> list[str]:
        """The words of the start command, with the team's name for {name} and the folder `keep` for {keep}."""
        words = (
            shlex.split(self.command) if isinstance(self.command, str) else [os.fspath(word) for word in self.command]
        )
        filled = [word.replace("{name}", self.plain_name).replace("{keep}", os.fspath(keep)) for word in words]
        if not filled:
            raise ValueError(f"the team {self.name} has an empty start command")
        return filled


@dataclass(frozen=True)
class Settings:
    """The server's program, the start script of the proxy that soccerlab's own team needs, and teams by name.

    server_commit, proxy_commit  their versions for the records, where they lie in no git checkout
    private_network              False lets the server listen on every interface, one match at a time
    """

    server: StrPath = "rcssserver"
    proxy: StrPath | None = None
    teams: Mapping[str, Team] = field(default_factory=dict)
    server_commit: str | None = None
    proxy_commit: str | None = None
    private_network: bool = True

    def team(self, name: "str | os.PathLike[str] | Team") -> Team:
        """The team of this `name`: one of the settings, `soccerlab`, `soccerlab:POLICY`, or a start script's path."""
        if isinstance(name, Team):
            return name
        name = os.fspath(name)
        if name in self.teams:
            return self.teams[name]
        ours, _, policy = name.partition(":")
        if ours == OUR_TEAM:
            short = Path(policy.rpartition(":")[2]).name.removesuffix(".toml")
            return self._our_team(f"{ours}-{short}" if policy else ours, policy or "full", ".")
        if (script := home_expanded(name).absolute()).is_file():
            folders = (part for part in reversed(script.parent.parts) if part not in ("bin", "build", "src"))
            return Team(next(folders), [script], script.parent)
        known = ", ".join([*self.teams, OUR_TEAM])
        raise ValueError(
            f"there is no team {name!r}: give one of {known}, or the path of a start script, "
            f"or add [teams.NAME] with a command to {SETTINGS_FILE}"
        )

    def pair(self, first: StrPath | Team, second: StrPath | Team) -> tuple[Team, Team]:
        """The `first` and the `second` team, as `team` finds them, under different names."""
        one, other = self.team(first), self.team(second)
        return one, replace(other, name=f"{other.name}_2") if one.plain_name == other.plain_name else other

    def checked_proxy(self, name: str) -> StrPath:
        """The proxy's start script; a ValueError if there is none for the team of this `name`."""
        if self.proxy is None:
            raise ValueError(
                f'the team {name} plays through soccer-simulation-proxy: add proxy = "PATH/start.sh" to {SETTINGS_FILE}'
            )
        return self.proxy

    def _our_team(self, name: str, policy: str, folder: StrPath, *options: str) -> Team:
        proxy = self.checked_proxy(name)
        require_extra("team")
        serve = [sys.executable, "-m", "soccerlab", "serve", "--policy", policy, "--port", "0", *_IN_STEP, *options]
        return Team(name, [*serve, "--proxy", proxy, "--name", "{name}", "--keep", "{keep}"], folder)


def load_settings(path: StrPath | None = None) -> Settings:
    """The settings at `path`; by default in the file that SOCCERLAB_SETTINGS names, else in any soccerlab.toml."""
    path = path or os.environ.get(SETTINGS_VARIABLE)
    if not path and not Path(SETTINGS_FILE).exists():
        return Settings()
    file = home_expanded(path or SETTINGS_FILE)
    try:
        if file.stat().st_size > _LARGEST_FILE:
            raise ValueError("it is too large for a settings file")
        return _settings(tomllib.loads(file.read_text(encoding="utf-8-sig")), file.absolute().parent)
    except OSError as error:
        raise ValueError(f"{file}: cannot read the settings: {error.strerror}") from error
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from error


def find_server(server: StrPath) -> str:
    found = shutil.which(home_expanded(server))
    if found is None:
        raise DrillError(
            f"there is no program {os.fspath(server)!r}. Build rcssserver from "
            "https://github.com/rcsoccersim/rcssserver and put it on the PATH, or give its path as `server`."
        )
    return str(Path(found).absolute())


def _settings(content: dict[str, Any], home: Path) -> Settings:
    def placed(program: str) -> str:
        return str(home / home_expanded(program)) if "/" in program else program

    as_given = {"server_commit": str, "proxy_commit": str, "private_network": bool}
    _check("the file", content, server=str, proxy=str, teams=dict, **as_given)
    proxy = content.get("proxy")
    bare = Settings(placed(content.get("server", "rcssserver")), proxy and home / home_expanded(proxy))
    teams = {}
    for name, entry in content.get("teams", {}).items():
        place = f"[teams.{name}]"
        if isinstance(entry, dict) and "policy" in entry:
            _check(place, entry, policy=str, options=str, commit=str)
            ours = bare._our_team(name, entry["policy"], home, *shlex.split(entry.get("options", "")))
            teams[name] = replace(ours, commit=entry.get("commit"))
            continue
        _check(place, entry, command=str, folder=str, players=int, commit=str)
        words = shlex.split(entry.get("command", ""))
        if not words:
            raise ValueError(f"{place} needs a command or a policy")
        program = placed(words[0])
        # Start scripts mostly look for their players beside themselves.
        folder = home / home_expanded(entry.get("folder", Path(program).parent))
        teams[name] = Team(name, [program, *words[1:]], folder, entry.get("players", TEAM_SIZE), entry.get("commit"))
    return replace(bare, teams=teams, **{name: content[name] for name in as_given if name in content})


def _check(place: str, section: object, **kinds: type) -> None:
    if not isinstance(section, dict):
        raise ValueError(f"{place} must be a table with {', '.join(kinds)}")
    for name, value in section.items():
        if name not in kinds:
            raise ValueError(f"{place} has an unknown entry {name!r}; it takes {', '.join(kinds)}")
        if type(value) is not kinds[name]:
            wanted = {str: "text in quotes", int: "a whole number", bool: "true or false", dict: "a table"}
            raise ValueError(f"{name} of {place} must be {wanted[kinds[name]]}, not {value!r}")
