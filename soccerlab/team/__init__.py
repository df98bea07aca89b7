"""Live play: a player's belief in, his orders out. docs/team.md is the manual."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
