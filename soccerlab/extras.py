"""The libraries that only some calls need, and the error that says how to get them."""

import sys
from importlib import import_module
from typing import NamedTuple


class Extra(NamedTuple):
    job: str
    modules: dict[str, str]  # by the name that pip knows


# As in pyproject.toml, which a test checks.
EXTRAS = {
    "gym": Extra("the Gymnasium environment", {"gymnasium": "gymnasium"}),
    "kloppy": Extra("converting to or from kloppy", {"kloppy": "kloppy"}),
    "parquet": Extra("Parquet", {"pyarrow": "pyarrow.parquet"}),
    "team": Extra("live play", {"grpcio": "grpc", "protobuf": "google.protobuf"}),
    "train": Extra("training a network", {"jax": "jax", "optax": "optax"}),
    "tune": Extra("tuning settings", {"cma": "cma"}),
}


def require_extra(name: str) -> None:
    """Raise an ImportError that names the extra, unless it is installed. Call it before any long work."""
    job, modules = EXTRAS[name]
    try:
        for module in modules.values():
            import_module(module)
    except ImportError as error:
        command = f"{sys.executable} -m pip install {' '.join(modules)}"
        raise ImportError(f"{job} needs the extra `{name}` ({error}). Install it with: {command}") from error
