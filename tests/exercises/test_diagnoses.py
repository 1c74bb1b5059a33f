"""The diagnoses that every question gets, and the check of a Monte Carlo quantile."""

import numpy as np
import pytest

from resampling_utils.course.checks import chance, code_mistakes, fits_quantile, result_mistakes
from tests.exercises.answers import NAMES, bank, sources


def test_the_source_of_no_right_answer_shows_a_certain_mistake():
    for name in NAMES:
        for answers in [sources(name, "answer"), *bank(name)["right"].values()]:
            for code in answers.values():
                function = code[code.rfind("\ndef ") + 1 :]
                assert code_mistakes.find(function)[0] == [], function


@pytest.mark.parametrize(
    "body", ["return secret", "return 1", "for i in x: secret = secret[i]", "(" * 5000, "\0"]
)
def test_a_diagnosis_quotes_nothing_of_the_source(body):
    for clue in code_mistakes.find(f"def f(x, secret):\n    {body}"):
        assert "secret" not in "".join(clue[:1])


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (np.transpose, "transposed"),
        (np.square, "square of"),
        (np.negative, "sign"),
        (np.ravel, "wrong shape"),
        (lambda table: table[:, :-1], "last column is missing"),
        (lambda table: table[[0, 0, 0]], "Every row equals the first"),
        (lambda table: table.round(2), "rounded"),
    ],
)
def test_a_changed_result_is_recognised(change, says):
    right = np.random.default_rng(0).uniform(1, 9, (3, 4))
    assert says in result_mistakes.find(["table"], [change(right)], [right], [1e-8])


def test_an_unrelated_result_is_not():
    right, other = np.random.default_rng(0).uniform(1, 9, (2, 3, 4))
    assert result_mistakes.find(["table"], [other], [right], [1e-8]) == ""
    assert result_mistakes.find(["k"], [np.array(2.0)], [4], [1e-8]) == ""


@pytest.mark.parametrize("method", ["linear", "lower", "higher", "weibull"])
def test_a_right_quantile_is_rejected_no_more_often_than_stated(method, monkeypatch):
    monkeypatch.setattr(chance, "ALPHA", 0.1)
    rng, rejected = np.random.default_rng(0), 0
    for _ in range(200):
        value = np.quantile(rng.exponential(size=200), 0.9, method=method)
        rejected += not fits_quantile(value, 0.9, 200, rng.exponential(size=300))
    assert 1 <= rejected <= 25


@pytest.mark.parametrize(
    "body",
    [
        "stats = np.zeros(n); return stats.round(2)",
        "used = []\n    for i in n: used.append(i); print(used)",
        "for v in n: n.remove(v); break",
        "return len(n) - 1 - np.argsort(n[::-1])[0]",
        "order = np.argsort(n); rank = np.argsort(order); return rank < 3",
        "a = b; b = a; " * 90 + "return np.argsort(n), a < 1",
    ],
)
def test_a_sound_idiom_is_no_certain_mistake(body):
    assert code_mistakes.find(f"def f(n):\n    {body}")[0] == []
