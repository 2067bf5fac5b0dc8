"""Values as Python and NumPy print them, as pandas does with a list in a cell. Nothing is executed."""

import ast
import re
import warnings
from typing import Any

from hallu_core.limits import bracket_depth

_STRING = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_STRINGS = re.compile(_STRING, re.DOTALL)
#: NumPy leaves out the commas, and Python would glue the neighbours into one string.
_NEIGHBOURS = re.compile(r"(?<=[\w'}\])])\s+(?=[\w'{\[(.-])")
#: Python's parser takes a few hundred bytes for each character outside strings, and recurses deeply.
_MAX_SKELETON = 400_000
_MAX_ITEM = 150
_MAX_DEPTH = 20
_SKELETON = re.compile(r"[\w\s'\[\]{}(),:=.+-]*")


def python_literal(text: str) -> Any:
    """The value that `text` prints, or None if it prints none. An ellipsis in it is kept."""
    skeleton = _STRINGS.sub("''", text) if _quotes_close(text) else "?"
    skeleton = _NEIGHBOURS.sub(", ", " ".join(skeleton.split()))
    if len(skeleton) > _MAX_SKELETON or not _SKELETON.fullmatch(skeleton):
        return None
    depth = bracket_depth(skeleton.replace("(", "[").replace(")", "]"))
    if depth > _MAX_DEPTH or max(map(len, skeleton.split(","))) > _MAX_ITEM:
        return None
    strings = iter(_STRINGS.findall(text))
    source = re.sub("''", lambda _: _on_one_line(next(strings)), skeleton)
    try:
        with warnings.catch_warnings():
            # A Windows path in a hand-typed list is an "invalid escape", which Python reads as typed.
            warnings.simplefilter("ignore")
            return _value(ast.parse(source.strip(), mode="eval").body)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return None


def _quotes_close(text: str) -> bool:
    """One pass, so that a search for strings never starts again at each of many unclosed quotes."""
    return re.fullmatch(rf"""(?:[^'"]++|{_STRING})*+""", text, re.DOTALL) is not None


def _on_one_line(string: str) -> str:
    return string.replace("\n", "\\n").replace("\r", "\\r").replace("\0", "\\x00")


def _value(node: ast.expr | None) -> Any:
    match node:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return [_value(item) for item in items]
        case ast.Dict(keys, values):
            return {str(_value(key)): _value(value) for key, value in zip(keys, values, strict=True)}
        case ast.Name("nan"):
            return None
        case ast.Call(ast.Name("array") | ast.Attribute(ast.Name("np")), [first, *_]):
            return _value(first)
        case ast.Call(ast.Name(), [], keywords) if keywords:
            # An object such as LangChain's Document(page_content='...').
            return {keyword.arg or "": _value(keyword.value) for keyword in keywords}
        case ast.Constant() | ast.UnaryOp():
            return ast.literal_eval(node)
    raise ValueError("not a literal")
