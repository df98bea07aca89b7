"""Policies play a whole attack, in the judge or on the server."""

from importlib.util import find_spec

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# gymnasium.make("soccerlab.attacks:Attack-v0") imports this package, and then looks for the name.
if find_spec("gymnasium"):
    import gymnasium

    gymnasium.register(
        "Attack-v0", f"{__name__}.environment:AttackEnv", vector_entry_point=f"{__name__}.environment:AttackVectorEnv"
    )
