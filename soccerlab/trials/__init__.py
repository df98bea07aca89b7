"""Who gets the ball, and who wins: the built-in judge, and drills and whole matches on a real rcssserver."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
