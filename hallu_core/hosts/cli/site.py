"""`hallu models`, `hallu build` and `hallu serve`."""

import sys
from argparse import Namespace
from contextlib import suppress

import hallu_core
from hallu_core.hosts.cli import terminal
from hallu_core.hosts.cli.parser import Commands, add_command, given
from hallu_core.hosts.cli.values import path, whole
from hallu_core.render.controls import one_line


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands,
        "models",
        "fetch and prepare the deep engine's models, once",
        "hallu models",
        "hallu models --from /mnt/models",
    )
    parser.add_argument(
        "--from", dest="folder", type=path, metavar="DIR", help="take the published files from this folder"
    )
    parser.set_defaults(run=_models)

    parser = add_command(
        commands,
        "build",
        "build the page, as a static site or as one file",
        "hallu build public --deep",
        "hallu build hallu.html",
    )
    parser.add_argument("target", type=path, metavar="DIR|FILE.html", help="missing folders are created")
    parser.add_argument("--deep", action="store_true", help="with the deep engine and its models")
    parser.set_defaults(run=_build)

    parser = add_command(commands, "serve", "build the page if need be, and serve it on this machine")
    parser.add_argument("--port", type=whole, metavar="N", help="8000 by default; 0 takes any free port")
    parser.add_argument("--deep", action="store_true", help="with the deep engine and its models")
    parser.set_defaults(run=_serve)


def _models(args: Namespace) -> None:
    with terminal.progress("Looking for the models") as on_progress:
        folder = hallu_core.models(source=args.folder, on_progress=on_progress)
    _tell(f"The models are ready in {folder}")


def _build(args: Namespace) -> None:
    with terminal.progress("Building the page"):
        built = hallu_core.build(args.target, deep=args.deep)
    _tell(f"Built {built}")


def _serve(args: Namespace) -> None:
    if sys.stderr.isatty():
        terminal.say("Building the page. The first build also fetches and compiles its runtime.")
    # Being stopped is how a server ends well.
    with suppress(KeyboardInterrupt):
        hallu_core.serve(**given(args, "port", "deep"))


def _tell(message: str) -> None:
    terminal.show(one_line(message) + "\n")
