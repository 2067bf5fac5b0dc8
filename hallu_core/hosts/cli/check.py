"""`hallu check`."""

from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import hallu_core
from hallu_core.errors import HalluError
from hallu_core.hosts.cli import terminal
from hallu_core.hosts.cli.asking import add_asking, tell_failed_calls, with_model
from hallu_core.hosts.cli.output import add_output, reporting
from hallu_core.hosts.cli.parser import Commands, Parser, add_command, add_engine, given
from hallu_core.hosts.cli.values import input_path, number, numbers, pair, whole
from hallu_core.render.controls import visible
from hallu_core.report import Result

_FILES = {
    "tokens": "an API's JSON reply with token probabilities",
    "critic": "another checker's verdicts",
    "ensemble": "several probability vectors",
    "plan": "chain of verification: your model's reply to the first prompt",
    "plan_answers": "its reply to the second",
    "revision": "its reply to the third",
}
_OTHERS = (
    "answer",
    "sources",
    "samples",
    "question",
    "engine",
    "cosine_threshold",
    "sample_logprobs",
    "allowed",
)


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands,
        "check",
        "check one answer claim by claim, against its sources or without any",
        "hallu check --answer answer.txt --source report.pdf --source notes.docx",
        "chatbot | hallu check --answer - --source docs/*.md --fail-on-flag",
        "hallu check --answer a1.txt --sample a2.txt a3.txt a4.txt",
        "hallu check --answer answer.txt --source report.pdf --ask-command 'ollama run llama3.2'",
        "hallu check --tokens reply.json --allowed yes no",
    )
    parser.add_argument(
        "--answer",
        type=input_path,
        metavar="FILE",
        help="the answer, or a conversation in JSON (- for stdin)",
    )
    _add_files(
        parser, "source", "what it should rest on: text, PDF, Word, Excel, slides, mail, HTML, CSV, JSON"
    )
    _add_files(parser, "sample", "another answer to the same question")
    parser.add_argument("--question", metavar="TEXT", help="what was asked")
    add_engine(parser)
    parser.add_argument(
        "--cosine-threshold", type=number, metavar="C", help="with the deep engine, warn below this cosine"
    )
    parser.add_argument(
        "--fail-on-flag",
        action="store_true",
        help="exit with 1 if a claim is flagged, or none could be checked",
    )
    parser.add_argument(
        "--overrule",
        dest="overrules",
        type=_overrule,
        action="append",
        default=[],
        metavar="N=VERDICT",
        help="your own verdict on claim N: supported, contradicted, not_found or skipped",
    )
    _add_unsourced(parser)
    add_asking(parser, ("judge", "samples", "verification"))
    add_output(parser)
    parser.set_defaults(run=_check)


def _add_files(parser: Parser, name: str, about: str) -> None:
    parser.add_argument(
        f"--{name}", dest=f"{name}s", type=input_path, nargs="+", action="extend", metavar="FILE", help=about
    )


def _add_unsourced(parser: Parser) -> None:
    group = parser.add_argument_group("without sources")
    group.add_argument(
        "--sample-logprobs",
        type=numbers,
        metavar="A,B,...",
        help="log-probabilities of the answer and each sample; write it as --sample-logprobs=-1.2,-3",
    )
    group.add_argument(
        "--allowed", nargs="+", action="extend", metavar="TEXT", help="the answers to mask --tokens to"
    )
    for name, about in _FILES.items():
        group.add_argument(f"--{name.replace('_', '-')}", type=input_path, metavar="FILE", help=about)
    group.add_argument(
        "--next-prompt", action="store_true", help="print the chain of verification's next prompt, and stop"
    )


def _overrule(text: str) -> tuple[int, str]:
    claim, verdict = pair(text)
    return whole(claim), verdict


def _check(args: Namespace) -> str | None:
    if args.answer is None and not (args.tokens or args.critic or args.ensemble):
        raise HalluError("Name the file that holds the answer, or - for standard input.", "answer")
    if args.next_prompt:
        _print_prompt(args)
        return None
    files: list[Path | None] = [args.answer, *(args.sources or ()), *(args.samples or ())]
    files += given(args, *_FILES).values()
    with reporting(args, files) as write:
        with terminal.progress("Checking the answer") as on_progress:
            inputs = given(args, *_OTHERS, *_FILES)
            check = partial(
                hallu_core.check, **inputs, overrules=dict(args.overrules), on_progress=on_progress
            )
            result = with_model(args, files, check)
        _require_evidence(args, result)
        write(result)
    tell_failed_calls(result)
    _tell_unread(result.notices, args.fail_on_flag)
    return f"The guard failed: {result.failure}" if args.fail_on_flag and not result.passed else None


def _require_evidence(args: Namespace, result: Result) -> None:
    """Only once the answer is read is it known to be no conversation, which has its sources in it."""
    is_conversation = any(report.messages for report in result.reports.values())
    if args.fail_on_flag and not (args.sources or args.samples or args.ask_command or is_conversation):
        raise HalluError("There is nothing to check the claims against. Add --source FILE.", "fail_on_flag")


def _tell_unread(notices: Sequence[str], guarding: bool) -> None:
    """The result may have gone to a file that nobody reads. To a guard, such a source is bad input."""
    from hallu_core.hosts.api.inputs import LEFT_OUT

    if unread := " ".join(notice for notice in notices if notice.startswith(LEFT_OUT)):
        if guarding:
            raise HalluError(f"The guard cannot pass. {unread}", "sources")
        terminal.say(f"hallu: {unread}")


def _print_prompt(args: Namespace) -> None:
    if args.fail_on_flag or args.format or args.output or args.ask_command:
        message = (
            "It only prints a prompt. Leave out --fail-on-flag, --ask-command, --json, --format and --output."
        )
        raise HalluError(message, "next_prompt")
    prompt = hallu_core.verification_prompt(args.answer, **given(args, "question", "plan", "plan_answers"))
    terminal.show(visible(prompt) + "\n", utf8=True)
