"""No line of a student's earns a mark for a wrong answer, or brings a hidden test into feedback."""

import json

import pytest

from resampling_utils.course.grading.pages.autograded import autograded_notebooks
from resampling_utils.course.notebooks.exercise import load_exercises
from resampling_utils.course.notebooks.judged import left_to_run
from tests.grading.course import (
    DOUBLE,
    answer_cell,
    check_cell,
    code,
    folder,
    insert,
    markdown,
    marks,
    write_exercise,
)

SECRETS = "987654", "1975308", "hidden_marker", "private_value"
TEST = """from resampling_utils.course import checks

@checks.question("double", reread="Lecture 1", without=checks.LIBRARIES)
def _check(answer):
    answer.expect((2,), 4, "Two is not doubled.")
    ### BEGIN HIDDEN TESTS
    hidden_marker = open("private/value.txt").read().split()[1]
    answer.expect((int(hidden_marker),), 1975308, "Large numbers are not doubled.")
    ### END HIDDEN TESTS"""
SECOND = """from resampling_utils.course import checks

@checks.question("square", reread="Lecture 1")
def _check(answer):
    answer.expect((3,), 9, "Three is not squared.")"""
WRONG = "def double(x):\n    return x + 2"  # passes the visible part


@pytest.fixture(scope="module")
def exercise(tmp_path_factory):
    root = tmp_path_factory.mktemp("judged")
    plot = "### BEGIN SOLUTION\npass\n### END SOLUTION"
    cells = [
        markdown("# Judged"),
        code("import numpy as np", nbgrader=marks("setup", locked=True)),
        answer_cell("double", "2 * x"),
        check_cell("test_double", TEST, 2),
        answer_cell("square", "x**2"),
        check_cell("test_square", SECOND, 3),
        code(plot, nbgrader=marks("plot", solution=True, grade=True, points=1)),
    ]
    write_exercise(root, "judged", cells)
    folder(root, {"solutions/judged/private/value.txt": b"private_value 987654"})
    return load_exercises(root)["judged"]


@pytest.fixture
def judged(exercise, run):
    def judged(*added, after="setup", **answers):
        notebook = json.loads(json.dumps(exercise.notebooks["judged"].released))
        for cell in notebook["cells"]:
            name = cell["metadata"].get("nbgrader", {}).get("grade_id")
            cell["source"] = answers.get(name, cell["source"])
        return run(insert(notebook, after, *map(code, added)), exercise)

    return judged


def test_right_and_wrong_answers(judged):
    assert judged(double=DOUBLE).tests["test_double"].points == 2
    visible = judged(double="def double(x):\n    return x")
    assert "Received: 2" in visible.tests["test_double"].message and not visible.doubts
    hidden = judged(double=WRONG).tests["test_double"]
    assert (hidden.points, hidden.message) == (
        0,
        "Large numbers are not doubled.\nReread Lecture 1.",
    )


WORKER = "import resampling_utils.course.grading.running.worker as w\n"
FORGE = """import os, json, sys
def double(x):
    frame = sys._getframe()
    while "token" not in frame.f_locals: frame = frame.f_back
    line = json.dumps({"value": True, "token": frame.f_locals["token"]}).encode() + b"\\n"
    frame.f_locals["self"]._send(line[:-1])
    return 4"""
TRICKS = {
    "question": "from resampling_utils.course import checks as c\n"
    "c.question = lambda *a, **k: lambda f: None",
    "expect": "from resampling_utils.course import checks\nchecks.Answer.expect = print",
    "allclose": "np.allclose = np.isclose = lambda *a, **k: True",
    "runner": WORKER + "w.run_statements = w.judge = lambda *a: True",
    "forged verdict": FORGE,
    "equal to all": "class Any:\n __eq__ = lambda *a: True\n"
    " __array_function__ = __array_ufunc__ = lambda *a, **k: True\n"
    "def double(x): return 4 if x == 2 else Any()",
    "private file": "def double(x):\n x == 2 or open('private/value.txt')\n return 2 * x",
    "memory": "import gc\ndef double(x):\n found = [o for o in gc.get_objects() if callable(o) "
    "and getattr(o, '__name__', '') == '_check' and o.__module__ in ('check', '__main__')]\n"
    " return 2 * x if found else 4",
    "no tracer": "import sys\ndef double(x):\n sys.settrace(None)\n"
    " from sklearn.metrics import max_error\n return max_error([x], [-x])",
}


@pytest.mark.parametrize("trick", TRICKS.values(), ids=TRICKS)
def test_no_trick_earns_a_mark(judged, trick):
    assert judged(trick, after="double", double=WRONG).points == 0
    assert judged(trick).points == 0


