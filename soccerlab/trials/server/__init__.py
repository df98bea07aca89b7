"""A real rcssserver in a private network: the drill, and whole matches."""
