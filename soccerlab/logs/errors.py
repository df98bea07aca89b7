"""What reading a log can raise."""


class LogError(ValueError):
    """A file cannot be read as a match. The message names the file and the cause."""


class LogWarning(UserWarning):
    """Part of a log was dropped. The same text is in `Match.notes`."""
