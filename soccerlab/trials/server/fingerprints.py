"""Knowing a program by its files, so that a series notices when a team or the server has changed."""

import ast
import hashlib
import importlib.util
import os
import re
import shutil
import subprocess
import sysconfig
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import metadata
from importlib.machinery import PathFinder
from itertools import islice, pairwise
from pathlib import Path
from typing import Self

import msgspec

from soccerlab.data import DATA
from soccerlab.trials.server.programs import located

_PACKAGE = DATA.parent
_NOT_IN_PLAY = {"analysis", "experiments", "plots", "report", "widgets"}  # parts of the package
_SETTINGS = {".conf", ".cfg", ".ini", ".toml", ".yaml", ".yml"}
_CODE = {".py", ".sh", ".so", ".jar", ".class", *_SETTINGS}
_DATA = {".txt", ".json", ".xml", ".csv", ".dat", ".bin", ".npy", ".npz", ".onnx", ".pt", ".pth", ".h5", ".pkl"}
_NO_PART = re.compile(r"\.(log|out|err|pid|o|rc[gl]|[od]cl)(\.|$)|^soccerlab\.toml$")
_NOT_WALKED = re.compile(r"\..*|__pycache__|CMakeFiles|details|logs?|site-packages")
_SYSTEM = re.compile(r"/(s?bin|lib\w*|etc|dev|proc|sys|var|run|usr/(s?bin|lib\w*|share))(/|$)|/usr(/local(/\w+)?)?$")
_PATH_IN_A_SCRIPT = re.compile(r"[\w.~/+-]+")
_MOST_FILES, _DEEPEST = 2000, 3  # of one folder
_LARGEST_SCRIPT, _LONGEST_PATH = 2**20, 255  # bytes; letters
_ABSENT = ""  # in place of a digest
_BINARY = b"\x7fELF"
_SURVEYING = threading.Lock()  # Matches run in threads, and `importlib.invalidate_caches` fails in two at once.


class Fingerprint(msgspec.Struct, frozen=True):
    """Of a command: what it names, what those scripts name or import, and the folder of a script beside binaries.

    Files go by their paths from the word that led to them, so a team that is moved stays the same.
    """

    command: list[str]
    code: dict[str, str]  # a digest of each program and file of settings
    data: dict[str, str]  # of each file that may be a model, or just as well something that the team writes
    commit: str | None = None  # if the settings state one

    @classmethod
    def of(cls, words: Sequence[str], folder: Path, commit: str | None = None) -> Self:
        survey = _Survey(folder)
        with _SURVEYING:
            command = [survey.add_word(word, is_program=not place) for place, word in enumerate(words)]
            for option, value in pairwise(words):
                if option == "-m":
                    survey.add_module(value, folder)
                elif option == "-c":
                    survey.add_paths_in(value, folder)
        return cls(command, survey.code, survey.data, commit)

    def change_since(self, earlier: "Fingerprint", *, in_data_too: bool = True) -> str | None:
        """The first difference, in words. A new file is none: to play a part, it must be named in an old one."""
        if self.command != earlier.command:
            return f"its command was `{' '.join(earlier.command)}`, and is `{' '.join(self.command)}`"
        if self.commit and earlier.commit and self.commit != earlier.commit:
            return f"its commit was {earlier.commit}, and is {self.commit}"
        for name, digest in earlier.code.items():
            if self.code.get(name) != digest:
                return f"{name} has changed" if name in self.code else f"{name} is gone"
        changed = [name for name, digest in earlier.data.items() if self.data.get(name, digest) != digest]
        return f"{changed[0]} has changed" if changed and in_data_too else None

    def without_outputs(self, later: "Fingerprint") -> Self:
        """Data that changed during a match is taken to be written by the team."""
        lasting = {name: digest for name, digest in self.data.items() if later.data.get(name) == digest}
        return msgspec.structs.replace(self, data=lasting)


