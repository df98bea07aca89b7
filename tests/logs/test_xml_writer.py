import gzip
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from builders import excerpt
from xopen import xopen

import soccerlab as sl
from soccerlab.logs import write_match


@pytest.mark.parametrize("name", ["match.xml", "match.xml.gz"])
def test_a_written_match_reads_back(sample, tmp_path, name):
    goal = int(np.flatnonzero(sample.scores.any(axis=1))[0])
    match = excerpt(sample, goal - 100, goal + 20)
    write_match(match, tmp_path / name)
    back = sl.read_match(tmp_path / name)
    assert back.notes == ()
    assert (back.teams, back.score, back.physics) == (match.teams, match.score, match.physics)
    for field in ("cycle", "play_mode", "scores", "ball", "players", "neck", "view_width", "stamina", "types", "state"):
        np.testing.assert_array_equal(getattr(back, field), getattr(match, field), err_msg=field)
    pd.testing.assert_frame_equal(back.possessions, match.possessions)


@pytest.mark.filterwarnings("ignore:.*letters are replaced")
def test_names_stay_text_and_absent_players_are_left_out(sample, tmp_path):
    match = replace(excerpt(sample, 0, 3), teams=("<A&B>", "Ünï\x01"), shoot_out_score=(4, 5))
    match.state[:, 4] = 0
    write_match(match, tmp_path / "match.xml")
    back = sl.read_match(tmp_path / "match.xml")
    assert (back.teams, back.shoot_out_score) == (("<A&B>", "Ünï\ufffd"), (4, 5))
    assert len(ElementTree.parse(tmp_path / "match.xml").find("ShowInfo").findall("Player")) == 21


def test_the_layout_is_that_of_rcg2xml(shared, tmp_path):
    write_match(excerpt(sl.read_match(shared / "logs/formats/clip.v6.rcg.gz"), 0, 60), tmp_path / "clip.xml")
    ours = ElementTree.parse(tmp_path / "clip.xml").getroot()
    with xopen(shared / "logs/formats/clip.xml.gz", "rb", threads=0) as stream:
        theirs = ElementTree.parse(stream).getroot()
    records = [[one for one in root if one.tag in ("PlayMode", "Team", "ShowInfo")] for root in (ours, theirs)]
    assert len(records[0]) == 65

    def assert_within(mine, other):
        assert (mine.tag, mine.attrib, mine.text.strip() if mine.text else "") == (
            other.tag,
            other.attrib,
            other.text.strip() if other.text else "",
        )
        shared_children = [child for child in other if mine.find(child.tag) is not None]
        for pair in zip(mine, shared_children, strict=True):
            assert_within(*pair)

    for pair in zip(records[0], records[1][:65], strict=True):
        assert_within(*pair)


def test_an_ending_in_capitals_compresses_too(sample, tmp_path):
    write_match(excerpt(sample, 0, 3), tmp_path / "MATCH.XML.GZ")
    assert gzip.decompress((tmp_path / "MATCH.XML.GZ").read_bytes()).startswith(b"<?xml")
