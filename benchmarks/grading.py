"""Time `resampling-course grade` against stock nbgrader, on the same synthetic class.

Both write feedback, ours runs in the sandbox, and every test's mark is checked to be equal.
"""

import argparse
import contextlib
import os
import shutil
import sqlite3
import sys
import tempfile
import time
from pathlib import Path

import psutil

from resampling_utils.course.grading.demo.classroom import invent_class, notebook, write_download
from resampling_utils.course.grading.demo.mistakes import answers_for
from resampling_utils.course.notebooks.exercise import Exercise, load_exercises

ROOT = Path(__file__).parents[1]
OURS = [sys.executable, "-m", "resampling_utils.course.cli", "grade"]
NBGRADER = [sys.executable, "-m", "nbgrader"]
MARKS = """
    SELECT submitted_assignment.student_id, base_cell.name, auto_score FROM grade
    JOIN base_cell ON cell_id = base_cell.id
    JOIN submitted_notebook ON grade.notebook_id = submitted_notebook.id
    JOIN submitted_assignment ON submitted_notebook.assignment_id = submitted_assignment.id
"""


def timed(command: list[str], folder: Path, watch: bool = False) -> tuple[float, float]:
    """Return the seconds taken and, with `watch`, the peak MB of all the command's processes."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as log:
        options = {"cwd": folder, "env": os.environ | {"PATH": path}, "stdout": log, "stderr": log}
        process = psutil.Popen(command, **options)
        while watch and process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
            time.sleep(0.25)
        if process.wait():
            log.seek(0)
            sys.exit(log.read())
    return time.perf_counter() - start, peak / 2**20


def marks(folder: Path) -> dict[tuple[str, str], float | None]:
    """Automatic marks by the student's number and the cell."""
    with contextlib.closing(sqlite3.connect(folder / "gradebook.db")) as gradebook:
        rows = gradebook.execute(MARKS).fetchall()
    return {(student.rpartition("_")[2], cell): score for student, cell, score in rows}


def ours(exercise: Exercise, size: int, folder: Path, watch: bool = False) -> tuple[float, ...]:
    """Seconds, peak MB, and seconds for a rerun."""
    answers = answers_for(exercise, ROOT)
    write_download(folder / "download.zip", invent_class(size), exercise, answers)
    command = [*OURS, str(folder / "download.zip"), "--out", str(folder / "ours")]
    return *timed(command, ROOT, watch), timed(command, ROOT)[0]


def stock(exercise: Exercise, size: int, folder: Path, scaled_to: int) -> float:
    """Seconds for `scaled_to` students, from a run on `size` of them."""
    name, answers = exercise.name, answers_for(exercise, ROOT)
    shutil.copytree(ROOT / "solutions" / name, folder / "source" / name)
    for student in invent_class(size):
        path = folder / "submitted" / str(student.id) / name / f"{name}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_bytes(notebook(student, exercise, answers))
    timed([*NBGRADER, "generate_assignment", name], folder)
    steps = "autograde", "generate_feedback"
    seconds = sum(timed([*NBGRADER, step, name], folder)[0] for step in steps)
    if scaled_to == size:
        return seconds
    start_up = sum(timed([*NBGRADER, step, name], folder)[0] for step in steps)  # it skips them all
    return start_up + (seconds - start_up) * scaled_to / size


def compare(exercise: Exercise, size: int, stock_size: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        before, _, rerun = ours(exercise, size, folder)
        slow = stock(exercise, stock_size, folder / "stock", size)
        shutil.rmtree(folder / "ours")
        fast = (before + ours(exercise, size, folder)[0]) / 2  # a machine's speed can drift
        expected, found = marks(folder / "stock"), marks(folder / "ours")
    # nbgrader gives a written stub 0, where we may send it to the marker.
    tests = {slot.grade_id for slot in exercise.graded if not slot.is_manual}
    expected = {key: score for key, score in expected.items() if key[1] in tests}
    if wrong := [key for key, score in expected.items() if found[key] != score]:
        sys.exit(f"{exercise.name}: the marks differ from nbgrader's for {wrong}")
    scaled = "" if stock_size == size else f" (scaled from {stock_size})"
    return (
        f"| `{exercise.name}` | {size} | {slow:.0f} s{scaled} | {fast:.1f} s "
        f"| {slow / fast:.1f}× | {rerun:.1f} s | {len(expected)} |"
    )


def scale(exercise: Exercise, size: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        seconds, memory, rerun = ours(exercise, size, Path(scratch), watch=True)
    return (
        f"| `{exercise.name}` | {size} | {seconds:.1f} s | {seconds / size:.3f} s "
        f"| {memory:.0f} MB | {rerun:.1f} s |"
    )


def heading(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}", flush=True)


def main() -> None:
    exercises = load_exercises(ROOT)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=60, help="class size (default: 60)")
    parser.add_argument("--exercises", nargs="*", choices=exercises, default=list(exercises))
    parser.add_argument(
        "--stock-students",
        type=int,
        help="give nbgrader only this many, and scale its time apart from its start-up",
    )
    parser.add_argument(
        "--large", type=int, default=600, help="size of the large class, or 0 (default: 600)"
    )
    options = parser.parse_args()
    if options.exercises:
        heading("Exercise", "Students", "nbgrader", "This grader", "Gain", "Rerun", "Equal marks")
    stock_size = min(options.stock_students or options.students, options.students)
    for name in options.exercises:
        print(compare(exercises[name], options.students, stock_size), flush=True)
    if options.large:
        heading("Exercise", "Students", "Time", "Each student", "Peak memory", "Rerun")
        for size in options.students, options.large:
            print(scale(exercises["hat_matrix"], size), flush=True)


if __name__ == "__main__":
    main()
