"""The networks in a model file, and the way up from older versions. docs/forecaster-format.md gives the layout."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from soccerlab.files import StrPath
from soccerlab.forecast import storage
from soccerlab.forecast.mixture.network import layer_sizes
from soccerlab.learning import Weights
from soccerlab.stored import StoredFormat

_LARGEST_WEIGHT = 100.0  # trained ones stay under 10; far larger ones would overflow
_VERSION_1_INPUTS = {"player_in": 47, "scene_in": 60, "pool": 252}


def _from_version_1(arrays: Mapping[str, NDArray]) -> dict[str, NDArray]:
    """Such a network gives no weight to the inputs that came later, and has no attention."""
    content, sizes = storage.without_fingerprints(arrays), layer_sizes()
    for name, known in _VERSION_1_INPUTS.items():
        layer = arrays.get(name)
        if layer is None or layer.shape[1:] != (known + 1, sizes[name][1]):
            cause = "is missing" if layer is None else f"has shape {layer.shape}"
            raise ValueError(f"the model file is damaged: the array {name} {cause}")
        content[name] = np.insert(layer, [known] * (sizes[name][0] - known), 0, axis=1)
    no_messages = np.zeros((len(content["pool"]), 1, sizes["attention_out"][1]))
    return content | {"real_football": np.array(False), "attention_out": no_messages}


def _from_version_2(arrays: Mapping[str, NDArray]) -> dict[str, NDArray]:
    """`reads_past` was called `live`. A network that came from version 1 gets an attention that passes nothing on."""
    content = {"reads_past" if name == "live" else name: array for name, array in arrays.items()}
    if "attention_out" in arrays and arrays["attention_out"].shape[1:2] == (1,):
        count, sizes = len(arrays["attention_out"]), layer_sizes()
        for name in ("attention_in", "attention_out"):
            content[name] = np.zeros((count, sizes[name][0] + 1, sizes[name][1]), np.float16)
    return content


STORED = StoredFormat("soccerlab mixture", (_from_version_1, _from_version_2))


def network_arrays(networks: Sequence[Weights]) -> dict[str, NDArray]:
    return {name: np.stack([weights[name] for weights in networks]).astype(np.float16) for name in networks[0]}


def stored_networks(path: StrPath, arrays: Mapping[str, NDArray]) -> tuple[Weights, ...]:
    """The inverse of `network_arrays`. The file's own layers say how wide the networks are."""
    player, scene, attention = (
        storage.checked_array(path, arrays, name, (None, None, None)).shape
        for name in ("player_mid", "scene_mid", "attention_out")
    )
    count, layers = max(1, player[0]), {}
    for name, (inputs, outputs) in layer_sizes(player[2], scene[2], max(attention[1] - 1, 1)).items():
        layers[name] = storage.checked_array(path, arrays, name, (count, inputs + 1, outputs)).astype(np.float32)
        if np.abs(layers[name]).max(initial=0.0) > _LARGEST_WEIGHT:
            raise ValueError(f"{path}: the model file is damaged: the array {name} holds an impossible weight")
    return tuple({name: layer[index] for name, layer in layers.items()} for index in range(count))
