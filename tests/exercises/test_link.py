"""What crosses between a test and the student's code arrives whole, and is only ever data."""

import json
from collections import deque, namedtuple
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from sklearn.linear_model import LinearRegression

from resampling_utils.course import checks
from resampling_utils.course.checks.link import JudgeSide
from resampling_utils.course.checks.link.data import Reader, Writer


def crossed(value):
    return Reader(None, []).read(json.loads(json.dumps(Writer(id).write(value))))


def check(code, test, name="f", **options):
    """Run `test` on the notebook that `code` makes."""
    notebook = {"np": np, "checks": checks, "test": test, "options": options}
    exec(code, notebook)
    exec(f"checks.question({name!r}, reread='it', **options)(lambda a, t=test: t(a))", notebook)


LEAVES = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()


@given(
    st.recursive(
        LEAVES,
        lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(LEAVES, inner),
        max_leaves=10,
    )
)
def test_plain_values_cross_unchanged(value):
    assert repr(crossed(value)) == repr(value)


@given(arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)))
def test_arrays_cross_unchanged(array):
    for version in array, array.T:
        copy = crossed(version)
        assert (copy.dtype, copy.shape, copy.tobytes()) == (
            version.dtype,
            version.shape,
            version.tobytes(),
        )


def test_tables_and_other_kinds_of_result_cross_as_data(auto):
    pd.testing.assert_frame_equal(crossed(auto.iloc[5:9]), auto.iloc[5:9], check_dtype=False)
    pd.testing.assert_series_equal(crossed(auto.mpg[::-7]), auto.mpg[::-7])
    value = [range(2), deque([1]), namedtuple("Pair", "a b")(1, 2), Fraction(1, 2), map(abs, [-1])]
    assert crossed(value) == [[0, 1], [1], (1, 2), 0.5, [1]]
    assert repr(crossed(list(np.array(["hr", "day"])))) == "['hr', 'day']"


def test_expressions_cross_unchanged():
    A, x, h = sp.MatrixSymbol("A", 2, 2), sp.MatrixSymbol("x", 2, 1), sp.Symbol("h")
    for expression in [
        A + A * x * x.T * A / (1 - h),
        (x.T * A.inv() * x)[0, 0] + sp.trace(A) * sp.det(A),
        (sp.Identity(2) - A) ** 2,
        sp.sqrt(h) * sp.exp(-h) * sp.pi + 0.25,
        sp.ImmutableMatrix([[h, sp.Rational(1, 3)]]),
    ]:
        assert crossed(expression) == expression


@pytest.mark.parametrize(
    "value",
    [
        ["expression", ["Add", "CODE", ["Rational", 1, 1]]],
        ["expression", ["sympify", ["Symbol", "CODE"]]],
        ["expression", ["Function", ["Symbol", "CODE"]]],
        ["expression", ["Float", ["Symbol", "CODE"]]],
        ["expression", ["Matrix", 1, 1, "CODE"]],
        ["array", "|O8", [1], "AQAAAAAAAAA="],
        ["scalar", "O", "CODE"],
        ["series", "CODE", "CODE", "CODE"],
        {"CODE": 1},
    ],
)
def test_a_forged_reply_runs_nothing(tmp_path, value):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    reply = json.dumps({"value": value, "offence": "", "matrices": 0})
    link = JudgeSide(lambda _: reply.replace('"CODE"', json.dumps(code)).encode())
    with pytest.raises(checks.CheckFailed):
        link.ask("function", ("f",), {})
    assert not list(tmp_path.iterdir())


def test_a_spy_stays_with_the_test_and_shows_only_its_public_face():
    class Spy(LinearRegression):
        def fit(self, X, y):
            sizes.append(len(y))
            return super().fit(X, y)

    def test(answer):
        assert answer(Spy(), np.eye(4), np.ones(4)).tolist() == [1, 0]

    sizes = []
    code = """
import copy
from sklearn.base import clone
def f(model, X, y):
    copy.deepcopy(model).fit(X[:2], y[:2])
    private = ["__globals__", "__func__", "__self__", "__closure__"]
    reachable = [name for name in private if hasattr(model.fit, name)]
    return [clone(model).fit(X[:3], y[:3]).predict(X)[0], len(reachable)]
"""
    check(code, test)
    assert sizes == [2, 3]


def test_a_stand_in_advances_the_students_generator_and_can_refuse():
    def test(answer):
        assert np.array_equal(answer(np.random.default_rng(1)), np.random.default_rng(1).random(3))

    code = "def f(rng): return [draw(rng), draw(rng=rng), rng.random()]"
    check(code, test, stand_ins={"draw": lambda rng: rng.random()})
    with pytest.raises(checks.CheckFailed, match="^Not so"):
        check(code, test, stand_ins={"draw": lambda rng: checks.require(False, "Not so.")})


def test_a_fitted_model_is_used_where_it_is():
    def test(answer):
        model = answer.raw()
        assert np.allclose(model.predict([[5]]), 10) and np.allclose(model.coef_, 2)
        assert answer.variable("n") == 3 and not hasattr(model, "transform")
        model.predict([[1, 2]])

    code = (
        "from sklearn.linear_model import *\nn = 3\nf = LinearRegression().fit([[0], [1]], [0, 2])"
    )
    with pytest.raises(checks.CheckFailed, match="stopped with an error: ValueError"):
        check(code, test, stored=True)


@pytest.mark.parametrize("ending", ["", ".fit([[0], [1]], [3, 3])"])
@pytest.mark.parametrize("kind", ["RandomForest", "GradientBoosting", "Bagging", "AdaBoost"])
def test_an_ensemble_is_a_model_and_not_a_list_of_its_members(kind, ending):
    def test(answer):
        assert np.allclose(answer.raw().fit([[0], [1]], [2, 2]).predict([[5]]), 2)

    code = f"from sklearn.ensemble import *\nf = {kind}Regressor(n_estimators=2){ending}"
    check(code, test, stored=True)


def test_the_summary_reflects_the_answers_as_they_now_are(capsys, monkeypatch):
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    notebook = {"checks": checks, "tripled": lambda x: 3 * x}
    exec("checks.question('tripled', reread='it')(lambda a: a.expect((2,), 6, 'No.'))", notebook)
    notebook["tripled"] = lambda x: x
    checks.summary(["tripled"])
    assert "tripled: No." in capsys.readouterr().out
