"""A user's models go wherever the shipped ones do."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from builders import excerpt

import soccerlab as sl
from soccerlab import team
from soccerlab.analysis import action_stats, goal_stories, player_stats, study_team
from soccerlab.cli import main
from soccerlab.forecast import Markov, Stay
from soccerlab.logs import write_match
from soccerlab.passing import shipped_model
from soccerlab.report import write_report
from soccerlab.value.model import default_value_model
from soccerlab.widgets import match_viewer, pass_board


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A value model that expects no goal, and a pass model in which nobody takes the ball."""
    folder, value, passes = tmp_path_factory.mktemp("models"), default_value_model(), shipped_model()
    never = {name: np.vstack([0 * value.weights[name][:-1], [-30]]) for name in ("out", "shot")}
    replace(value, weights=value.weights | never).save(folder / "value")
    *hidden, out = passes.layers
    replace(passes, layers=[*hidden, np.vstack([0 * out[:-1], [-30]])]).save(folder / "pass")
    Markov.load().save(folder / "markov")
    return {name: folder / name for name in ("value", "pass", "markov")}


@pytest.fixture(scope="module")
def match(sample):
    goal = np.flatnonzero(np.diff(sample.scores.sum(axis=1)))[0]
    return excerpt(sample, max(goal - 500, 0), goal + 20)


@pytest.mark.filterwarnings("ignore::soccerlab.logs.LogWarning")
def test_statistics_and_the_report_use_them(match, files, tmp_path):
    models, name = [files["value"], files["pass"]], match.teams[0]
    ours, yours = (sl.team_stats(match, models=each) for each in (None, models))
    assert yours.expected_goals.max() < 1e-6 < ours.expected_goals.max() and yours.threat.max() < 1e-6
    assert yours.expected_completion.max() < ours.expected_completion.min()
    assert player_stats(match, models=models).expected_goals.max() < 1e-6
    assert action_stats(match, models=models).chance.max() < 1e-6
    assert goal_stories(match, models=models)[0].jump_from < 1e-6
    assert sl.compare(match, excerpt(sl.sample_match(), 3000, 3520), name, models=models).after["threat"] < 1e-6
    study = study_team(match, name, models=models)
    assert study.shots.chance.max() < 1e-6 and study.stats.threat.max() < 1e-6
    with pytest.raises(ValueError, match="rated already"):
        write_report(study, name, tmp_path / "report.html", models=models)


def test_the_views_use_them(match, files):
    viewer = match_viewer(match, models=list(files.values()))
    assert viewer.value.max() < 1e-6 and isinstance(viewer.forecaster, Markov)
    assert viewer.send_to_board().planners["default"].model is not None
    scene = match.scene(match.passes.frame[0])
    assert pass_board(scene, models=files["pass"]).chances["paper"] < pass_board(scene).chances["paper"]


def test_the_team_uses_them(files):
    pytest.importorskip("grpc")

    class Asked(Stay):
        count = 0

        def predict_scene_path(self, *question):
            Asked.count += 1
            return super().predict_scene_path(*question)

    value = Path(__file__).parent / "released/0.3.0/value-model.json"  # By this model, the sample has a pass to play.
    choices = [value], [value, files["pass"], Asked()]
    ours, yours = (team.replay(team.load_policy("full", models=each)) for each in choices)
    assert not yours["errors"] and Asked.count
    assert ours["answers"].get("pass") and not yours["answers"].get("pass")


def test_the_commands_take_their_files(match, files, tmp_path, capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    write_match(match, log := tmp_path / "match.csv")
    assert json.loads(run("stats", log, "--model", files["value"], "--json")[1])[0]["threat"] < 1e-6
    assert json.loads(run("plan", "--model", files["pass"], "--json")[1])["plan"]["probability"] < 0.5
    status, printed, warned = run("fit", log, "--model", "value", "--adapt", "-o", tmp_path / "new.json")
    assert status == 0 and "None was held out" in printed and "goal(s) to learn from" in warned
    assert len(sl.load_model(tmp_path / "new.json").learned_from) == len(default_value_model().learned_from) + 1


def test_what_is_no_model_is_named(match, files, tmp_path):
    match.scene(match.passes.frame[0]).save(tmp_path / "scene.json")
    (tmp_path / "cut.json").write_text('{"format": ')
    for models, cause in [
        (tmp_path / "scene.json", "scene.json: .*soccerlab scene"),
        (tmp_path / "cut.json", "cut.json: .*damaged"),
        (tmp_path / "absent", "absent: cannot read"),
        ([files["value"], files["value"]], "given already"),
        (3, "not a int"),
    ]:
        with pytest.raises(ValueError, match=cause):
            sl.team_stats(match, models=models)
