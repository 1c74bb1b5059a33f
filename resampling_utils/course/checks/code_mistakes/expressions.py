"""Mistakes within one expression: missing brackets, and misread NumPy functions."""

import ast

from .syntax import Clues, assignments, calls, each, same

RETURN_A_COPY = ("np.append", "np.concatenate", "np.delete", "np.sort", "sorted", ".permutation")
POSITIONS = ("argsort", "argpartition", "argmax", "argmin")


def certain(tree: ast.FunctionDef) -> Clues:
    indexed = {ast.unparse(item.value) for item in each(tree, ast.Subscript)}
    for name, value in assignments(tree):
        if calls(value, "lstsq") and name not in indexed:
            yield "lstsq returns four things, and the coefficients are the first: add [0].", value
    for node in ast.walk(tree):
        for says in filter(None, [_misread_operator(node), _misread_function(node, tree)]):
            yield says, node


def _misread_operator(node: ast.AST) -> str:
    match node:
        case ast.BinOp(op=ast.BitXor(), right=ast.Constant()):
            return "In Python a power is written **, not ^."
        case ast.Assign(value=ast.UnaryOp(ast.UAdd())):
            return "=+ replaces a value. To add to it, write +=."
        case ast.BinOp(ast.BinOp(top, ast.Div(), bottom), ast.Add()) if same(top, bottom):
            return "A value is divided by itself: put the whole denominator in brackets."
        case ast.BinOp(_, ast.Div(), ast.Constant(1)):
            return "Only the 1 divides here: put the whole denominator in brackets."
        case ast.BinOp(ast.BinOp(_, ast.Pow(), ast.Constant(1)), ast.Div()):
            return "** 1/2 takes the power 1, and then halves: write ** 0.5."
        case ast.BinOp(ast.BinOp(ast.Constant(), ast.Mult(), ast.Constant(1)), ast.Sub()):
            return "Only the 1 is multiplied here: put the whole difference in brackets."
        case ast.BinOp(ast.List(), ast.Add(), other) if ast.unparse(other).startswith("np.uniq"):
            return "A list plus an array adds their values: join them with np.append."
        case ast.BinOp(ast.List([ast.List() | ast.BinOp(ast.List())]), ast.Mult()):
            return "[row] * n repeats one list n times, so all the rows change together."
    return ""


def _misread_function(node: ast.AST, tree: ast.FunctionDef) -> str:
    match node:
        case ast.Subscript(table, ast.Tuple([ast.Constant() as row, column])) if calls(
            table, "corrcoef"
        ) and same(row, column):
            return "The diagonal of np.corrcoef is always 1: take the entry [0, 1]."
        case ast.Expr(value) if calls(value, *RETURN_A_COPY):
            return "A function returns a new array, and its result is not kept."
        case ast.Assign(value=value) if calls(value, ".shuffle"):
            return "shuffle works in place and returns None: permutation returns a copy."
        case ast.Call(args=[inner]) if calls(node, "abs") and calls(inner, *POSITIONS):
            return "The absolute value is taken of positions: take it before ranking."
        case ast.Compare(left, [ast.Lt() | ast.LtE()]) if _is_sort_order(left, tree):
            return "argsort gives positions in sorted order, not each value's rank: slice it."
        case ast.Call() if calls(node, "Polynomial.fit") and "convert" not in ast.unparse(tree):
            return "Polynomial.fit rescales x: call .convert() before you take the coefficients."
    return ""


def likely(tree: ast.FunctionDef) -> Clues:
    for node in ast.walk(tree):
        match node:
            case ast.BinOp(total, ast.Pow(), ast.Constant(2)) if calls(total, "mean", "sum"):
                yield "This is the square of a mean or a sum: square each value first.", node
            case ast.BinOp(ast.BinOp(op=ast.Div()), ast.Sub(), ast.Constant(1)):
                yield (
                    "The 1 is subtracted after dividing: does the denominator need brackets?",
                    node,
                )
            case ast.Call(ast.Name("len"), [value]) if _is_mask(value):
                yield "len counts a mask's False values too: count the True ones with np.sum.", node
            case ast.Call(args=[inner]) if calls(node, "argsort") and _is_reversed(inner):
                yield "The values are reversed before argsort, which renumbers them.", node
            case ast.Call() if calls(node, ".score"):
                yield "A regressor's `score` is R squared, not an error: use its predictions.", node


def _is_sort_order(value: ast.expr, tree: ast.FunctionDef) -> bool:
    """Is this the result of the function's only argsort? Two of them can give ranks."""
    sorts = [call for call in each(tree, ast.Call) if calls(call, "argsort")]
    if len(sorts) != 1:
        return False
    return value is sorts[0] or (ast.unparse(value), sorts[0]) in assignments(tree)


def _is_reversed(value: ast.expr) -> bool:
    return ast.unparse(value).endswith("[::-1]")


def _is_mask(value: ast.expr) -> bool:
    is_logic = isinstance(getattr(value, "op", None), ast.BitAnd | ast.BitOr | ast.Invert)
    return is_logic or isinstance(value, ast.Compare)
