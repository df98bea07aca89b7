"""The summary of a live team's answers in one match: the team writes it, and a series reads it."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from soccerlab.stored import StoredFormat

SUMMARY, SUMMARY_FILE = StoredFormat("soccerlab answer summary"), "summary.json"
_FIRST_FORM = StoredFormat("soccerlab tally")  # the same content, as 0.2.0 and 0.3.0 named it
SUMMARY_FILES = (SUMMARY_FILE, "tally.json")
_MOST_FALLBACKS = 0.005  # of a team's answers; one in a hundred or so is on the ball


def opened_summary(content: bytes) -> dict[str, Any]:
    """What `Records.summary` gave. A ValueError says that this is something else."""
    stored = json.loads(content)
    is_first = isinstance(stored, dict) and stored.get("format") == _FIRST_FORM.name
    return (_FIRST_FORM if is_first else SUMMARY).opened(stored)


def read_summary(folder: Path) -> dict[str, Any] | None:
    """The summary among a team's kept files, if it is soccerlab's own team."""
    for path in filter(Path.is_file, (folder / name for name in SUMMARY_FILES)):
        content = path.read_bytes()
        if b'"soccerlab ' in content:  # Another team may have a file of this name.
            try:
                return opened_summary(content)
            except ValueError as error:
                raise ValueError(f"{path}: {error}") from error
    return None


def fallbacks(summary: dict[str, Any]) -> int:
    """The answers that the host gave because the policy raised or was late."""
    return summary["answers"].get("late", 0) + summary["answers"].get("raised", 0)


def too_frequent_fallback(summary: dict[str, Any]) -> str | None:
    """Whether the policy "raised" or was "late" so often that the result says nothing of it."""
    answers = summary["answers"]
    most = _MOST_FALLBACKS * sum(answers.values())
    return next((kind for kind in ("raised", "late") if answers.get(kind, 0) > most), None)


def describe_fallbacks(team: str, summaries: list[dict[str, Any]]) -> str:
    """A sentence on a team's matches; empty if its policy never failed."""
    answers = sum((Counter(summary["answers"]) for summary in summaries), Counter[str]())
    if not answers["raised"] + answers["late"]:
        return ""
    errors = [error for summary in summaries for error in summary["errors"]]
    return (
        f"The policy of {team} raised in {answers['raised']:,} and was late for {answers['late']:,} of "
        f"{answers.total():,} answers, which the host gave." + (f" Its first error: {errors[0]}" if errors else "")
    )
