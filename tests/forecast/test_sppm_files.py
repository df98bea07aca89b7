import gzip
import lzma
import re

import numpy as np
import pytest
from builders import excerpt
from sppm_builders import straight_pattern

import soccerlab as sl
from soccerlab.forecast.sppm import SPPM, SearchTree, storage, xml_files
from soccerlab.world import ZoneGrid


@pytest.fixture(scope="module")
def model(sample):
    return SPPM.fit(excerpt(sample, 0, 1500), k=7, alpha=1 / 3, grid=ZoneGrid((-17.5, 17.5), (-10, 0, 10)))


@pytest.fixture
def saved(model, tmp_path):
    model.save(tmp_path / "model.xml")
    return tmp_path / "model.xml"


@pytest.mark.parametrize(
    ("name", "opening"), [("m.xml", b"<?xml"), ("m.xml.gz", b"\x1f\x8b"), ("m.xml.xz", b"\xfd7z"), ("m.npz", b"<?xml")]
)
def test_model_and_tree_read_back_without_loss(model, tmp_path, name, opening):
    model.save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(opening)
    back = sl.load_forecaster(tmp_path / name)
    assert (back.patterns, back.tree, back.k, back.alpha, back.grid) == (
        model.patterns,
        model.tree,
        7,
        1 / 3,
        model.grid,
    )
    assert back.learned_from == model.learned_from and len(back.learned_from) == 1
    for ours, theirs in zip(model.patterns, back.patterns, strict=True):
        for field in ("ball", "runs", "touches"):
            np.testing.assert_array_equal(getattr(ours, field), getattr(theirs, field))
    model.tree.save(tmp_path / name)
    assert SearchTree.load(tmp_path / name) == model.tree


def test_any_name_survives(tmp_path):
    model = SPPM([straight_pattern((0, 0), match="100%41 \udcff\n.rcg", team="<&\"'> Ünï\x00")])
    model.save(tmp_path / "m.xml")
    assert SPPM.load(tmp_path / "m.xml").patterns == model.patterns


def test_a_file_that_an_editor_saved_again_still_reads(model, saved):
    saved.write_bytes(b"\xef\xbb\xbf" + saved.read_bytes().replace(b"\n", b"\r\n") + b"<!-- mine -->")
    assert sl.load_forecaster(saved).patterns == model.patterns


ENTITIES = b'<?xml version="1.0"?><!DOCTYPE sppm [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><sppm version="1">&b;</sppm>'


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: b"", "empty"),
        (lambda text: b"ULG6\n(show 1)", "not XML"),
        (lambda text: b"<html><body/></html>", "root element is <html>"),
        (lambda text: ENTITIES, "DOCTYPE"),
        (lambda text: text.replace(b'<sppm version="2"', b'<sppm version="3"'), "version 3.*upgrade"),
        (lambda text: text.replace(b'<sppm version="2"', b"<sppm"), "lacks the attribute 'version'"),
        (lambda text: text.replace(b'own=""', b'own="os.system"'), "no stage 'os.system'"),
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: gzip.compress(text)[:-50], "cut short"),
        (lambda text: lzma.compress(text)[:200] + bytes(500), "damaged"),
        (lambda text: text.replace(b"UTF-8", b"UTF-99"), "encoding"),
        (lambda text: re.sub(rb"<ball>-?\d+", b"<ball>1234", text, count=1), r"line \d+.*check sum"),
        (lambda text: text.replace(b"<ball>", b"<ball>1 ", 1), "numbers for a play"),
        (lambda text: text.replace(b"<ball>", b"<ball>nan ", 1), "whole numbers"),
        (lambda text: text.replace(b"<ball>", b"<ball>99999999999999999999", 1), "whole numbers"),
        (lambda text: re.sub(rb"<pattern .*?</pattern>", b"", text, count=1, flags=re.DOTALL), "announces"),
        (lambda text: re.sub(rb"<ball>.*?</ball>", b"", text, count=1), "one <ball>"),
        (lambda text: text.replace(b'touches="0', b'touches="-1', 1), "within the play"),
        (lambda text: text.replace(b"<ball>", b"<ball>" + b"<a>" * 10_000, 1), "does not belong"),
        (lambda text: text.replace(b'k="7"', b'k="0"'), "k of <sppm>"),
        (lambda text: re.sub(rb'alpha="[^"]*"', b'alpha="nan"', text), "alpha"),
        (lambda text: text.replace(b"-17.5 17.5", b"1 2"), "zone edges"),
        (lambda text: text.replace(b"<ball>", b"<ball>" + b" " * 6 * 2**20, 1), "longer than 4 MB"),
    ],
)
def test_a_bad_file_gets_a_clear_error(saved, damage, message):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(ValueError, match=f"model.xml.*{message}"):
        SPPM.load(saved)


def test_no_changed_byte_gives_other_numbers_or_another_kind_of_error(tmp_path):
    model, path = SPPM([straight_pattern((3, 4), players=[(3, 4), (9, 9)], cycles=10)]), tmp_path / "m.xml"
    model.save(path)
    whole, refused = path.read_bytes(), 0
    for place in range(len(whole)):
        path.write_bytes(whole[:place] + b"7" + whole[place + 1 :])
        try:
            back = SPPM.load(path)
        except ValueError:
            refused += 1
        else:
            np.testing.assert_array_equal(back.patterns[0].runs, model.patterns[0].runs)
            np.testing.assert_array_equal(back.patterns[0].ball, model.patterns[0].ball)
    assert refused > 0.8 * len(whole)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<ball zone="61"><player zone="1"><pattern id="0"/></player></ball>', "from 1 to 60"),
        ('<ball zone="1"><player zone="5"><player zone="4"><pattern id="0"/></player></player></ball>', "from 5 to"),
        ('<ball zone="1"><player zone="5"><pattern id="0"/><pattern id="0"/></player></ball>', "twice"),
        ('<ball zone="1"><player zone="5"/></ball>', "no pattern"),
        ('<ball zone="1">' + '<player zone="5">' * 12, "more than 11"),
        ("", "announces 1 patterns and holds 0"),
    ],
)
def test_a_damaged_tree_is_refused(tmp_path, body, message):
    path = tmp_path / "tree.xml"
    SearchTree().grown([(0, 0)]).save(path)
    path.write_text("\n".join([*path.read_text().splitlines()[:2], body, "</sppm-tree>"]))
    with pytest.raises(ValueError, match=message):
        SearchTree.load(path)


def test_other_files_are_named_for_what_they_are(model, saved, tmp_path):
    with pytest.raises(ValueError, match="not an SPPM search tree"):
        SearchTree.load(saved)
    with pytest.raises(ValueError, match=r"absent\.xml: No such file"):
        SPPM.load(tmp_path / "absent.xml")


def test_a_file_past_the_limit_is_neither_read_nor_written(model, saved, monkeypatch):
    before = saved.read_bytes()
    monkeypatch.setattr(xml_files, "LARGEST_FILE", 1000)
    with pytest.raises(ValueError, match="too large"):
        SPPM.load(saved)
    with pytest.raises(ValueError, match="not saved"):
        model.save(saved)
    assert saved.read_bytes() == before


def test_a_failed_save_leaves_the_old_file_whole(model, saved, monkeypatch):
    def full_disk(pattern):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(storage, "pattern_xml", full_disk)
    with pytest.raises(ValueError, match="No space left"):
        model.save(saved)
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])
