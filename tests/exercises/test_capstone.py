"""The capstone: whichever days a student draws, honest work keeps its marks and a leak does not."""

import pandas as pd
import pytest

import resampling_utils as ru
from tests.exercises.answers import ROOT, bank, grade, mark, sources, submit

NAME = "bike_demand"
MODEL = sources(NAME, "answer")
STYLES = {"model": MODEL, **bank(NAME)["right"]}
RANDOM_FOLDS = """
from sklearn.model_selection import KFold
def make_folds(data):
    return list(KFold(5, shuffle=True, random_state=0).split(data))
"""
FOREST = """
from sklearn.ensemble import RandomForestRegressor
def make_model():
    return RandomForestRegressor(5, random_state=0)
"""
LEAKING_COLUMNS = 'columns = ["hr", "workingday", "casual", "registered"]'


def as_student(number, answers):
    """The answers under another id, without the two slow cells that no id affects the marks of."""
    skipped = dict.fromkeys(["days", "test_rmse_interval"], "")
    return answers | skipped | {"student_id": f"student_id = 'student {number}'"}


def test_the_held_back_days_complete_the_year_and_are_in_no_students_data():
    unseen = pd.read_csv(ROOT / "solutions" / NAME / "private" / "unseen_days.csv")
    public = ru.load_bikeshare()
    assert sorted([*unseen.day.unique(), *public.day.unique()]) == list(range(1, 366))
    assert list(unseen) == list(public)
    assert list((ROOT / "exercises" / NAME).iterdir()) == [
        ROOT / "exercises" / NAME / f"{NAME}.ipynb"
    ]


def test_an_id_gives_its_own_hundred_whole_days():
    public, own = ru.load_bikeshare(), ru.load_bikeshare("ab12")
    assert own.day.nunique() == 100
    assert own.equals(public[public.day.isin(own.day)].reset_index(drop=True))
    assert own.equals(ru.load_bikeshare(" AB12 "))
    assert ru.load_bikeshare(12).equals(ru.load_bikeshare("12"))
    assert 20 < len(set(own.day) & set(ru.load_bikeshare("ab13").day)) < 60
    with pytest.raises(ValueError, match="empty"):
        ru.load_bikeshare(" ")


def test_the_grader_scores_unseen_days_names_each_leak_and_holds_a_shared_id(tmp_path):
    work = {
        "honest": as_student(1, MODEL),
        "random": as_student(2, MODEL | {"make_folds": RANDOM_FOLDS}),
        "leaking": as_student(3, MODEL | {"columns": LEAKING_COLUMNS}),
        "twin": as_student(4, STYLES["own_class"]),
        "other_twin": STYLES["own_class"] | {"student_id": "student_id = ' Student 4'"},
    }
    for student, answers in work.items():
        submit(NAME, answers, tmp_path / "class" / student)
    rows = {student: row for (student, _), row in grade(tmp_path).items()}
    for student, points, says in [
        ("honest", 20, ""),
        ("random", 9, "The folds split days"),
        ("leaking", 7, "The columns leak the answer"),
    ]:
        assert float(rows[student]["auto_points"]) == points
        page = tmp_path / "grading" / "feedback" / student / NAME / f"{NAME}.html"
        assert says in page.read_text("utf-8")
    assert rows["twin"]["status"] == rows["other_twin"]["status"] == "needs_attention"


def test_a_plain_forest_gets_full_marks():
    assert mark(NAME, as_student(1, {"make_model": FOREST}))[0] == {}


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
def test_honest_work_gets_full_marks_for_every_id(style):
    results = {number: mark(NAME, as_student(number, STYLES[style]))[0] for number in range(60)}
    assert {number: failures for number, failures in results.items() if failures} == {}


@pytest.mark.slow
def test_random_folds_cost_the_folds_and_the_claim_for_every_id():
    for number in range(20):
        failures, _ = mark(NAME, as_student(number, {"make_folds": RANDOM_FOLDS}))
        assert all("split days" in failures[question] for question in ("make_folds", "claim"))
