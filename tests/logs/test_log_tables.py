"""CSV files as spreadsheets leave them, and the files and tables that we write."""

import csv
import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from log_clips import CLIPS, changed, clip, clip_bytes, differences, read_bytes

from soccerlab.logs import LogError, read_match, to_tables, write_csv, write_match, write_tables


def saved(edit=lambda rows: rows, **dialect):
    rows = list(csv.reader(io.StringIO(clip_bytes("csv").decode())))
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(edit(rows))
    return file.getvalue().encode()


def cells(change):
    return lambda rows: [[change(cell) for cell in row] for row in rows]


def with_cell(column, value):
    def edit(rows):
        rows[5][rows[0].index(column)] = value
        return rows

    return edit


commas = cells(lambda cell: cell.replace(".", ","))
HARMLESS = {
    "semicolons and decimal commas": (commas, {"delimiter": ";"}),
    "quoted decimal commas": (commas, {}),
    "typographic minus signs": (cells(lambda cell: re.sub("^-", "−", cell)), {}),
    "tabs": (list, {"delimiter": "\t"}),
    "all quoted": (list, {"quoting": csv.QUOTE_ALL}),
    "a title": (lambda rows: [["Final; first half, 2024"], [], *rows], {}),
    "empty rows": (lambda rows: [*rows[:9], [], [""] * 212, *rows[9:], []], {}),
    "capitals and words": (lambda rows: [[name.upper().replace("_", " ") for name in rows[0]], *rows[1:]], {}),
    "spaces": (cells(lambda cell: f" {cell} "), {}),
    "columns reversed": (lambda rows: [row[::-1] for row in rows], {}),
    "empty columns": (lambda rows: [["", *row, ""] for row in rows], {}),
    "a column of notes": (lambda rows: [[*rows[0], "Notes"], *([*row, "a,\nb"] for row in rows[1:])], {}),
}


@pytest.mark.parametrize(("edit", "dialect"), HARMLESS.values(), ids=HARMLESS)
def test_a_spreadsheets_csv_gives_the_same_match(edit, dialect):
    match = read_bytes(b"\xef\xbb\xbf" + saved(edit, **dialect))
    assert not differences(match, clip("csv")) and not match.notes


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (with_cell("l2_stamina", "7,945"), "line 6: l2_stamina is '7,945'.*thousands"),
        (with_cell("b_x", "12. Mai"), "line 6: b_x is '12. Mai', not a number"),
        (with_cell("r3_y", "-49151"), "line 6: r3_y cannot be -49151"),
        (with_cell("r3_y", ""), "line 6: r3_y is empty"),
        (with_cell("l_score", "x"), "line 6: l_score"),
        (lambda rows: [rows[0], *rows[:0:-1]], "line 3: the rows are out of order"),
        (lambda rows: [row[:20] + row[21:] for row in rows], "needs one column 'l1_neck'"),
        (lambda rows: [*rows[:5], rows[5][:-1], *rows[6:]], "line 6 has 211 cells"),
    ],
)
def test_a_changed_csv_gets_the_cause(edit, words):
    with pytest.raises(LogError, match=words):
        read_bytes(saved(edit))


def test_the_older_csv_without_view_and_stamina():
    def older(rows):
        keep = [column for column, name in enumerate(rows[0]) if not name.endswith(("vwidth", "stamina"))]
        return [[row[column] for column in keep] for row in rows]

    match = read_bytes(saved(older))
    assert differences(match, clip("csv")) == {"view_width", "stamina"}
    assert {"view width", "stamina"} <= set(match.derived)


def test_absent_and_sent_off_players_in_a_csv():
    def edit(rows):
        first, second = rows[0].index("l3_t"), rows[0].index("r5_x")
        for row in rows[51:]:
            row[first : first + 9], row[second : second + 2] = [""] * 9, ["15", "-37"]
        return rows

    match = read_bytes(saved(edit))
    assert match.active[:50].all() and np.flatnonzero(~match.active[50:].any(axis=0)).tolist() == [2, 15]


def test_the_player_types_beside_a_csv_are_used(tmp_path):
    (tmp_path / "a.tracking.csv").write_bytes(clip_bytes("csv"))
    assert "player types" in read_match(tmp_path / "a.tracking.csv").derived
    pd.DataFrame(clip().physics.types).rename_axis("id").to_csv(tmp_path / "a.player_types.csv")
    match = read_match(tmp_path / "a.tracking.csv")
    assert match.physics.types == clip().physics.types and "player types" not in match.derived


@pytest.mark.parametrize("kind", ["v6", "v2", "csv", "shoot-out"])
@pytest.mark.parametrize("name", ["out.csv", "OUT.CSV.GZ", "out.parquet"])
def test_what_we_write_reads_back_the_same(tmp_path, kind, name):
    write_match(clip(kind), tmp_path / name)
    match = read_match(tmp_path / name)
    # As from rcg2csv, the cells of a player who has left are empty.
    there = clip(kind).state != 0
    for field in differences(match, clip(kind)):
        assert not there.all() and np.array_equal(getattr(match, field)[there], getattr(clip(kind), field)[there])
    assert (match.derived, match.notes) == (clip(kind).derived, ())