class _Survey:
    def __init__(self, folder: Path) -> None:
        self.code: dict[str, str] = {}
        self.data: dict[str, str] = {}
        self._folder = self._base = folder
        self._seen: set[Path] = set()

    def add_word(self, word: str, *, is_program: bool) -> str:
        """Take in what a word of the command names, and give the word without its folders."""
        if word == _PACKAGE.name:
            self.add_module(word, self._folder)
        option, equals, value = word.rpartition("=")
        name, colon, attribute = value.partition(":")  # A policy is FILE.py:NAME or MODULE:NAME.
        path = located(name, self._folder) if is_program else self._folder / os.path.expanduser(name)  # noqa: PTH111
        if is_program and re.fullmatch(r"(python|bash|sh|java|env)[\d.]*", path.name):
            return path.name.rstrip("0123456789.")
        if name and os.path.exists(path) and (is_program or "/" in name or path.is_file() or _holds_settings(path)):  # noqa: PTH110
            self._base = path.parent
            self._add_file(path) if is_program and path.is_file() else self._add_path(path)
            return f"{option}{equals}{path.name}{colon}{attribute}"
        if colon and attribute.isidentifier():
            self._base = self._folder
            self.add_module(name, self._folder, even_if_installed=True)
        return word

    def _add_path(self, path: Path) -> None:
        path = Path(os.path.normpath(path))
        if _SYSTEM.match(str(path)) or _NO_PART.search(path.name):
            return
        if os.path.isfile(path):  # noqa: PTH113 (it never raises)
            self._add_file(path)
        elif os.path.isdir(path) and len(path.parts) > 2 and not self._base.is_relative_to(path):  # noqa: PTH112
            self._add_folder(path)

    def _add_folder(self, folder: Path) -> None:
        if folder not in self._seen and folder != Path.home() and not _SYSTEM.match(str(folder)):
            self._seen.add(folder)
            for file in islice(_files_in(folder), _MOST_FILES):
                if file.suffix in _CODE | _DATA or _head(file).startswith(_BINARY):
                    self._add_file(file, follow=file.suffix == ".py")

    def _add_file(self, file: Path, *, follow: bool = True) -> None:
        if file in self._seen or not os.access(file, os.R_OK):
            return
        self._seen.add(file)
        head, name = _head(file), os.path.relpath(file, self._base)
        is_code = file.suffix in _CODE or head.startswith((_BINARY, b"#!"))
        (self.code if is_code else self.data)[name] = _digest(file)
        if not follow or file.stat().st_size > _LARGEST_SCRIPT:
            return
        if file.suffix == ".py" or re.match(rb"#!.*python", head):
            self._follow_python(file)
        elif file.suffix == ".sh" or head.startswith(b"#!"):
            self._follow_shell(file)
        elif file.suffix in {*_SETTINGS, ".json"}:
            self.add_paths_in(file.read_text(errors="replace"), file.parent)

    def add_paths_in(self, text: str, beside: Path) -> None:
        text = re.sub(r"(?m)^\s*#.*", "", text)
        for word in sorted(filter(re.compile("[A-Za-z]").search, set(_PATH_IN_A_SCRIPT.findall(text)))):
            # What follows a variable, as in $DIR/player, mostly lies beside the script.
            for name in {word, word.partition("/")[2]}:
                self._add_named(name, beside)
        for module in re.findall(r"\s-m\s+(\w+)", text):
            self.add_module(module, beside)

    def _follow_shell(self, script: Path) -> None:
        self.add_paths_in(script.read_text(errors="replace"), script.parent)
        if any(_head(each).startswith(_BINARY) for each in islice(script.parent.iterdir(), _MOST_FILES)):
            self._add_folder(script.parent)

    def _follow_python(self, file: Path) -> None:
        texts = set()
        with suppress(SyntaxError, ValueError):  # Running it will say so.
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import):
                    for each in node.names:
                        self.add_module(each.name, file.parent)
                elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                    self.add_module(node.module, file.parent)
                elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                    texts.add(node.value)
        # A path may be put together, as in f"{HERE}/weights.npz", HERE / "models" / "weights" or with_suffix(".json").
        names = sorted(filter(_may_be_a_path, texts | {text.lstrip("/") for text in texts}))
        folders = [file.parent, *filter(os.path.isdir, (file.parent / name for name in names))]
        for name in names:
            for folder in folders:
                self._add_named(name, folder)
            if name in _DATA | _SETTINGS:
                self._add_path(file.with_suffix(name))
            elif Path(name).suffix in _DATA and not os.path.exists(file.parent / name):  # noqa: PTH110
                self.data.setdefault(
                    os.path.relpath(file.parent / name, self._base), _ABSENT
                )  # It may be read once it is there.

    def _add_named(self, name: str, beside: Path) -> None:
        """A name may be a module's too, as in `import_module`."""
        if _may_be_a_path(name):
            for folder in {beside: None, self._folder: None}:
                self._add_path(folder / os.path.expanduser(name))  # noqa: PTH111
                self._add_path(folder / f"{name.replace('.', '/').lstrip('/')}.py")

    def add_module(self, name: str, beside: Path, *, even_if_installed: bool = False) -> None:
        top = name.partition(".")[0]
        if top == _PACKAGE.name:
            self.code["the package soccerlab"] = self.code.get("the package soccerlab") or _package_digest()
            return
        if not top.isidentifier() or top == "__main__":
            return
        importlib.invalidate_caches()
        spec = PathFinder.find_spec(top, list(map(str, (beside, self._base, self._folder))))
        # What is found nowhere else must come by a change of `sys.path`, mostly to a folder above.
        spec = spec or importlib.util.find_spec(top) or PathFinder.find_spec(top, list(map(str, beside.parents[:2])))
        for place in map(Path, (spec and (spec.submodule_search_locations or [spec.origin or ""])) or []):
            is_library = "-packages" in str(place) or place.is_relative_to(sysconfig.get_path("stdlib"))
            if place.is_absolute() and (even_if_installed or not is_library):
                self._add_folder(place) if place.is_dir() else self._add_file(place)


