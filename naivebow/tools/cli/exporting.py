"""The command that writes a model as one Python file."""

from argparse import Namespace

from naivebow.export.header import FIRST_WORDS
from naivebow.render.text import printable
from naivebow.tools.cli.console import print_json, progress
from naivebow.tools.cli.models import load
from naivebow.tools.cli.outputs import Kind, check_output, starting, writing

OPENING = f'"""{FIRST_WORDS}'.encode()
EXPORT = Kind("a file from export", starting(lambda start: start.startswith(OPENING)))


def export(arguments: Namespace) -> None:
    """Write a file that predicts as the model does, and needs only the standard library."""
    output = arguments.output
    check_output(output, [arguments.model], EXPORT)
    if output.lower().endswith((".json", ".gz")):
        raise ValueError(f"{output} would hold Python source; end its name in .py")
    model = load(arguments.model)
    progress("exporting")
    content = model.to_python().encode()
    progress("")
    with writing(output, [arguments.model]) as file:
        file.write(content)
    if arguments.json:
        print_json({"output": output, "bytes": len(content)})
    else:
        print(f"{printable(output)}: {len(content):,} bytes. It needs only the standard library.")
