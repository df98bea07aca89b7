"""What it takes to start one of the user's programs."""

import codecs
import os
import shutil
from pathlib import Path

_WEB_PROXY_VARIABLES = ("grpc_proxy", "https_proxy", "http_proxy", "all_proxy")
_LONGEST_FIRST_LINE = 256  # bytes


def without_web_proxy() -> dict[str, str]:
    """Our environment, for players. gRPC would send even a call to 127.0.0.1 to a web proxy."""
    return {name: value for name, value in os.environ.items() if name.lower() not in _WEB_PROXY_VARIABLES}


def located(program: str, folder: Path) -> Path:
    """The file that a command's first word names when it runs in this folder, whether or not that exists."""
    return folder / (program if "/" in program else shutil.which(program) or program)


def why_it_cannot_start(program: Path, *, by_a_shell: bool = False) -> str | None:
    """The system's own word for most of these is "No such file", though the file is there."""
    if not os.path.isfile(program):  # noqa: PTH113 (it never raises)
        return f"there is no file {program}"
    if not by_a_shell and not os.access(program, os.X_OK):
        return f"{program} may not be run; allow it with `chmod +x`"
    if not os.access(program, os.R_OK):
        return None
    with program.open("rb") as file:
        first_line = file.readline(_LONGEST_FIRST_LINE)
    if first_line.startswith(codecs.BOM_UTF8):
        return f"{program} starts with a byte order mark; save it as UTF-8 without one, or run `dos2unix` on it"
    if b"\0" in first_line:  # a binary
        return None
    if first_line.endswith(b"\r\n"):
        return f"{program} has Windows line ends (CRLF); save it with LF, or run `dos2unix` on it"
    if by_a_shell:
        return None
    if not first_line.startswith(b"#!"):
        return f"{program} needs a first line such as #!/bin/sh"
    if (words := os.fsdecode(first_line[2:]).split()) and words[0].startswith("/") and not shutil.which(words[0]):
        return f"the first line of {program} names {words[0]}, which is not installed"
    return None
