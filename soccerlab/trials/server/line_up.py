"""Who plays a series and under which rules, and whether a stored match was played so."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from soccerlab.files import StrPath, home_expanded
from soccerlab.trials.server.fingerprints import Fingerprint, commit_of, own_commit
from soccerlab.trials.server.programs import located
from soccerlab.trials.server.series_folder import Record, side_of_first
from soccerlab.trials.server.settings import Settings, Team

Programs = tuple[Fingerprint, Fingerprint, Fingerprint]  # of the first team, the second and the server


@dataclass(frozen=True)
class LineUp:
    teams: tuple[Team, Team]  # the first is on the left in match 1
    settings: Settings
    options: dict[str, str]
    seed: int | None

    def left_and_right(self, number: int) -> tuple[Team, Team]:
        side = side_of_first(number)
        return self.teams[side], self.teams[1 - side]

    def programs(self) -> Programs:
        return programs_of(self.teams, self.settings.server, self.settings.server_commit)

    def record(self, number: int, programs: Programs) -> Record:
        """For a match that is about to be played."""
        left, right = self.left_and_right(number)
        commits = {"left": team_commit(left), "right": team_commit(right), "proxy": ""}
        commits["server"] = self.settings.server_commit or commit_of(_located_server(self.settings.server))
        if self.settings.proxy and (left.is_ours or right.is_ours):
            commits["proxy"] = self.settings.proxy_commit or commit_of(home_expanded(self.settings.proxy))
        return Record(self.options, [], self.seed, commits, dict(zip(_roles(number), programs, strict=True)))

    def difference(self, number: int, record: Record, programs: Programs, *, in_data_too: bool = True) -> str | None:
        """In words, how the match of this record differs from one that these programs would play."""
        if (options := plain_options(record.options)) != self.options:
            return f"it was played with the options {options}, not {self.options}"
        if not record.programs:
            return None
        if self.seed not in (None, record.seed):
            return f"it was played with the seed {record.seed}, not {self.seed}"
        earlier = [record.programs.get(role, now) for role, now in zip(_roles(number), programs, strict=True)]
        return changed_program(self.teams, earlier, programs, in_data_too=in_data_too)

    def without_outputs(self, number: int, record: Record) -> Record:
        """The record of a match that has just ended."""
        for role, later in zip(_roles(number), self.programs(), strict=True):
            record.programs[role] = record.programs[role].without_outputs(later)
        return record


def programs_of(teams: tuple[Team, Team], server: StrPath, server_commit: str | None = None) -> Programs:
    """As their files are at this moment."""
    first, second = (
        Fingerprint.of(team.words("{keep}"), home_expanded(team.folder).absolute(), team.commit) for team in teams
    )
    return first, second, Fingerprint.of([str(_located_server(server))], Path.cwd(), server_commit)


def changed_program(
    teams: tuple[Team, Team], earlier: Sequence[Fingerprint], programs: Programs, *, in_data_too: bool = True
) -> str | None:
    """In words, the first of the programs that differs from the one that played earlier."""
    names = [*(team.name for team in teams), "rcssserver"]
    for name, before, now in zip(names, earlier, programs, strict=True):
        is_absent_server = now is programs[-1] and not now.code  # What is finished needs none.
        if not is_absent_server and (change := now.change_since(before, in_data_too=in_data_too)):
            return f"{name} is not the program that played it: {change}"
    return None


def _located_server(server: StrPath) -> Path:
    return located(str(home_expanded(server)), Path.cwd())


def plain_options(options: dict[str, str]) -> dict[str, str]:
    return {name.removeprefix("server::"): value for name, value in options.items()}


def _roles(number: int) -> tuple[str, str, str]:
    """Those of `Programs` in this match."""
    return ("right", "left", "server") if side_of_first(number) else ("left", "right", "server")


def team_commit(team: Team) -> str:
    if team.commit or team.is_ours:
        return team.commit or own_commit()
    # The first word may be an interpreter, whose place says nothing.
    words, folder = team.words(), Path(team.folder)
    return commit_of(folder / (words[0] if "/" in words[0] else "program"))
