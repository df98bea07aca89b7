"""Add logs to the corpus: python scripts/add_to_corpus.py GROUP SPLIT LOGS...

Play them with `soccerlab play`, whose records give each match's options and commits. Live players' decisions come
along. A match that the corpus already has is passed over, and no file of the corpus is written again.
"""

import json
import shutil
from pathlib import Path

import pandas as pd
import typer

from soccerlab.data.corpus import LIST_FILE, SPLITS, corpus_folder, corpus_table
from soccerlab.files import replacing
from soccerlab.logs import find_matches, read_match
from soccerlab.logs.packed import write_packed
from soccerlab.team.decision_records import DECISIONS_FILE
from soccerlab.trials.server.series import details_of


def add(log: Path, group: str, split: str, note: str) -> None:
    table, match = corpus_table(), read_match(log)
    if match.fingerprint in set(table.fingerprint):
        return
    file = Path("matches", f"{len(table) + 1:03}-{'-'.join(match.teams)}.npz.xz")
    packed, record_file = corpus_folder() / file, details_of(log) / "record.json"
    record = json.loads(record_file.read_bytes()) if record_file.exists() else {}
    commits = record.get("commits", {})
    for decisions in details_of(log).glob(f"*/{DECISIONS_FILE}"):
        kept = details_of(packed) / decisions.parent.name
        kept.mkdir(parents=True)
        shutil.copy(decisions, kept)
    write_packed(match, packed)
    row = {
        "file": file.as_posix(),
        "split": split,
        "group": group,
        **dict(zip(("left", "right"), match.teams, strict=True)),
        **dict(zip(("left_goals", "right_goals"), match.score, strict=True)),
        **{f"{role}_commit": commits.get(role, "") for role in ("left", "right", "server", "proxy")},
        "options": " ".join(f"{name}={value}" for name, value in record.get("options", {}).items()),
        "note": note,
        "fingerprint": match.fingerprint,
    }
    with replacing(corpus_folder() / LIST_FILE) as draft:
        pd.concat([table, pd.DataFrame([row])]).to_csv(draft, index=False, lineterminator="\n")


def main(group: str, split: str, logs: list[Path], note: str = "") -> None:
    """NOTE says what else was unusual, such as a changed formation."""
    if split not in SPLITS:
        raise typer.BadParameter(f"choose a split from {', '.join(SPLITS)}")
    for log in find_matches(logs):
        add(log, group, split, note)


if __name__ == "__main__":
    typer.run(main)
