"""Set soccerlab up in .venv beside this file, and run it. Needs only Python 3.11 or later.

python3 run.py demo [LOG]   plan a pass and forecast the play, on the sample match or on a log
python3 run.py test         run the tests, notebooks included
python3 run.py lab          open the notebooks in JupyterLab
python3 run.py docs         build the manual as a site: site/html/index.html
python3 run.py ...          any other command of `soccerlab --help`
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")


def install(extra: str) -> None:
    """Install the package with one of its extras, unless this place and pyproject.toml have had it."""
    fingerprint = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT) + extra.encode())
    done = ENVIRONMENT / f"installed-{fingerprint.hexdigest()[:16]}"
    if done.exists():
        return
    print("Setting up .venv; this takes a minute or two, once.", file=sys.stderr)
    if not any(ENVIRONMENT.glob("installed-*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    requirement = f".[{extra}]" if extra else "."
    subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-e", requirement], cwd=ROOT, stdout=sys.stderr, check=True)
    done.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is what meets an older Python)
        sys.exit("soccerlab needs Python 3.11 or later")
    if not arguments or arguments[0] in ("-h", "--help"):
        print(__doc__)
        return 0
    # Notebook kernels are started as `python`, which has to be this environment's.
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    command, *rest = arguments
    if command == "test":
        install("test")
        os.environ["TQDM_DISABLE"] = "1"  # nbval would compare the progress bars.
        # Two workers, each with whole files: a notebook's cells share one kernel.
        options = ["--nbval-lax", "--nbval-current-env", "--numprocesses=2", "--dist=loadfile"]
        return subprocess.call([PYTHON, "-m", "pytest", *options, *rest], cwd=ROOT)
    if command == "lab":
        install("lab")
        # Started in the checkout, so that the notebooks' links to the manual work.
        opening = "--LabApp.default_url=/lab/tree/notebooks/01_tour.ipynb"
        return subprocess.call([PYTHON, "-m", "jupyterlab", opening, *rest], cwd=ROOT)
    if command == "docs":
        install("docs")
        options = ["--conf-dir=docs", "--fail-on-warning", "--quiet", "--doctree-dir=site/.build/doctrees"]
        return subprocess.call([PYTHON, "-m", "sphinx", *options, *rest, ".", "site/html"], cwd=ROOT)
    install("")
    return subprocess.call([PYTHON, "-m", "soccerlab", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError:
        sys.exit("Setting up .venv failed; the cause is above.")
    except KeyboardInterrupt:
        sys.exit(130)
