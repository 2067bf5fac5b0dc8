"""The argument parser, and the arguments that several verbs share."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias, get_args

from hallu_core.claims import EngineName
from hallu_core.errors import HalluError

if TYPE_CHECKING:
    from argparse import _SubParsersAction

Commands: TypeAlias = "_SubParsersAction[Parser]"


class Parser(ArgumentParser):
    """Reports a usage error like any other bad input: as one message."""

    def __init__(self, **options: Any) -> None:
        # If flags could be shortened, each new flag might break somebody's script.
        super().__init__(allow_abbrev=False, formatter_class=RawDescriptionHelpFormatter, **options)

    def error(self, message: str) -> NoReturn:
        raise HalluError(f"{message.rstrip('.')}. See “{self.prog} --help”.")


def add_command(commands: Commands, name: str, about: str, *examples: str) -> Parser:
    epilog = "\n  ".join(["examples:", *examples]) if examples else None
    description = f"{about[0].upper()}{about[1:]}."
    return commands.add_parser(name, help=about, description=description, epilog=epilog)


def add_engine(parser: Parser) -> None:
    parser.add_argument(
        "--engine",
        choices=get_args(EngineName),
        default="quick",
        help="quick (the default) is built in; deep reads meaning too, after 'hallu models'",
    )


def given(args: Namespace, *names: str) -> dict[str, Any]:
    """The named arguments that the user gave, so that each default is declared only in the API."""
    return {name: value for name in names if (value := getattr(args, name)) is not None}
