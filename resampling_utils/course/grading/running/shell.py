"""An IPython shell that keeps what a cell shows, as Jupyter's outputs."""

import ast
import base64
import io
import json
import sys
import traceback
from dataclasses import asdict
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ...tracebacks import Error
from .limits import OUTPUT_PER_CELL, TEXT_PER_CELL

KEPT_FORMATS = ["text/plain", "text/html", "text/latex", "image/png"]


class Outputs:
    """The outputs of the running cell. Whatever is past the limits is dropped."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.items: list[dict[str, Any]] = []
        self.text_left, self.size_left, self.cut = TEXT_PER_CELL, OUTPUT_PER_CELL, False

    def print(self, text: str) -> None:
        kept = text[: self.text_left]
        self.cut |= len(kept) < len(text)
        if kept:
            self.text_left -= len(kept)
            if not (self.items and "text" in self.items[-1]):
                self.items.append({"text": ""})
            self.items[-1]["text"] += kept

    def show(self, data: dict[str, Any]) -> None:
        kept = {kind: data[kind] for kind in KEPT_FORMATS if kind in data}
        if "image/png" in kept:
            kept.pop("text/html", None)
        if isinstance(kept.get("image/png"), bytes):
            kept["image/png"] = base64.b64encode(kept["image/png"]).decode()
        self.size_left -= max(len(json.dumps(kept)), 10_000)
        self.cut |= self.size_left < 0
        if self.size_left >= 0:
            self.items.append(kept)


outputs = Outputs()


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def write(self, text: str) -> int:
        outputs.print(text)
        return len(text)


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        outputs.show(data)

    def clear_output(self, wait: bool = False) -> None:
        outputs.clear()


class _Hook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        outputs.show(format_dict)


class Shell(InteractiveShell):
    """A notebook's kernel, without the sockets and threads that a sandbox would have to allow."""

    skipped: list[tuple[str, dict[str, str]]] = []

    def run_past_missing_things(self, source: str) -> tuple[BaseException | None, list[Any]]:
        """Run a cell. Return the error that stopped it, and the statements that were skipped.

        A statement is skipped if it needs a module, file or variable that only the student had.
        """
        self.skipped = []
        result = self.run_cell(source, store_history=True)
        return result.error_before_exec or result.error_in_exec, self.skipped

    async def run_ast_nodes(  # type: ignore[override]
        self, nodelist: list[ast.stmt], cell_name: str, interactivity: str, result: Any, **rest: Any
    ) -> bool:
        for node in nodelist:
            shown = interactivity if node is nodelist[-1] else "none"
            if await super().run_ast_nodes([node], cell_name, shown, result=result, **rest):
                error = result.error_in_exec and Error.of(result.error_in_exec, self.user_ns)
                if not error or not (error.lacks or error.kind == "NameError"):
                    return True
                self.skipped.append((ast.unparse(node), asdict(error)))
                result.error_in_exec = None
        return False

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("inline")

    def system(self, cmd: str) -> None:
        """Skip `!pip install` and the like, and go on with the cell."""
        print(f"Shell commands are not run in grading: {cmd}")

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Print a plain traceback: IPython's coloured one takes longer than most cells."""
        _, error, trace = sys.exc_info()
        steps = traceback.extract_tb(trace)
        in_cells = [step for step in steps if step.filename.startswith("<")]
        print(
            *traceback.format_list(in_cells[-5:]), *traceback.format_exception_only(error), sep=""
        )

    showsyntaxerror = showindentationerror = showtraceback


def start_shell() -> Shell:
    """Make the process's one shell, and send everything that is printed to it."""
    sys.stdout = sys.stderr = _Stream()
    return Shell.instance(
        config=Config(
            {
                "HistoryManager": {"enabled": False},
                "InteractiveShell": {"xmode": "Minimal"},  # for the tracebacks that it stores
                "DisplayFormatter": {"active_types": KEPT_FORMATS},
            }
        ),
        display_pub_class=_Publisher,
        displayhook_class=_Hook,
    )
