"""Tools for a team: what happened in its matches, whether a change helped, and what its opponents usually do."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
