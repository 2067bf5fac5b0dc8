"""`hallu estimate design` and `hallu estimate answer`."""

from argparse import Namespace

import hallu_core
from hallu_core.estimating.options import ANSWER_CHOICES, DESIGN_CHOICES, STAKES, Choice
from hallu_core.hosts.cli.output import add_output, reporting
from hallu_core.hosts.cli.parser import Commands, Parser, add_command, given
from hallu_core.hosts.cli.values import input_path, pair, percentage, whole


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "estimate", "score a planned system or one answer by rule of thumb")
    calculators = parser.add_subparsers(title="calculators", required=True)
    _add_design(calculators)
    _add_answer(calculators)


def _add_design(calculators: Commands) -> None:
    parser = add_command(
        calculators,
        "design",
        "score a planned system, and find the change that helps most",
        "hallu estimate design --task factual --model mid --grounding web --verification human",
        "hallu estimate design --task code --model mid --grounding none --verification none \\",
        "    --proposed grounding=rag --proposed verification=programmatic",
    )
    for choice in DESIGN_CHOICES:
        _add_choice(parser, choice)
    _add_choice(parser, STAKES, required=False)
    parser.add_argument("--steps", type=whole, metavar="N", help="for an agent: its steps in a row")
    parser.add_argument(
        "--proposed",
        type=pair,
        action="append",
        metavar="CHOICE=VALUE",
        help="a change to set beside this design; repeat it for several",
    )
    add_output(parser)
    parser.set_defaults(run=_design)


def _add_answer(calculators: Commands) -> None:
    parser = add_command(
        calculators,
        "answer",
        "score how much checking one answer deserves",
        "hallu estimate answer --confidence 85 --complexity moderate --recency recent \\",
        "    --citations partial --claims 4 --words 200",
    )
    parser.add_argument(
        "--confidence", type=percentage, required=True, metavar="N", help="as the model stated it, 0 to 100"
    )
    for choice in ANSWER_CHOICES:
        _add_choice(parser, choice)
    parser.add_argument("--claims", type=whole, metavar="N", help="how many factual claims it makes")
    parser.add_argument("--words", type=whole, metavar="N", help="how many words it has")
    parser.add_argument(
        "--text",
        type=input_path,
        metavar="FILE",
        help="the answer, to count its claims and words (- for stdin)",
    )
    add_output(parser)
    parser.set_defaults(run=_answer)


def _add_choice(parser: Parser, choice: Choice, required: bool = True) -> None:
    # Help is printed as it is, so it keeps to ASCII for terminals that have nothing else.
    question = choice.question.replace("’", "'")
    parser.add_argument(f"--{choice.name}", choices=list(choice.options), required=required, help=question)


def _design(args: Namespace) -> None:
    choices = given(args, *(choice.name for choice in DESIGN_CHOICES), "stakes", "steps")
    with reporting(args, []) as write:
        write(hallu_core.estimate_design(**choices, proposed=dict(args.proposed) if args.proposed else None))


def _answer(args: Namespace) -> None:
    facts = given(args, "confidence", *(choice.name for choice in ANSWER_CHOICES), "claims", "words", "text")
    with reporting(args, [args.text]) as write:
        write(hallu_core.estimate_answer(**facts))
