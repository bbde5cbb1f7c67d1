"""The Python that the book's pages call. It runs in Pyodide, beside the package."""

import ast
import importlib
import io
import json
import linecache
import sys
import traceback
import warnings
from contextlib import redirect_stderr, redirect_stdout

import marker

from naivebow.tools.course.playground.answers import answer

MAX_PRINTED = 20_000  # Characters. An endless loop may print.


class Output(io.StringIO):
    def write(self, text):
        room = max(MAX_PRINTED - self.tell(), 0)
        super().write(text[:room] + "\n..." * (0 < room <= len(text)))
        return len(text)


def run(code, names, name):
    """As Python's prompt would: each expression's value is shown. Gives that, and if it failed."""
    linecache.cache[name] = len(code), None, code.splitlines(True), name
    output = Output()
    with redirect_stdout(output), redirect_stderr(output), warnings.catch_warnings():
        try:
            for node in ast.parse(code, name).body:
                is_a_definition = isinstance(node, (ast.FunctionDef, ast.ClassDef))
                tree = ast.Module([node], []) if is_a_definition else ast.Interactive([node])
                exec(compile(tree, name, "exec" if is_a_definition else "single"), names)
        except marker.TooSlow as error:
            return output.getvalue() + str(error), True
        except BaseException as error:
            report = traceback.TracebackException.from_exception(error)
            ours = __file__, marker.__file__, ast.__file__
            report.stack[:] = [frame for frame in report.stack if frame.filename not in ours]
            return output.getvalue() + "".join(report.format()), True
    return output.getvalue(), False


class Session:
    """The examples that have been run, in order, and what they defined."""

    done, names = None, {}


def example(code, earlier, module):
    """Run the earlier examples first, unless just those have been run."""
    if module:
        Session.done, Session.names = None, dict(vars(importlib.import_module(module)))
    elif Session.done != earlier:
        Session.names = {"__name__": "__main__"}
        for number, source in enumerate(earlier, 1):
            text, failed = run(source, Session.names, f"<example {number}>")
            if failed:
                Session.done = None
                return {"text": text, "failed": True, "earlier": number}
    text, failed = run(code, Session.names, f"<example {len(earlier) + 1}>")
    Session.done = None if failed or module else [*earlier, code]
    return {"text": text, "failed": failed}


def trial(name, boxes, code, lang):
    """Run the reader's own input, after the code of an exercise's box."""
    with redirect_stdout(Output()) as printed:
        answers, used, notes = marker.prepared(name, boxes, lang, trial=code)
    with marker.time_limit(lang):
        text, failed = run(code, answers.boxes.get(name, answers.boxes[""]), marker.INPUT)
    return {"text": "\n".join([*notes, printed.getvalue() + text]), "failed": failed, "used": used}


def exercise(name, boxes, lang):
    with redirect_stdout(Output()) as printed:
        answers, used, notes = marker.prepared(name, boxes, lang)
    result = marker.checked(name, answers, lang)
    text = printed.getvalue() + "\n".join([str(result), *notes])
    return {"text": text, "failed": not result, "used": used}


def respond(request):
    sys.stdin = io.StringIO()  # No one can type into a worker.
    name, arguments = json.loads(request)
    functions = {"example": example, "exercise": exercise, "trial": trial, "playground": answer}
    return json.dumps(functions[name](*arguments))