def test_xml_is_chosen_by_the_ending(tmp_path):
    write_match(clip(), tmp_path / "out.xml.gz")
    assert differences(read_match(tmp_path / "out.xml.gz"), clip()) <= {"tackle_count"}


def test_our_csv_starts_with_what_rcg2csv_writes(tmp_path):
    write_match(clip(), tmp_path / "out.csv")
    theirs = pd.read_csv(io.BytesIO(clip_bytes("csv"))).drop(columns="#")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out.csv").iloc[:, 1:212], theirs, check_dtype=False)


def test_a_player_who_leaves_is_written_and_read_back(tmp_path):
    match = read_bytes(re.sub(rb"(\(show 29.*\(\(l 3\) \d+) 0x1 ", rb"\1 0 ", clip_bytes("v6")))
    write_match(match, tmp_path / "out.csv")
    assert (~match.active).sum() == 6
    np.testing.assert_array_equal(read_match(tmp_path / "out.csv").state, match.state)


@pytest.mark.parametrize("name", ["=cmd|'/c'!A1", "+1", "-x", "@x", "007", "1E5", "MAR1", "TRUE", "'x"])
def test_team_names_stay_text_in_a_spreadsheet(tmp_path, name):
    match = changed("v6", b"HELIOS_base", name.encode())
    write_match(match, tmp_path / "out.csv")
    write_tables(match, tmp_path)
    for file, column in (("out", "r_name"), ("players", "team"), ("possessions", "team")):
        assert pd.read_csv(tmp_path / f"{file}.csv")[column].iloc[-1] == f"'{name}"
    assert read_match(tmp_path / "out.csv").teams[1] == name


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_filtered_table_keeps_its_physics(tmp_path, kind):
    match = changed("v6", b"(wind_force 0)", b"(wind_force 3)")
    write_match(replace(match, missing=("cards",)), tmp_path / f"whole.{kind}")
    table = getattr(pd, f"read_{kind}")(tmp_path / f"whole.{kind}").query("playmode == 'play_on'")
    getattr(table, f"to_{kind}")(tmp_path / "part", index=False)
    part = read_match(tmp_path / "part")
    assert (part.physics, part.missing, part.derived) == (match.physics, ("calls", "cards"), ())
    assert part.physics.unsupported == (("wind_force", 3),) and len(part) == match.play_on.sum()


def test_a_header_that_was_put_into_words_keeps_the_physics(tmp_path):
    write_match(clip("v2"), tmp_path / "a.csv")
    header, _, *rows = (tmp_path / "a.csv").read_bytes().splitlines(keepends=True)
    match = read_bytes(b"".join([header.title().replace(b"_", b" "), *rows]))
    assert (match.physics, match.derived, match.notes) == (clip("v2").physics, clip("v2").derived, ())


def test_a_filtered_table_of_the_first_release_says_what_it_lost():
    lines = (CLIPS.parents[1] / "released/match.csv").read_bytes().splitlines(keepends=True)
    with pytest.raises(LogError, match="physics is lost: copy its cell"):
        read_bytes(b"".join([lines[0], *lines[3:]]))


def test_any_table_is_written_with_its_text_safe(tmp_path):
    write_csv(pd.DataFrame({"opponent": ["=A1", "B", None], "goals": [-1, 0, 1]}), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "opponent,goals\n'=A1,-1\nB,0\n,1\n"


def test_a_newer_table_is_refused(tmp_path):
    write_match(clip(), tmp_path / "out.csv")
    with pytest.raises(LogError, match=r"version 2.*upgrade soccerlab"):
        read_bytes((tmp_path / "out.csv").read_bytes().replace(b'""version"":1', b'""version"":2'))


def test_the_source_is_never_overwritten(tmp_path):
    (tmp_path / "a.csv").write_bytes(clip_bytes("csv"))
    (tmp_path / "link.csv").symlink_to(tmp_path / "a.csv")
    for name in ("a.csv", "link.csv"):
        with pytest.raises(ValueError, match="the file that the match was read from"):
            write_match(read_match(tmp_path / "a.csv"), tmp_path / name)
    assert (tmp_path / "a.csv").read_bytes() == clip_bytes("csv")


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(table, file, **options):
        file.write("half")
        raise OSError(28, "No space left on device")

    (tmp_path / "a.csv").write_text("old")
    monkeypatch.setattr(pd.DataFrame, "to_csv", fail)
    with pytest.raises(ValueError, match=r"a\.csv: cannot write it: No space"):
        write_match(clip(), tmp_path / "a.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_unknown_ending_lists_the_known_ones(tmp_path):
    with pytest.raises(ValueError, match=r"\.csv.*\.parquet"):
        write_match(clip(), tmp_path / "a.rcg")


def test_the_tidy_tables_join(tmp_path):
    tables = to_tables(replace(clip(), teams=("same", "same")))
    assert (len(tables["frames"]), len(tables["players"])) == (100, 2200)
    kicks = tables["touches"].query("kind == 'kick'")[["frame", "player"]]
    kicks = kicks.merge(tables["players"]).merge(tables["frames"])
    assert len(kicks) == 13 and (np.hypot(kicks.x - kicks.ball_x, kicks.y - kicks.ball_y) < 1.2).all()
    write_tables(clip(), tmp_path / "new", "parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "new/players.parquet"), to_tables(clip())["players"])
