"""The arrays that a reader fills. Each value is written once, to where the match will hold it."""

import numpy as np

from soccerlab.logs import frames, limits


class Store:
    """Columns that grow. Room that is never written takes no memory, and a move to more room does, so it is ample."""

    def __init__(self) -> None:
        self.expected = 0  # frames, by how far the reading has come in the file
        self.count = 0
        self._columns = frames.blank_columns(0) | {"sound": np.zeros(0, bool)}

    def extended(self, count: int) -> frames.Columns:
        """So many more frames of zeros, to be filled in. Those that are not marked as `sound` are dropped."""
        first, self.count = self.count, self.count + count
        if self.count > len(self._columns["sound"]):
            room = max(self.count, min(2 * max(self.count, self.expected), limits.MAX_FRAMES))
            for name, old in self._columns.items():
                self._columns[name] = np.zeros((room, *old.shape[1:]), old.dtype)
                self._columns[name][:first] = old[:first]
        return self.since(first)

    def since(self, first: int) -> frames.Columns:
        return {name: values[first : self.count] for name, values in self._columns.items()}

    def emptied(self) -> frames.Columns:
        """All frames, without the room to spare. No view that was given out may be used after this."""
        columns, self._columns = self._columns, {}
        for values in columns.values():
            values.resize((self.count, *values.shape[1:]), refcheck=False)
        return columns
