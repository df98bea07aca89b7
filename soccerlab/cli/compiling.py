"""The command that compiles ahead of time. Work that gains compiled code of its own gets a call here."""

import soccerlab as sl
from soccerlab.cli.output import say


def compile_all() -> None:
    """Compile for this machine now, so that no first call has to."""
    from soccerlab.data import SAMPLE_LOG
    from soccerlab.passing import kick_map
    from soccerlab.trials import play_out
    from soccerlab.value.model import shot_chance

    say("Compiling soccerlab for this machine; this takes up to a minute, once.")
    match = sl.read_match(SAMPLE_LOG)
    frame = int(match.passes.frame.iloc[0])
    scene = match.scene(frame)
    velocity = scene.ball[2:]
    sl.plan_pass(scene, budget_steps=1)
    sl.plan_action(scene, budget_steps=1).explain()
    sl.pass_probability(scene, velocity)
    kick_map(scene, heading_step=90.0, speed_step=1.0)
    play_out(scene, velocity, repeats=1)
    sl.play_attack(scene, attack="pass-paper").match(0, 0)
    shot_chance(match, match.passes.frame.to_numpy()[:1], match.passes.side.to_numpy()[:1])
    sl.position_value(scene)
    forecaster = sl.load_forecaster()
    forecaster.predict(match, [frame - 1, frame])
    forecaster.predict(match, frame)
    forecaster.predict_scene(scene)
