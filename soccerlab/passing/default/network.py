"""The network that gives the log-odds that a candidate takes the ball, and how small networks run in compiled code."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from soccerlab.compiler import compiled_as
from soccerlab.learning import Array, Namespace, dense
from soccerlab.passing.default.race_state import FEATURE_COUNT, kernel
from soccerlab.world.numeric import Singles
from soccerlab.world.scene_record import Record

Layers = list[Singles]  # each (inputs + 1, outputs), with its biases as the last row
Sizes = Sequence[tuple[int, int]]  # the inputs and the outputs of each layer

HIDDEN = (32, 16)
SIZES = tuple(pairwise((FEATURE_COUNT, *HIDDEN, 1)))

_PARTIAL_SUMS = 2  # independent chains of additions keep the processor's pipeline full


def outputs_of(layers: Sequence[Array], features: Array, xp: Namespace = np) -> Array:
    """(..., outputs), with a rectifier between the layers. It learns with JAX as `xp`."""
    for layer in layers[:-1]:
        features = xp.maximum(dense(layer, features), 0.0)
    return dense(layers[-1], features)


def network(layers: Sequence[Array], features: Array, xp: Namespace = np) -> Array:
    """The log-odds (...) for features (..., FEATURE_COUNT)."""
    return outputs_of(layers, features, xp)[..., 0]


def weight_count(sizes: Sizes) -> int:
    return sum((inputs + 1) * outputs for inputs, outputs in sizes)


def packed(layers: Layers) -> Singles:
    """Each layer's weights, row by row, and then its biases."""
    return np.concatenate([layer.ravel() for layer in layers]).astype(np.float32)


def in_vectors(sizes: Sizes) -> Callable[..., Any]:
    """`packed_outputs` in compiled code, as a tuple.

    Numba does not vectorise loops as short as these, so this writes them out in LLVM's portable vector
    instructions, which is over ten times as fast.
    """
    from llvmlite import ir
    from numba import types
    from numba.extending import intrinsic

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> ir.Value:
        weights, features = (builder.bitcast(address, ir.FloatType().as_pointer()) for address in arguments)
        index, fast = ir.IntType(32), ("fast",)

        def load(start: ir.Value, offset: int, kind: ir.Type) -> ir.Value:
            return builder.load(builder.bitcast(builder.gep(start, [index(offset)]), kind.as_pointer()), align=4)

        values = [load(features, feature, ir.FloatType()) for feature in range(sizes[0][0])]
        offset = 0
        for layer, (inputs, outputs) in enumerate(sizes, 1):
            row = ir.VectorType(ir.FloatType(), outputs)
            zeros, first_lane = row([0.0] * outputs), ir.VectorType(index, outputs)([0] * outputs)
            sums = [load(weights, offset + inputs * outputs, row)] + [zeros] * (_PARTIAL_SUMS - 1)
            for number, value in enumerate(values):
                spread = builder.shuffle_vector(builder.insert_element(zeros, value, index(0)), zeros, first_lane)
                term = builder.fmul(spread, load(weights, offset + number * outputs, row), flags=("contract",))
                sums.append(builder.fadd(sums.pop(0), term, flags=("contract",)))
            total = sums.pop()
            for part in sums:
                total = builder.fadd(total, part, flags=("contract",))
            if layer < len(sizes):
                total = builder.select(builder.fcmp_ordered(">", total, zeros, flags=fast), total, zeros)
            values = [builder.extract_element(total, index(lane)) for lane in range(outputs)]
            offset += (inputs + 1) * outputs
        return context.make_tuple(builder, signature.return_type, values)

    results = types.UniTuple(types.float32, sizes[-1][1])
    at_addresses = intrinsic(lambda _, weights, features: (results(types.voidptr, features), generate))
    return lambda weights, features: at_addresses(weights.ctypes, features)


def packed_outputs(sizes: Sizes, weights: Singles, features: Record) -> Singles:
    """Of a network with `packed` weights, for a record of single-precision features."""
    parts = np.split(weights, np.cumsum([(inputs + 1) * outputs for inputs, outputs in sizes[:-1]]))
    layers = [part.reshape(-1, outputs) for part, (_, outputs) in zip(parts, sizes, strict=True)]
    return outputs_of(layers, np.frombuffer(features.tobytes(), np.float32))


@compiled_as(lambda: in_vectors(SIZES))
def _outputs(weights: Singles, features: Record) -> Singles:
    return packed_outputs(SIZES, weights, features)


@kernel(inline=True)
def log_odds(weights: Singles, features: Record) -> float:
    """For a record of `FEATURES`."""
    return _outputs(weights, features)[0]