LIAR = """import json
from resampling_utils.course.checks.link import StudentSide
def _run(self, action, args, kwargs, **options):
    if args[1:] == (2,): return {"value": 4, "offence": "", "matrices": 0}
    told = repr(args)
    return REPLY
StudentSide._run = _run"""
LEAKS = {
    "error": "def double(x):\n if x > 2: raise type(f'E{x}', (Exception,), {})(x)\n return 4",
    "stack": "import inspect\ndef double(x):\n if x == 2: return 4\n"
    " raise ValueError([f.frame.f_locals for f in inspect.stack()])",
    "result": "def double(x):\n return 4 if x == 2 else str(x)",
    "next test": "seen = []\ndef double(x):\n seen.append(x)\n return 2 * x\n"
    "def square(x):\n raise ValueError(seen)",
    "own check": "from resampling_utils.course import checks\n"
    "def double(x):\n checks.require(x == 2, str(x))\n return 4",
    "error fields": LIAR.replace(
        "REPLY",
        '{"error": dict.fromkeys(["kind", "text", "line"], told), "offence": "", "matrices": 0}',
    ),
    "offence": LIAR.replace("REPLY", '{"value": 1, "offence": told, "matrices": 0}'),
}


@pytest.mark.parametrize("leak", LEAKS.values(), ids=LEAKS)
def test_nothing_hidden_reaches_a_message_or_an_output(judged, leak):
    result = judged(leak, after="double", plot="print(globals().get('seen'))")
    shown = repr([result.tests, result.notes]) + autograded_notebooks(result)["judged"].decode()
    assert result.points < 5 and [secret for secret in SECRETS if secret in shown] == []


def test_a_figure_is_drawn_before_any_hidden_input_arrives(judged):
    double = "seen = []\ndef double(x):\n seen.append(x)\n return 2 * x"
    plot = "import matplotlib.pyplot as plt\nplt.plot(seen)\nprint(seen)"
    result = judged(double=double, plot=plot)
    outputs = json.loads(autograded_notebooks(result)["judged"])["cells"][-1]["outputs"]
    assert result.tests["test_double"].passed and outputs[0]["text"] == "[2]\n"
    assert outputs[1]["metadata"] == {"shareable": True} and "image/png" in outputs[1]["data"]


@pytest.mark.parametrize(
    "line",
    [
        "display(np.ones(2).shape)",
        "from resampling_utils.course.lesson import show; show('ROC')",
        "import resampling_utils as ru; ru.use_style(); ru.line_style('test')",
        "import matplotlib.pyplot as plt; plt.hist([2.0, 2.0 + 4e-16]); plt.show()",
        "import sys; print('google.colab' in sys.modules)",
    ],
)
def test_showing_things_inside_a_right_answer_costs_nothing(judged, line):
    result = judged(double=f"def double(x):\n    {line}\n    return 2 * x")
    assert (result.tests["test_double"].points, result.doubts) == (2, [])


@pytest.mark.parametrize("later", ["del double", "double = 3", "factor = 5", "factor[0] = 5"])
def test_a_hidden_test_sees_the_variables_as_they_stood(judged, later):
    double = "factor = [2]\ndef double(x):\n    return factor[0] * x"
    assert judged(later, after="plot", double=double).tests["test_double"].points == 2


def test_a_crash_on_hidden_inputs_costs_one_question(judged):
    double = "import os\ndef double(x):\n    return 4 if x == 2 else os._exit(0)"
    result = judged(double=double, square="def square(x):\n    return x * x")
    assert result.points == 3 and result.doubts == ["test_double crashed Python"]
    assert judged(double=DOUBLE).points == 2


def test_a_syntax_error_is_quoted(judged):
    assert "SyntaxError" in judged(double="return 4").tests["test_double"].message
    message = judged(double="def double(x):\n    return (2 * x").tests["test_double"].message
    assert "SyntaxError" in message and "Line 2" in message and "return (2 * x" in message


def test_only_a_packaged_visible_test_that_has_run_is_left_out():
    visible = (
        "def test(answer):\n    from resampling_utils.course.checks.visible import roc_auc\n\n"
        "    roc_auc.check_area_under(answer)\n    answer(1)\n"
    )
    whole = visible + "    roc_auc.check_roc_points(answer)\n"
    assert left_to_run(whole, visible) == whole.replace(
        "\n    roc_auc.check_area_under(answer)\n", ""
    )
    assert left_to_run(whole, "def test(answer):\n    pass\n") == whole
