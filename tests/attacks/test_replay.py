"""The judge's physics against matches that rcssserver 19.0.0 played without noise."""

from pathlib import Path

import numpy as np
import pytest

import soccerlab as sl
from soccerlab.logs import flags, read_commands
from soccerlab.trials import replay_commands
from soccerlab.world import PlayerType
from soccerlab.world.stamina import recover

CLIPS = Path(__file__).parent / "clips"


def clip(name):
    return sl.read_match(CLIPS / f"{name}.rcg.xz"), read_commands(CLIPS / f"{name}.rcl.xz")


def gaps(replayed, match, frame):
    """Of the ball and of each player, in metres, and of the stamina."""
    span = slice(frame, frame + len(replayed))
    ball = np.linalg.norm(replayed.ball[:, :2] - match.ball[span, :2], axis=-1)
    players = np.linalg.norm(replayed.players[..., :2] - match.players[span, :, :2], axis=-1)
    return ball, players, np.abs(replayed.stamina - match.stamina[span])


def test_the_commands_give_the_match_from_the_kick_off_to_the_first_goal():
    match, commands = clip("kick-off")
    replayed = replay_commands(match, commands, cycles=300)
    assert len(replayed) == 210
    assert all(gap.max() < 0.01 for gap in gaps(replayed, match, 0))
    np.testing.assert_array_equal(replayed.play_mode, match.play_mode[:210])
    assert replayed.score == (0, 1)
    touches = [each.touches[["frame", "player", "kind"]].query("frame < 209") for each in (replayed, match)]
    assert touches[0].equals(touches[1])
    assert touches[0].kind.value_counts()["tackle"] >= 2
    assert (match.state[:210] & flags.HIT_BY_BALL).any()


def test_a_wrong_command_shows():
    match, commands = clip("kick-off")
    commands.loc[commands.query("command == 'kick'").index[0], "power"] -= 0.1
    assert gaps(replay_commands(match, commands), match, 0)[0].max() > 0.01


def test_other_player_types_and_dashes_on_two_legs_follow_the_log_from_any_frame():
    match, commands = clip("catch")
    assert commands.right_power.notna().sum() > 20 and len(set(match.types[0])) > 10
    for frame in range(0, 55, 5):
        ball, players, stamina = gaps(replay_commands(match, commands, frame, cycles=5), match, frame)
        assert max(ball.max(), players.max(), stamina.max()) < 0.01


def test_a_catch_pulls_the_goalkeeper_to_the_ball_and_stops_play():
    match, commands = clip("catch")
    catch = match.touches.query("kind == 'catch'").iloc[0]
    replayed = replay_commands(match, commands, catch.frame - 4)
    ball, players, _ = gaps(replayed, match, catch.frame - 4)
    assert len(replayed) == 6 and replayed.play_mode[-1] == match.play_mode[catch.frame + 1] == "free_kick_r"
    assert ball[-1] < 0.01 and players[-1, catch.player] < 0.01


def test_below_2400_a_player_loses_effort_and_recovery():
    assert recover(2000.0, 1.0, 1.0, 9000.0, PlayerType()) == pytest.approx((2044.91, 0.995, 0.998, 8955.09))
    assert recover(5000.0, 0.9, 0.8, 10.0, PlayerType()) == pytest.approx((5010.0, 0.91, 0.8, 0.0))


def test_only_the_first_command_of_the_body_is_read_and_speech_is_none(tmp_path):
    lines = [
        '7,0\tRecv My_team_3: (say "(dash 5)")(turn_neck 20)(kick 80.5 -1e1)(dash 100)',
        "7,0\tRecv My_team_3: (turn 30)",
        "7,2\tRecv B_11: (dash (l 100 0) (r 80 -90))",
        "8,0\tRecv B_2: (tackle -45 on)",
        "8,0\tRecv B_Coach: (move 1 2)",
    ]
    (tmp_path / "a.rcl").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert read_commands(tmp_path / "a.rcl").fillna(-1).to_numpy().tolist() == [
        [7, 0, "My_team", 3, "kick", 80.5, -10, -1, -1, False],
        [7, 2, "B", 11, "dash", 100, 0, 80, -90, False],
        [8, 0, "B", 2, "tackle", 0, -45, -1, -1, True],
    ]


def test_other_files_and_other_matches_are_refused():
    with pytest.raises(ValueError, match=r"catch\.rcg\.xz.*ends in \.rcl"):
        read_commands(CLIPS / "catch.rcg.xz")
    with pytest.raises(ValueError, match="another match"):
        replay_commands(clip("kick-off")[0], clip("catch")[1])
    with pytest.raises(ValueError, match="name a frame"):
        replay_commands(*clip("catch"))
