"""Small questions to ask of a syntax tree."""

import ast
import functools
from collections.abc import Iterator
from typing import Any

Clues = Iterator[tuple[str, ast.AST]]  # each diagnosis, with its place
NEW_ARRAYS = ("np.zeros", "np.ones", "np.empty", "np.full")


@functools.lru_cache(256)
def each(tree: ast.AST, kind: Any) -> list[Any]:
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def reads(tree: ast.AST, name: str) -> list[ast.Name]:
    return [n for n in each(tree, ast.Name) if n.id == name and isinstance(n.ctx, ast.Load)]


def writes(tree: ast.AST, name: str) -> list[ast.Name]:
    return [n for n in each(tree, ast.Name) if n.id == name and isinstance(n.ctx, ast.Store)]


def assignments(tree: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """Yield each name that is assigned to, with its value. `a, b = c, d` counts as two."""
    for line in each(tree, ast.Assign):
        for target in line.targets:
            pairs = [(target, line.value)]
            if isinstance(target, ast.Tuple) and isinstance(line.value, ast.Tuple):
                pairs = list(zip(target.elts, line.value.elts, strict=False))
            yield from ((name.id, value) for name, value in pairs if isinstance(name, ast.Name))


def items_set(tree: ast.AST, name: str) -> list[ast.Assign]:
    """Find the lines such as `name[i] = value`."""
    lines = each(tree, ast.Assign)
    return [line for line in lines if ast.unparse(line.targets[0]).startswith(f"{name}[")]


def method_calls(tree: ast.AST, owner: str, *methods: str) -> list[ast.Call]:
    wanted = [f"{owner}.{method}" for method in methods]
    return [call for call in each(tree, ast.Call) if ast.unparse(call.func) in wanted]


def calls(value: ast.AST, *endings: str) -> bool:
    """Is this a call of a function whose name has one of these endings?"""
    return isinstance(value, ast.Call) and ast.unparse(value.func).endswith(endings)


def is_new_container(value: ast.expr) -> bool:
    return isinstance(value, ast.List) or ast.unparse(value).startswith(NEW_ARRAYS)


def same(one: ast.AST, other: ast.AST) -> bool:
    return ast.dump(one) == ast.dump(other)
