"""What the notebooks share: described figures and sliders."""

import base64
import html
import io
import os
from collections.abc import Callable, Iterable
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display


def show(alt: str, *, in_grading: bool = True) -> None:
    """Display the current figure, with `alt` as its description for screen readers.

    A figure that shows none of the student's work need not be drawn `in_grading`.
    """
    figure, buffer = plt.gcf(), io.BytesIO()
    if not in_grading and "NBGRADER_EXECUTION" in os.environ:
        plt.close(figure)
        return
    figure.savefig(buffer, format="png", metadata={"Software": None})
    plt.close(figure)
    png = base64.b64encode(buffer.getvalue()).decode()
    # JupyterLab gives a bare PNG no alt text, and viewers that refuse HTML need the bare PNG.
    image = f'<img alt="{html.escape(alt)}" src="data:image/png;base64,{png}">'
    bundle = {"text/html": image, "image/png": png, "text/plain": alt}
    display(bundle, metadata={"image/png": {"alt": alt}}, raw=True)


def slider(draw: Callable[[Any], None], label: str, values: Iterable[Any], start: Any) -> None:
    """Display a slider over `values` that calls `draw(value)` each time it is let go."""
    import ipywidgets

    control = ipywidgets.SelectionSlider(
        options=list(values),
        value=start,
        description=label,
        continuous_update=False,
        style={"description_width": "initial"},
        layout={"width": "32em", "max_width": "95%"},
    )
    picture = ipywidgets.interactive_output(lambda value: draw(value), {"value": control})
    display(ipywidgets.VBox([control, picture]))
