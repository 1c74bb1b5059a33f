"""Tell the test cells that the judge runs from those that need the student's namespace."""

import ast
import builtins
import functools
import re

JUDGES_NAMES = {"np", "ru", "checks", *vars(builtins)}
# The package's visible tests each stand alone: what follows one needs nothing that it did.
PACKAGED_TEST = re.compile(r"(\.checks\.visible import (\w+)\n)\s+\2\.check_\w+\(answer\)\n")


def has_question(source: str) -> bool:
    """Does the cell hold a test that `checks.question` decorates?"""
    return any(map(_is_question, _statements(source)))


@functools.lru_cache(maxsize=256)
def runs_in_judge(source: str) -> bool:
    """Does the cell hold such a test, and use nothing that another cell defines?"""
    known = set(JUDGES_NAMES)
    for statement in _statements(source):
        if isinstance(statement, ast.FunctionDef):  # its body never sees the notebook
            evaluated: list[ast.AST] = [*statement.decorator_list, *statement.args.defaults]
        else:
            evaluated = [statement]
        nodes = [node for part in evaluated for node in ast.walk(part)]
        known |= {name for node in [statement, *nodes] for name in _bound(node)}
        if any(isinstance(node, ast.Name) and node.id not in known for node in nodes):
            return False
    return has_question(source)


def left_to_run(source: str, released: str) -> str:
    """Return a test without the packaged visible test that its `released` version has run."""
    return PACKAGED_TEST.sub(lambda call: call[1] if call[0] in released else call[0], source)


def _statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError:
        return []


def _is_question(statement: ast.stmt) -> bool:
    decorators = statement.decorator_list if isinstance(statement, ast.FunctionDef) else []
    callees = [ast.unparse(node.func) for node in decorators if isinstance(node, ast.Call)]
    return any(callee.rpartition(".")[2] == "question" for callee in callees)


def _bound(node: ast.AST) -> list[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.arg(arg=name):
            return [name]
        case ast.Name(id=name, ctx=ast.Store()):
            return [name]
        case ast.alias(name=name, asname=alias):
            return [alias or name.partition(".")[0]]
    return []