def _may_be_a_path(text: str) -> bool:
    return bool(text.strip("./")) and len(text) <= _LONGEST_PATH and text.isprintable()


def _holds_settings(folder: Path) -> bool:
    """A bare word, such as the team's name, may be that of a folder by chance."""
    return any(folder.glob("*.conf"))


def _files_in(folder: Path) -> Iterator[Path]:
    for place, folders, files in os.walk(folder):
        is_deep = len(Path(place).relative_to(folder).parts) >= _DEEPEST
        folders[:] = [] if is_deep else sorted(each for each in folders if not _NOT_WALKED.fullmatch(each))
        paths = (Path(place, name) for name in sorted(files) if not name.startswith(".") and not _NO_PART.search(name))
        yield from filter(os.path.isfile, paths)


def _head(path: Path) -> bytes:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):  # noqa: PTH113
        return b""
    with path.open("rb") as file:
        return file.readline(_LONGEST_PATH)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _package_digest() -> str:
    code = [file for file in _PACKAGE.rglob("*.py") if file.relative_to(_PACKAGE).parts[0] not in _NOT_IN_PLAY]
    files = sorted({*code, *filter(Path.is_file, DATA.iterdir())})
    return hashlib.sha256("".join(map(_digest, files)).encode()).hexdigest()[:16]


def commit_of(program: Path) -> str:
    """That of the git checkout in which a program lies, with "-dirty" if files are changed; empty outside one."""
    if not shutil.which("git"):
        return ""
    command = ["git", "-C", str(program.resolve().parent), "describe", "--always", "--dirty", "--exclude=*"]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()


def own_commit() -> str:
    """Of soccerlab; where it is installed without its checkout, its version."""
    checkout = _PACKAGE.parent / ".git"
    return (checkout.exists() and commit_of(_PACKAGE)) or metadata.version(_PACKAGE.name)
