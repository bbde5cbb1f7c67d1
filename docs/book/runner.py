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

from naivebow.tools.course.answers import Answers, statements
from naivebow.tools.course.checking import steps_for
from naivebow.tools.course.phrases import course_phrasebook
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
        except BaseException as error:
            frames = None if isinstance(error, SyntaxError) else error.__traceback__.tb_next
            problem = "".join(traceback.format_exception(type(error), error, frames))
            return output.getvalue() + problem, True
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
        for number, own in enumerate(earlier, 1):
            text, failed = run(own, Session.names, f"<example {number}>")
            if failed:
                Session.done = None
                return {"text": text, "failed": True, "earlier": number}
    text, failed = run(code, Session.names, f"<example {len(earlier) + 1}>")
    Session.done = None if failed or module else [*earlier, code]
    return {"text": text, "failed": failed}


def exercise(name, cells, lang):
    """Each answer is a cell, as in a notebook, so one may use the others."""
    say, notes = course_phrasebook(lang), []
    answers = Answers({"__name__": "answers"}, say)
    with redirect_stdout(Output()):
        for title, code in cells.items():
            found = [note for each in statements(code, title, say) for note in answers.run(each)]
            notes += [say("note", title, note) for note in found]
    answers.finish()
    *_, result = steps_for(answers, name, lang)
    return {"text": "\n".join([str(result), *notes]), "failed": not result}


def respond(request):
    sys.stdin = io.StringIO()  # No one can type into a worker.
    name, arguments = json.loads(request)
    functions = {"example": example, "exercise": exercise, "playground": answer}
    return json.dumps(functions[name](*arguments))
