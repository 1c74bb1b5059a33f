"""Mistakes in what a loop starts afresh, carries over and leaves behind."""

import ast
import re

from .syntax import (
    Clues,
    assignments,
    each,
    is_new_container,
    items_set,
    method_calls,
    reads,
    writes,
)

Loop = ast.For | ast.While
SELECT_ROWS = {"choice", "delete", "sample", "take"}
BEST_SO_FAR = re.compile("best|lowest|smallest")
CARRIED_OVER = (
    "A variable is set only before the loop, so each round starts with what the last one left "
    "in it. If it should start afresh, set it inside the loop."
)
LEFT_OVER = "A variable is used after its loop, when it holds only the last round's value."


def certain(tree: ast.FunctionDef) -> Clues:
    arguments = [argument.arg for argument in tree.args.args]
    for loop in each(tree, Loop):
        for line in loop.body:
            if isinstance(line, ast.Return):
                yield "The `return` is inside a loop, which stops after its first round.", line
        for name, value in assignments(loop):
            if name in arguments and _selects_from(value, name):
                says = "An argument is overwritten inside the loop, so each round starts from "
                yield says + "what the last one selected. Give the selection a new name.", value
        for name, value in _set_before(loop, tree):
            if is_new_container(value) and _piles_up(name, loop):
                yield CARRIED_OVER, ast.Name(name)
            if BEST_SO_FAR.search(name) and _is_never_lowered(name, loop):
                yield "The best value so far is compared with, but never updated.", ast.Name(name)
    for loop in each(tree, ast.For):
        for name in arguments:
            if writes(loop.target, name) and _is_read_after(name, loop, tree):
                yield "A loop's variable has an argument's name, and overwrites it.", ast.Name(name)
        for call in method_calls(loop, ast.unparse(loop.iter), "remove", "pop"):
            if not each(loop, ast.Break):
                yield "Removing items from a list while looping over it skips some of them.", call


def likely(tree: ast.FunctionDef) -> Clues:
    for loop in each(tree, Loop):
        for name, value in assignments(loop):
            if _is_empty(value) and _is_read_after(name, loop, tree):
                yield "A result is reset in every round of the loop.", ast.Name(name)
        for name, _ in _set_before(loop, tree):
            inner = [found for inside in each(loop, Loop)[1:] for found in writes(inside, name)]
            if inner and set(inner) == set(writes(loop, name)):
                yield CARRIED_OVER, ast.Name(name)
        for name in dict.fromkeys(node.id for node in each(loop, ast.Name)):
            if _is_replaced_each_round(name, loop) and _is_read_after(name, loop, tree):
                yield LEFT_OVER, ast.Name(name)
            if not writes(loop, name):
                for call in method_calls(loop, name, "remove", "pop"):
                    yield "Removing an item from a list moves every later one up a place.", call


def _set_before(loop: Loop, tree: ast.FunctionDef) -> list[tuple[str, ast.expr]]:
    """The variables that are set above the loop, and are not needed below it."""
    above = [(name, value) for name, value in assignments(tree) if value.lineno < loop.lineno]
    return [(name, value) for name, value in above if not _is_read_after(name, loop, tree)]


def _is_read_after(name: str, loop: Loop, tree: ast.FunctionDef) -> bool:
    """Is the value that the loop leaves read, before the name is given another?"""
    end = loop.end_lineno or loop.lineno
    below = [node for node in each(tree, ast.Name) if node.id == name and node.lineno > end]
    in_comprehensions = [writes(node.target, name) for node in each(tree, ast.comprehension)]
    if not below or any(in_comprehensions):
        return False
    first = min(node.lineno for node in below)
    return any(node.lineno == first and isinstance(node.ctx, ast.Load) for node in below)


def _piles_up(name: str, loop: Loop) -> bool:
    """Is a list or mask changed in one way only, and then used as a whole, in each round?"""
    marks = items_set(loop, name)
    if writes(loop, name) or method_calls(loop, name, "clear", "fill", "pop", "remove"):
        return False
    is_marked = len({ast.unparse(line.value) for line in marks}) == 1 and all(
        isinstance(line.value, ast.Constant) for line in marks
    )
    if not (is_marked or method_calls(loop, name, "append", "extend")):
        return False
    in_part = [node.value for node in each(loop, ast.Subscript | ast.Attribute)]
    in_part += [node.comparators[0] for node in each(loop, ast.Compare)]
    looks = [call for call in each(loop, ast.Call) if ast.unparse(call.func) in ("len", "print")]
    in_part += [use for call in looks for use in reads(call, name)]
    return any(use not in in_part for use in reads(loop, name))


def _is_never_lowered(name: str, loop: Loop) -> bool:
    tests = [ast.unparse(branch.test) for branch in each(loop, ast.If)]
    return any(test.endswith(f" < {name}") for test in tests) and not writes(loop, name)


def _is_replaced_each_round(name: str, loop: Loop) -> bool:
    if isinstance(loop, ast.For) and writes(loop.target, name):
        return not each(loop, ast.Break)
    lines = [line for line in loop.body if isinstance(line, ast.Assign) and writes(line, name)]
    return bool(lines) and not any(reads(line, name) for line in lines)


def _selects_from(value: ast.expr, name: str) -> bool:
    match value:
        case ast.Subscript(value=source):
            return ast.unparse(source) == name or _selects_from(source, name)
        case ast.Call(func=ast.Attribute(value=owner, attr=method), args=arguments):
            return method in SELECT_ROWS and name in map(ast.unparse, [owner, *arguments[:1]])
    return False


def _is_empty(value: ast.expr) -> bool:
    text = ast.unparse(value)
    return text in ("0", "0.0", "[]") or text.startswith(("np.zeros(", "np.empty("))
