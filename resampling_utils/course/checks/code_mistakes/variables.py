"""Mistakes with names: two for one array, one for two things, and ones that go unused."""

import ast
import builtins

import numpy as np

from .syntax import Clues, assignments, each, is_new_container, items_set, reads, writes

MODULES = ("np", "pd", "sp", "stats")
OUTSIDER = "A variable is used that is not an argument, and is not set in the function."


def certain(tree: ast.FunctionDef) -> Clues:
    for line in each(tree, ast.Assign):
        if len(line.targets) > 1 and is_new_container(line.value):
            yield "a = b = ... gives one array two names: make each on a line of its own.", line
    called = [ast.unparse(call.func) for call in each(tree, ast.Call)]
    for name, value in assignments(tree):
        if isinstance(value, ast.Name) and _changes_what_it_reads(name, value.id, tree):
            yield "= gives an array a second name, and does not copy it: use .copy().", value
        if hasattr(builtins, name) and name in called and not isinstance(value, ast.Lambda):
            yield "A variable hides the built-in function of the same name: rename it.", value


def likely(tree: ast.FunctionDef) -> Clues:
    for attribute in each(tree, ast.Attribute):
        owner = ast.unparse(attribute.value)
        is_method = hasattr(np.ndarray, attribute.attr) or hasattr(list, attribute.attr)
        if owner in MODULES and writes(tree, owner) and not is_method:
            yield "A variable hides the module of the same name: rename it.", attribute
    lengths = [call for call in each(tree, ast.Call) if ast.unparse(call.func) == "len"]
    measured = [argument for call in lengths for argument in call.args]
    for name, _ in assignments(tree):
        if (uses := reads(tree, name)) and all(use in measured for use in uses):
            yield "Only the length of a list is used: is a position taken for its value?", uses[0]
    for outsider in _outside_variables(tree):
        yield OUTSIDER, outsider
    fixed = {name for name, value in assignments(tree) if isinstance(value, ast.Constant)}
    for argument in tree.args.args:
        if not reads(tree, argument.arg):
            yield "One of the arguments is never used.", argument
        elif argument.arg in fixed:
            yield "One of the arguments is replaced by a fixed value.", argument
    for name, _ in assignments(tree):
        if name != "_" and not reads(tree, name) and len(writes(tree, name)) == 1:
            yield "A value is computed, and then never used.", ast.Name(name)


def _changes_what_it_reads(name: str, original: str, tree: ast.FunctionDef) -> bool:
    return any(reads(line.value, original) for line in items_set(tree, name))


def _outside_variables(tree: ast.FunctionDef) -> list[ast.Name]:
    """Names that must come from the notebook, and are not used as functions or modules are."""
    names = each(tree, ast.Name)
    known = {name.id for name in names if isinstance(name.ctx, ast.Store)} | set(vars(builtins))
    known |= {argument.arg for argument in each(tree, ast.arg)}
    known |= {function.name for function in each(tree, ast.FunctionDef)}
    tools = [call.func for call in each(tree, ast.Call)]
    tools += [attribute.value for attribute in each(tree, ast.Attribute)]
    return [name for name in names if name.id not in known and name not in tools]
