"""The figures and sliders that the notebooks share."""

import gc

import matplotlib.pyplot as plt
import pytest

from resampling_utils.course import lesson


@pytest.fixture
def displayed(monkeypatch):
    things = []
    monkeypatch.setattr(lesson, "display", lambda thing, **options: things.append(thing))
    return things


def test_a_figure_is_shown_once_and_its_description_stays_text(displayed):
    figure = plt.figure(figsize=(1, 1))
    lesson.show('k < 5 is "flexible"')
    (bundle,) = displayed
    assert bundle["text/html"].startswith('<img alt="k &lt; 5 is &quot;flexible&quot;" src=')
    assert not plt.fignum_exists(figure.number)


def test_a_slider_draws_each_value_and_freezes_no_objects(displayed):
    drawn, frozen = [], gc.get_freeze_count()
    lesson.slider(drawn.append, "Folds K", range(2, 11), 3)
    control, _ = displayed[0].children
    control.value = 10
    assert drawn == [3, 10]
    assert gc.get_freeze_count() <= frozen


def test_a_figure_can_stay_undrawn_in_grading_alone(displayed, monkeypatch):
    for is_graded, in_grading in [(False, False), (True, True), (True, False)]:
        if is_graded:
            monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
        plt.plot([0, 1])
        lesson.show("A line.", in_grading=in_grading)
    assert len(displayed) == 2 and not plt.get_fignums()
