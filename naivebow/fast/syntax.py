"""A checksum of what a file does, whatever its comments, docstrings and layout."""

import ast
import zlib

IGNORED_FIELDS = "kind", "type_comment", "type_ignores"


def checksum_of_code(source: bytes) -> int:
    """It is the same on every version of Python.

    >>> checksum_of_code(b"x = ('a',)  # A note.") == checksum_of_code(b'"Docs."\\nx = "a",')
    True
    >>> checksum_of_code(b"x = 1") == checksum_of_code(b"x = 1.0")
    False
    """
    return zlib.crc32(_written(ast.parse(source)).encode())


def _written(node: object) -> str:
    """Unlike `ast.dump`, it leaves out empty fields, since each version adds some."""
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.AST):
        fields = (field for field in ast.iter_fields(node) if field[0] not in IGNORED_FIELDS)
        parts = [f"{name}={_written(value)}" for name, value in fields if value not in (None, [])]
        return f"{type(node).__name__}({','.join(parts)})"
    if isinstance(node, list):
        imports = sorted(name for item in node for name in _imported(item))
        return f"[{','.join(imports + [_written(item) for item in node if _is_code(item)])}]"
    return ascii(node)


def _imported(node: object) -> list[str]:
    """A formatter may sort the imports, and join or split them."""
    if not isinstance(node, (ast.Import, ast.ImportFrom)):
        return []
    home = "." * getattr(node, "level", 0) + (getattr(node, "module", None) or "")
    return [f"{home} {alias.name} {alias.asname}" for alias in node.names]


def _is_code(node: object) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return not is_docstring and not _imported(node)
