"""Run a notebook in a fresh kernel."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from bayesbook import UserError
from bayesbook.notebook_files import TERMINAL_COLOURS

CELL_SECONDS = 600
WORKERS = min((os.cpu_count() or 1) + 1, 8)  # the spare one works while another waits for a kernel


def run_notebook(notebook: NotebookNode, path: Path, setup: Sequence[str] = ()) -> None:
    """Fill in `notebook`'s outputs, after the lines in `setup`. An error or a warning fails."""
    # With no kernel folders to search, the kernel is this very Python, whatever else is installed.
    manager = AsyncKernelManager(
        kernel_name="python3",
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
    )
    client = NotebookClient(
        notebook,
        km=manager,
        timeout=CELL_SECONDS,
        startup_timeout=120,
        shutdown_kernel="immediate",  # tidying up its modules would take half a second
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=[f"--IPKernelApp.exec_lines={line}" for line in setup],
    )
    # Notebooks run side by side, so threads within one would only compete.
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    try:
        with tempfile.TemporaryDirectory() as sockets:
            if os.name == "posix":  # kernels that start together can race for a TCP port
                manager.transport, manager.ip = "ipc", f"{sockets}/kernel"
            client.execute(cwd=str(path.parent), env=environment, cleanup_kc=True)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise UserError(f"{path} failed.\n{TERMINAL_COLOURS.sub('', str(error))}") from None
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise UserError(f"{path} printed a warning.\n{output.text}")
