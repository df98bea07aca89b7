from dataclasses import replace

import numpy as np
import pytest
from builders import excerpt, turned_match

from soccerlab import LogWarning
from soccerlab.analysis.scouting import GUARD_RADIUS, scout_team


@pytest.fixture(scope="module")
def profile(sample):
    return scout_team(sample, sample.teams[1])


def test_a_team_looks_the_same_from_either_end(sample, profile):
    turned = scout_team(turned_match(sample), sample.teams[1])
    assert turned.passes.equals(profile.passes)
    assert turned.losses.equals(profile.losses)
    np.testing.assert_array_equal(np.stack(turned.attacks.approach), np.stack(profile.attacks.approach))


def test_routes_end_in_the_penalty_area_and_account_for_every_attack(profile):
    routes = profile.routes()
    ends = np.stack(routes.approach)[:, -1]
    assert (ends[:, 0] >= 36).all() and (np.abs(ends[:, 1]) <= 20.16).all()
    assert routes.attacks.sum() == len(profile.attacks) > 4
    assert routes.goals.sum() == profile.matches.scored.sum() == 2


def test_its_passes_are_those_of_the_actions(sample, profile):
    passes = sample.actions.query("side == 1 and type in ('pass', 'cross')")
    assert profile.passers().passes.sum() == len(passes)
    assert profile.pass_network().passes.sum() == (passes.result == "success").sum()


def test_its_tables_are_the_users_to_edit(profile):
    routes, posts = profile.routes(), profile.guard_posts()
    attacks = profile.attacks
    attacks.loc[:, "goal"] = True
    for approach in (*attacks.approach, *profile.routes().approach):
        approach *= -1
    assert profile.routes().goals.equals(routes.goals) and profile.guard_posts().equals(posts)


def test_guard_posts_count_each_attack_once(profile):
    posts = profile.guard_posts()
    gaps = np.stack(profile.attacks.approach)[:, :, None] - posts[["x", "y"]].to_numpy()
    met = (np.linalg.norm(gaps, axis=-1) <= GUARD_RADIUS).any(axis=(1, 2))
    assert posts.share.iloc[-1] == pytest.approx(met.mean())


def test_several_names_make_one_team(sample, profile):
    renamed = replace(sample, teams=("Other", "Renamed"))
    assert len(scout_team([sample, renamed], [sample.teams[1], "Renamed"]).passes) == 2 * len(profile.passes)


def test_a_wrong_name_lists_the_teams(sample):
    with pytest.raises(ValueError, match=r"no team 'Cyrus'.*'Cyrus2D_base', 'HELIOS_base'"):
        scout_team(sample, "Cyrus")


def test_a_log_without_play_gives_empty_tables(sample):
    with pytest.warns(LogWarning, match="incomplete"):
        empty = scout_team(excerpt(sample, 0, 2), sample.teams[0])
    assert empty.routes().empty and empty.guard_posts().empty and empty.pass_network().empty
    assert not empty.loss_map().any()
