"""The command that opens the playground."""

from __future__ import annotations

import os
import webbrowser
from argparse import Namespace
from functools import partial
from threading import Thread

from naivebow.tools.cli.models import load
from naivebow.tools.course.playground.server import Server

USUAL_PORT = 8631


def playground(arguments: Namespace) -> None:
    """Print the address, and serve until Ctrl-C."""
    path, port = arguments.model, arguments.port
    model = load(path) if path else None
    start = partial(Server, lang=arguments.lang, model=model, name=path and os.path.basename(path))
    try:
        server = start(USUAL_PORT if port is None else port)
    except OSError as error:
        if port is not None:
            raise ValueError(f"cannot use port {port} ({error.strerror}); say --port 0") from None
        server = start(0)
    with server:
        print(server.address, "Press Ctrl-C to stop.", sep="\n", flush=True)
        if not arguments.no_browser:  # A browser that runs in the terminal would hold us up.
            Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()
