"""Set soccerlab up in .venv beside this file, and run it. Needs only Python 3.11 or later.

python3 run.py demo [LOG]   plan a pass and forecast the play, on the sample match or on a log
python3 run.py test         run the tests, notebooks included
python3 run.py lab          open the notebooks in JupyterLab
python3 run.py docs         build the manual as a site: site/html/index.html
python3 run.py ...          any other command of `soccerlab --help`
"""

import glob
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / os.environ.get("SOCCERLAB_VENV", ".venv")
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
EXTRAS = {  # of pyproject.toml, by the command that needs them
    "docs": {"docs"},
    "fit": {"train"},
    "lab": {"lab"},
    "play": {"team"},
    "reproduce": {"gym", "team", "train", "tune"},
    "serve": {"team"},
    "test": {"test"},
}


def extras_for(command: str, rest: list[str]) -> set[str]:
    """What a command line needs beside the package itself."""
    only_lists = command == "reproduce" and not rest
    if only_lists or (command not in ("docs", "lab", "test") and {"-h", "--help"} & set(rest)):
        return set()
    return EXTRAS.get(command, set()) | ({"parquet"} if any(map(names_parquet, rest)) else set())


def names_parquet(argument: str) -> bool:
    """Whether it is the name of a Parquet file, or a folder or a glob that holds one."""
    path = os.path.expanduser(argument)  # noqa: PTH111 (Path's raises for a name such as ~match.rcg)
    patterns = (path, f"{path}/*", f"{glob.escape(path)}/*") if path else ()
    names = [path, *(name for pattern in patterns for name in glob.iglob(pattern, recursive=True))]  # noqa: PTH207
    return any(name.lower().endswith(".parquet") for name in names)


def install(extras: set[str]) -> None:
    """Install the package with these extras, unless this place and pyproject.toml have had them."""
    fingerprint = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()[:16]
    receipts = [ENVIRONMENT / f"installed-{fingerprint}-{part}" for part in ("package", *extras)]
    if all(receipt.exists() for receipt in receipts):
        return
    wanted = f"[{','.join(sorted(extras))}]" if extras else ""
    print(f"Installing soccerlab{wanted} in {ENVIRONMENT.name}; this takes a minute or two, once.", file=sys.stderr)
    if not any(ENVIRONMENT.glob("installed-*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "-e", f".{wanted}"], cwd=ROOT, stdout=sys.stderr, check=True)
    if not receipts[0].exists():  # If this fails, each first call compiles for itself.
        subprocess.call([PYTHON, "-m", "soccerlab", "compile"], cwd=ROOT, stdout=sys.stderr)
    for receipt in receipts:
        receipt.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is what meets an older Python)
        sys.exit("soccerlab needs Python 3.11 or later")
    if not arguments or arguments[0] in ("-h", "--help"):
        print(__doc__)
        return 0
    # Notebook kernels are started as `python`, which has to be this environment's.
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    command, *rest = arguments
    install(extras_for(command, rest))
    if command == "test":
        os.environ["TQDM_DISABLE"] = "1"  # nbval would compare the progress bars.
        # Two workers, each with whole files: the tests of a file may share a server, and a notebook's cells a kernel.
        options = ["--nbval-lax", "--nbval-current-env", "--numprocesses=2", "--dist=loadfile"]
        return subprocess.call([PYTHON, "-m", "pytest", *options, *rest], cwd=ROOT)
    if command == "lab":
        # Started in the checkout, so that the notebooks' links to the manual work.
        opening = "--LabApp.default_url=/lab/tree/notebooks/01_tour.ipynb"
        return subprocess.call([PYTHON, "-m", "jupyterlab", opening, *rest], cwd=ROOT)
    if command == "docs":
        options = ["--conf-dir=docs", "--fail-on-warning", "--quiet", "--doctree-dir=site/.build/doctrees"]
        return subprocess.call([PYTHON, "-m", "sphinx", *options, *rest, ".", "site/html"], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "soccerlab", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError:
        sys.exit("Setting up .venv failed; the cause is above.")
    except KeyboardInterrupt:
        sys.exit(130)
