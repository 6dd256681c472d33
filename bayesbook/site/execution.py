"""Run the book's notebooks side by side, and reuse a run until something it depends on changes.

Jupyter Book's own cache runs one notebook at a time and misses changes to the library and data.
"""

import gc
import hashlib
import importlib.metadata
import shutil
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import nbformat
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError
from sphinx.util import logging
from sphinx.util.osutil import relative_uri

import bayeslib
from bayesbook import UserError, frames, shown_answers
from bayesbook.notebook_files import code_cells
from bayesbook.running import WORKERS, run_notebook
from bayesbook.site.figures import figures_to_html

logger = logging.getLogger(__name__)
PACKAGES = "packages.txt"  # written last, so that it also marks a run as complete
# Imports, figures and Sphinx make objects by the million; Python's 700 searches them far too often.
GARBAGE_THRESHOLD = 50_000


class NotebookFailed(SphinxError):
    category = "A notebook failed"


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def files_in(folder: Path) -> list[Path]:
    found = folder.rglob("*")
    return sorted(path for path in found if path.is_file() and "__pycache__" not in path.parts)


@cache
def _shared_inputs() -> str:
    """A digest of the library, its data, and the code that shapes a run's outputs."""
    files = [*files_in(Path(bayeslib.__file__).parent), Path(frames.__file__)]
    files += [Path(__file__).with_name(name) for name in ("figures.py", "figure.html")]
    return digest(map(Path.read_bytes, [*files, Path(shown_answers.__file__)]))


@cache
def _packages() -> frozenset[str]:
    return frozenset(f"{each.name}=={each.version}" for each in importlib.metadata.distributions())


def _is_fresh(run: Path) -> bool:
    """A package that was added after a run cannot have been used in it."""
    record = run / PACKAGES
    return record.exists() and _packages().issuperset(record.read_text("utf-8").splitlines())


def _data_beside(notebook: Path) -> Iterator[bytes]:
    """The name and content of each file in or below its folder, unless hidden or a page."""
    for file in files_in(notebook.parent):
        name = file.relative_to(notebook.parent).as_posix()
        if file.suffix not in (".ipynb", ".md") and "/." not in f"/{name}":
            yield from (name.encode(), file.read_bytes())


def _run_folder(app: Sphinx, page: str) -> Path:
    """Where the run of a page's present code is kept. Editing prose does not move it."""
    path = Path(app.env.doc2path(page))
    code = [cell.source for cell in code_cells(nbformat.read(path, as_version=4))]
    key = digest([*map(str.encode, [_shared_inputs(), page, *code]), *_data_beside(path)])
    return Path(app.doctreedir).parent / "runs" / key


def _run(app: Sphinx, page: str, folder: Path) -> None:
    logger.info(f"running {page}")
    path, figures = Path(app.env.doc2path(page)), folder / "figures"
    shutil.rmtree(folder, ignore_errors=True)
    figures.mkdir(parents=True)
    notebook = nbformat.read(path, as_version=4)
    setup = [
        f"__import__('gc').set_threshold({GARBAGE_THRESHOLD})",
        f"__import__('bayesbook.frames').frames.install({str(figures)!r})",
        "__import__('bayesbook.shown_answers').shown_answers.install()",
    ]
    run_notebook(notebook, path, setup)
    figures_to_html(notebook, path, figures, relative_uri(page, f"_figures/{folder.name}"))
    nbformat.write(notebook, folder / "executed.ipynb")
    (folder / PACKAGES).write_text("\n".join(sorted(_packages())), encoding="utf-8")


def _run_stale_notebooks(app: Sphinx, env: BuildEnvironment, *_changes: set[str]) -> list[str]:
    """Return the pages whose run is not the one that Sphinx last read."""
    pages = [page for page in sorted(env.found_docs) if str(env.doc2path(page)).endswith(".ipynb")]
    folders = {page: _run_folder(app, page) for page in pages}
    stale = [page for page in pages if not _is_fresh(folders[page])]
    with ThreadPoolExecutor(WORKERS) as pool:
        try:
            list(pool.map(lambda page: _run(app, page, folders[page]), stale))
        except UserError as error:
            raise NotebookFailed(error) from None
    last_read = getattr(env, "notebook_runs", {})
    env.notebook_runs = folders  # type: ignore[attr-defined]
    return [page for page in pages if page in stale or last_read.get(page) != folders[page]]


def _publish_figures(app: Sphinx, error: Exception | None) -> None:
    """Put the present runs' figures in the site, and delete all others there and in the cache."""
    if error:
        return
    runs = {run.name: run for run in app.env.notebook_runs.values()}  # type: ignore[attr-defined]
    published = Path(app.outdir, "_figures")
    for folder in [*published.glob("*"), *Path(app.doctreedir).parent.glob("runs/*")]:
        if folder.name not in runs:
            shutil.rmtree(folder)
    for name, run in runs.items():
        shutil.copytree(run / "figures", published / name, dirs_exist_ok=True)


def setup(app: Sphinx) -> None:
    gc.set_threshold(GARBAGE_THRESHOLD)
    app.connect("env-get-outdated", _run_stale_notebooks)
    app.connect("build-finished", _publish_figures)
