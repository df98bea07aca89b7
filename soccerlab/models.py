"""A user's own models in place of the shipped ones. Whatever has an argument `models` takes what `Models.of` does."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from soccerlab.files import StrPath, home_expanded

if TYPE_CHECKING:
    from soccerlab.passing import PassModel
    from soccerlab.value import ValueModel

_OPENING = 64  # bytes of a file that show whether it is JSON


@dataclass(frozen=True)
class Models:
    """Each is None where the shipped model is meant."""

    forecaster: Any = None
    passes: PassModel | None = None
    value: ValueModel | None = None

    @classmethod
    def of(cls, models: object) -> Models:
        """From a model, the path of its file, what `fit_model` gave, or a list of those of different kinds."""
        if models is None or isinstance(models, Models):
            return models or cls()
        found: dict[str, Any] = {}
        for given in models if isinstance(models, Iterable) and not isinstance(models, str) else [models]:
            model = load_model(given) if isinstance(given, str | os.PathLike) else given
            model = model if hasattr(model, "predict") else getattr(model, "model", model)
            if (kind := _kind_of(model)) in found:
                raise ValueError(f"{given}: a model of this kind is given already")
            found[kind] = model
        return cls(**found)


SHIPPED_MODELS = Models()


def load_model(path: StrPath) -> Any:
    """Whichever model `soccerlab fit` has saved at `path`: a forecaster, a `PassModel` or a `ValueModel`."""
    from soccerlab.forecast import load_forecaster  # Statistics and the team import only the models that they use.
    from soccerlab.passing.default import model as pass_model
    from soccerlab.value import load_value_model

    try:
        with home_expanded(path).open("rb") as file:
            is_json = file.read(_OPENING).removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{")
        kind = json.loads(home_expanded(path).read_bytes()).get("format") if is_json else None
    except OSError as error:
        raise ValueError(f"{path}: cannot read the model: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path}: this is not a soccerlab model, or it is damaged: {error}") from error
    if not is_json:
        return load_forecaster(path)
    return pass_model.PassModel.load(path) if kind == pass_model.FORMAT.name else load_value_model(path)


def _kind_of(model: object) -> str:
    from soccerlab.passing import PassModel
    from soccerlab.value import ValueModel

    if isinstance(model, PassModel | ValueModel):
        return "passes" if isinstance(model, PassModel) else "value"
    if not hasattr(model, "predict"):
        raise ValueError(
            f"a model is a forecaster, a PassModel, a ValueModel or the path of one, not a {type(model).__name__}"
        )
    return "forecaster"
