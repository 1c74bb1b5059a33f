"""Run one assembled notebook and its tests, in two passes.

The first runs the cells in order, with the visible part of each test. The judge's hidden tests
wait for the second, when each gets the variables as they stood at its place. By then every figure
and message that a student will see has been collected, so none can carry a hidden input.
"""

import contextlib
from collections.abc import Callable
from dataclasses import replace

from ...notebooks import names
from ...notebooks.exercise import Exercise, Slot
from ...notebooks.judged import left_to_run, runs_in_judge
from ..running.limits import OUTPUT_PER_NOTEBOOK
from ..running.replies import Reply
from . import plain_tests
from .dependencies import defined_later, needs_stored_data
from .graded_cells import Part
from .student_process import OutOfTime, StudentProcess


class NotebookRun:
    """Everything is by position in `parts`. A cell or test that time ran out for has no reply."""

    def __init__(
        self, parts: list[Part], exercise: Exercise, process: StudentProcess, is_exposed: bool
    ) -> None:
        self.parts, self.exercise, self.process = parts, exercise, process
        self.is_exposed = is_exposed  # some of a hidden test has reached the student's code
        self.replies: dict[int, Reply] = {}
        self.failed_visibly: set[int] = set()
        self.rigged: set[int] = set()  # plain tests whose control passed
        self.later: dict[int, list[str]] = {}  # what a test passed with, from further down
        self.unique: dict[str, str] = {}
        self.tests: dict[int, Slot] = {}
        self.marks_in_history: dict[int, int] = {}

    def first_pass(self) -> None:
        room = OUTPUT_PER_NOTEBOOK
        with contextlib.suppress(OutOfTime):
            for position, part in enumerate(self.parts):
                if part.slot and part.role == "test":
                    self._test_in_order(position, part.slot)
                elif part.is_code:
                    reply = self.replies[position] = self.process.run("cell", source=part.to_run)
                    reply.is_shareable = not self.is_exposed
                    room -= sum(map(_weight, reply.outputs))
                    reply.outputs = reply.outputs if room >= 0 else []

    def second_pass(self) -> None:
        self.process.renew_deadline()
        with contextlib.suppress(OutOfTime):
            self.process.run("keep", name="end")
            deferred = [position for position in self.tests if position not in self.replies]
            for position, test in self.tests.items():
                if position in deferred:
                    rest = left_to_run(test.source, test.released.source)
                    self.replies[position] = self._again(position, [], rest)
                if not self.replies[position].value:
                    self._try_later_definitions(position)
                if self.replies[position].value and not runs_in_judge(test.source):
                    self._run_controls(position)
            for position in reversed(deferred):
                self._confirm_failure(position)

    def _test_in_order(self, position: int, test: Slot) -> None:
        imports = {"action": "cell", "source": names.imports(test.released.source)}
        if runs_in_judge(test.source) and imports not in self.process.history:
            self.process.run(**imports)  # later cells may count on them
        self.process.run("keep", name=str(position))
        self.marks_in_history[position] = len(self.process.history)
        if runs_in_judge(test.source):
            has_visible_part = runs_in_judge(test.released.source)
            reply = self._judge(test.released.source) if has_visible_part else Reply(True)
            is_final = reply.value is None or test.source == test.released.source
            failed_visibly = reply.value is None
        else:
            reply, block = self._plain(test, self.process.run)
            is_final, failed_visibly = True, reply.value is None and not block.is_hidden
        self.tests[position] = test
        if is_final:
            self.replies[position] = reply
        if failed_visibly:
            self.failed_visibly.add(position)
        if reply.value and not runs_in_judge(test.source):  # controls need the test's variables
            self.process.run("keep", name=str(position))

    def _judge(self, source: str) -> Reply:
        student = self.process.worker()
        with self.process.launcher.judge(self.exercise) as judge:
            reply = judge.judge(student, source, is_hidden=self.is_exposed)
        self.unique |= reply.unique
        return reply

    def _plain(self, test: Slot, run: Callable[..., Reply]) -> tuple[Reply, plain_tests.Block]:
        """Return the last reply, and the block that it is for."""
        for block in plain_tests.blocks(test.source, test.released.source):
            self.is_exposed |= block.is_hidden
            reply = run("plain_test", source=block.source)
            reply.is_shareable = not self.is_exposed
            if reply.value is None:
                break
        return replace(reply, message=plain_tests.explain(reply, block)), block

    def _again(self, position: int, updated: list[str], rest: str = "") -> Reply:
        """Run a whole test, or the `rest` of it, on the variables that were kept for it."""
        test, worker = self.tests[position], self.process.worker()
        worker.run("restore", name=str(position), updated=updated)
        self.is_exposed |= test.source != test.released.source
        if runs_in_judge(test.source):
            return self._judge(rest or test.source)
        return self._plain(test, worker.run)[0]

    def _try_later_definitions(self, position: int) -> None:
        """The student may have run a later cell first: a corrected function, or an import."""
        if updated := defined_later(self.parts, position):
            first, second = self.replies[position], self._again(position, updated)
            if second.value or (
                first.error and first.error.kind == "NameError" and not second.error
            ):
                self.replies[position], self.later[position] = second, updated
                self.failed_visibly.discard(position)

    def _run_controls(self, position: int) -> None:
        for control in plain_tests.controls(self.tests[position].source):
            worker = self.process.worker()
            worker.run("restore", name=str(position), updated=self.later.get(position, []))
            if worker.run("plain_test", source=control).value is not None:
                self.rigged.add(position)

    def _confirm_failure(self, position: int) -> None:
        """A later cell may have changed a kept array in place, so try a process that stops here."""
        reply = self.replies[position]
        if not (reply.value or reply.incident) and needs_stored_data(self.parts, position):
            self.process.rewind(self.marks_in_history[position])
            if (second := self._judge(self.tests[position].source)).value:
                self.replies[position] = second


def _weight(output: dict[str, str]) -> int:
    """Text counts tenfold, because it has to be cleaned and typeset."""
    return sum(len(data) * (1 if kind == "image/png" else 10) for kind, data in output.items())
