"""Read the source of a function that has failed its check, for mistakes common to all questions.

Nothing here can fail an answer: it only chooses the words for a failure. A diagnosis quotes none of
the source, which the student's process supplies. The place is given separately, as a detail.
"""

import ast
import textwrap
from itertools import chain

from . import expressions, loops, variables
from .syntax import Clues, each

MAX_NODES = 1500  # several times the size of any answer
READERS = loops, expressions, variables


def find(source: str) -> tuple[list[str], list[str]]:
    """Return a mistake that is nearly certain and one that is only likely.

    Each is a diagnosis and its place, or is empty.

    Examples
    --------
    >>> find("def area(width, height): return width * width")
    ([], ['One of the arguments is never used.', 'Look at: height'])
    """
    try:
        match ast.parse(textwrap.dedent(source[:20_000])).body:
            case [ast.FunctionDef() as tree] if "NotImplementedError" not in source:
                if len(each(tree, ast.AST)) > MAX_NODES:
                    return [], []
                certain = chain(*(reader.certain(tree) for reader in READERS))
                return _first(certain), _first(chain(*(reader.likely(tree) for reader in READERS)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass
    return [], []


def _first(clues: Clues) -> list[str]:
    return next(([says, f"Look at: {ast.unparse(place)[:100]}"] for says, place in clues), [])
