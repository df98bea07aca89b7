from typing import NamedTuple

import numpy as np
import pytest

import soccerlab as sl
from soccerlab.attacks import tune

gymnasium = pytest.importorskip("gymnasium")
NAME = "soccerlab.attacks:Attack-v0"
DASH, KICK, HOST = 1, 3, 6


def alone(x):
    players = np.full((22, 5), np.nan)
    players[8], players[11] = (x - 0.5, 0, 0, 0, 0), (30, 30, 0, 0, 180)
    return sl.Scene([x, 0, 0, 0], players, "l9")


def action(command, count, power=1.0):
    return {
        "command": np.full((count, 1), command),
        "power": np.full((count, 1), power),
        "direction": np.zeros((count, 1)),
    }


@pytest.mark.filterwarnings("error")
def test_it_passes_the_checker_of_gymnasium():
    from gymnasium.utils.env_checker import check_env

    check_env(gymnasium.make(NAME, players=["r1", "r2"]).unwrapped)


@pytest.mark.parametrize(("players", "command", "reward"), [(["kicker"], KICK, 1), (["r1"], 0, -1)])
def test_a_goal_is_rewarded_once_and_a_new_attack_follows(players, command, reward):
    environment = gymnasium.make_vec(NAME, num_envs=3, scenes=alone(50.5), players=players)
    first, _ = environment.reset(seed=0)
    _, rewards, ended, timed_out, about = environment.step(action(command, 3))
    assert rewards.tolist() == [reward] * 3 and ended.all() and not timed_out.any()
    assert about["outcome"].tolist() == ["goal"] * 3
    seen, rewards, ended, *_ = environment.step(action(command, 3))
    np.testing.assert_array_equal(seen["ball"], first["ball"])
    assert not rewards.any() and not ended.any() and seen in environment.observation_space


def test_commands_are_the_servers():
    quiet = sl.Physics.from_parameters({"player_rand": 0})
    environment = gymnasium.make_vec(NAME, num_envs=1, scenes=alone(0).replace(physics=quiet), players=["r1"])
    environment.reset(seed=0)
    for _ in range(10):
        seen, *_ = environment.step(action(DASH, 1))
    assert 30 - seen["own"][0, 0, 0] == pytest.approx(9.3334, abs=1e-3) and seen["stamina"][0, 0] == 7450


def test_a_seed_decides_the_drawn_attacks_and_the_host_scores_in_them():
    def goals(seed):
        environment = gymnasium.make_vec(NAME, num_envs=32)
        environment.reset(seed=seed)
        return [environment.step(action(HOST, 32))[1].sum() for _ in range(150)]

    assert goals(1) == goals(1) != goals(2) and sum(goals(1)) > 3


def test_slips_are_named():
    with pytest.raises(ValueError, match="one team"):
        gymnasium.make_vec(NAME, num_envs=1, scenes=alone(0), players=["l9", "r1"])
    environment = gymnasium.make_vec(NAME, num_envs=1, scenes=alone(0))
    environment.reset()
    with pytest.raises(ValueError, match="ordinary numbers"):
        environment.step(action(KICK, 1, power=np.nan))


class Knobs(NamedTuple):
    first: float = 0.0
    second: float = 0.0
    untouched: float = 7.0


def test_the_tuner_finds_a_noisy_minimum_inside_the_ranges():
    pytest.importorskip("cma")

    def cost(knobs, seed):
        return (knobs.first - 3) ** 2 + (knobs.second + 9) ** 2 + np.random.default_rng(seed).normal(0, 50)

    ranges, before = {"first": (-5, 5), "second": (-2, 2)}, np.random.get_state()[1].copy()  # noqa: NPY002
    best = tune(cost, Knobs(), ranges, rounds=40)
    assert best == pytest.approx((3, -2, 7), abs=0.1) and best == tune(cost, Knobs(), ranges, rounds=40)
    np.testing.assert_array_equal(np.random.get_state()[1], before)  # noqa: NPY002
