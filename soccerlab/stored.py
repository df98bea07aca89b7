"""The header of every file that soccerlab stores: its format's name and version, and the way up from older ones."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class StoredFormat:
    """One kind of file. A new version is a new migration, so no version can come without one.

    name        what such a file calls itself
    migrations  the first turns the content of version 1 into that of version 2, and so on
    """

    name: str
    migrations: tuple[Callable[[Any], Any], ...] = ()

    @property
    def version(self) -> int:
        """The version that is written today."""
        return len(self.migrations) + 1

    @property
    def header(self) -> dict[str, Any]:
        return {"format": self.name, "version": self.version}

    def opened(self, content: object) -> Any:
        """Today's form of a mapping that holds its own `header`. The caller adds the file's name to a ValueError."""
        if not isinstance(content, Mapping) or "format" not in content:
            raise ValueError(f'this is not a {self.name}: it lacks "format": "{self.name}"')
        if str(content["format"]) != self.name:
            raise ValueError(f"this is not a {self.name}: its format is {str(content['format'])[:60]!r}")
        return self.migrated(content, content.get("version"))

    def migrated(self, content: Any, version: object) -> Any:
        """Today's form of content that a file of this version held."""
        if not re.fullmatch("[1-9][0-9]{0,8}", str(version)):
            raise ValueError(f"the {self.name} is damaged: its version is {str(version)[:20]!r}")
        if (number := int(str(version))) > self.version:
            raise ValueError(
                f"this {self.name} has version {number}, and this soccerlab reads up to version {self.version}; "
                "upgrade soccerlab"
            )
        for migration in self.migrations[number - 1 :]:
            content = migration(content)
        return content
