"""Import the libraries once, then fork confined workers: students' and judges' (Linux only).

This process is never sent a notebook or a test, so a fork inherits nothing private.
"""

import contextlib
import gc
import json
import os
import pkgutil
import shutil
import signal
import socket
import sys
import tempfile
import traceback
from typing import Any, NoReturn

import resampling_utils

from .shell import Shell, start_shell
from .worker import Worker

# What students of this course import of their own accord.
COMMON = """pandas scipy.stats sklearn.compose sklearn.ensemble sklearn.linear_model sklearn.metrics
    sklearn.model_selection sklearn.neighbors sklearn.pipeline statsmodels.api"""
# The first error, figure, fit and formula load fonts and modules that every fork can share.
WARM_UP = {
    "sys": "1 / 0",
    "matplotlib.pyplot": (
        "import matplotlib.pyplot as plt; plt.figure(layout='constrained')\n"
        "plt.plot([0, 1], 'o-', label='$x^2$'); plt.legend()"
    ),
    "sklearn.ensemble": (
        "import pandas, sklearn.ensemble; table = pandas.DataFrame({'x': [0, 1]})\n"
        "sklearn.ensemble.HistGradientBoostingRegressor(max_iter=1).fit(table, table.x)"
    ),
    "sympy": (
        "import sympy; A = sympy.MatrixSymbol('A', 2, 2); sympy.simplify(A + A * A.T / A[0, 0])\n"
        "sympy.latex(sympy.cancel(sympy.Matrix([[sympy.Symbol('x')]]).inv()[0]))"
    ),
}


def main() -> None:
    from .confine import system_call_filter

    control, folder = socket.socket(fileno=int(sys.argv[1])), sys.argv[2]
    shell, rules = start_shell(), system_call_filter()
    _preload(shell, sys.argv[3:])
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the system reaps the workers
    with contextlib.suppress(ConnectionError):
        while (received := socket.recv_fds(control, 2**16, 2))[0]:
            message, pipes = received[:2]
            if os.fork() == 0:
                control.close()
                _work(shell, rules, json.loads(message), pipes)
            for pipe in pipes:
                os.close(pipe)
    # The grader has ended, or was killed. The workers die with this process.
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def _preload(shell: Shell, modules: list[str]) -> None:
    gc.disable()  # importing makes no garbage worth the search
    if "resampling_utils" in modules:
        library = [f"resampling_utils.{name}" for name in dir(resampling_utils)]
        modules = [*modules, *library, *COMMON.split()]  # the library loads its parts lazily
    for module in modules:
        with contextlib.suppress(Exception):  # the cell that imports it will report this
            pkgutil.resolve_name(module)
    for module, code in WARM_UP.items():
        if module in sys.modules:
            shell.run_cell(code)
    shell.reset()
    gc.freeze()  # or each fork's collector would copy every page
    gc.enable()


def _work(shell: Shell, rules: Any, job: dict[str, Any], pipes: list[int]) -> NoReturn:
    from .confine import confine

    try:
        os.setpgid(0, 0)
        os.chdir(job["scratch"])
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = job["scratch"]
        confine(job["scratch"], job["readable"], job["memory_mb"], rules, job["user"])
        os.dup2(1, 2)  # from here on, errors go nowhere instead of to the server's log
        Worker(shell, os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb")).serve()
    except BaseException:
        os.write(2, traceback.format_exc().encode())
    os._exit(1)


if __name__ == "__main__":
    main()
