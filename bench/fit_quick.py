"""Fits the quick engine, and writes its word list and its weights.

    python bench/fit_quick.py --data DIR

It prints each finding's precision, and figures cross-validated by source document.
bench/accuracy.py measures on rows that it never reads.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

import numpy as np
from examples import DRILLS, FOLDS, Example, Labelled, Seen, load_labelled, readings_of, seen
from fitting import DRILL_FAULT_WEIGHT, Plan, Table, cross_validate, fit, write
from labelled import GROUNDED, parser

from hallu_core.checking.grounding.engines import QUICK
from hallu_core.checking.grounding.engines.quick.signals import DOUBTS, FINDINGS, SETTING, novelty
from hallu_core.checking.grounding.vocabulary import LEVELS, WORDS_FILE, word_weights
from hallu_core.checking.grounding.weights import read_data
from hallu_core.inference import finish
from hallu_core.text.words import term_of

SCRIPT = "fit_quick.py"
#: A strict finding forces a flag if it was right this often, in at least so many claims.
FORCING_PRECISION, FORCING_COUNT = 0.9, 20
#: Below the 6% that is aimed at, since other documents are harder than those that it is set on.
MOST_FALSE_ALARMS = 0.045
MOST_REAL_FALSE_ALARMS = 0.05

# Every signal of doubt is drawn towards a small positive weight, not towards 0: the data hold few examples of
# some faults, such as spliced sentences, that other documents have many of. A strict finding starts higher,
# as do the plainest signs of an invented claim.
_PRIOR, _PLAIN_PRIOR, _STRICT_PRIOR = 0.8, 2.0, 4.0
# A word is ordinary if it stands in lower case in this many documents.
_ORDINARY = 7
# A word's weight starts as if it had been new this often in marked spans, at the usual rate.
_PSEUDO_COUNT = 2.5


def main() -> None:
    labelled = load_labelled(parser(__doc__).parse_args().data, GROUNDED, {})
    ordinary = ordinary_terms(labelled)
    # The rules ask which words are ordinary, so the list has to be in place before any claim is read.
    write_words(dict.fromkeys(ordinary, 0.5))
    examples = list(read_examples(labelled))
    write_words(fit_words(examples, ordinary))
    plan = plan_for(forcing_findings(examples))
    table = Table(out_of_fold(examples, ordinary), plan)
    cross_validate(table, plan)
    write(QUICK.weights_file, SCRIPT, asdict(fit(table, plan, np.ones(len(examples), bool))))


def plan_for(forcing: dict[str, float]) -> Plan:
    plain = dict.fromkeys(("lone_new", "all_new", "near_copy"), _PLAIN_PRIOR)
    priors = dict.fromkeys(DOUBTS, _PRIOR) | plain | dict.fromkeys(FINDINGS, _STRICT_PRIOR)
    return Plan(priors, list(SETTING), MOST_FALSE_ALARMS, MOST_REAL_FALSE_ALARMS, forcing)


def ordinary_terms(answers: Sequence[Labelled]) -> list[str]:
    texts = defaultdict(set)
    for answer in answers:
        texts[answer.group].update([answer.text, *(document.text for document in answer.documents)])
    documents: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    for group in texts.values():
        # A text all in lower case would make "canada" an ordinary word.
        cased = " ".join(text for text in group if len(re.findall("[A-Z]", text)) > len(text) / 200)
        capitalised.update({term_of(word) for word in set(re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", cased))})
        documents.update({term_of(word) for word in set(re.findall(r"(?<![\w/.-])[a-z]{2,}\b", cased))})
    return sorted(
        term
        for term, count in documents.items()
        if term.isalpha() and count >= max(_ORDINARY, capitalised[term] / 2)
    )


def read_examples(labelled: Sequence[Labelled]) -> Iterator[Example]:
    """Those that have a claim."""
    for answer in labelled:
        readings, index = readings_of(answer)
        if readings:
            yield Example(
                answer, [seen(answer, each, finish(QUICK.method.opine(each, index))) for each in readings]
            )


def forcing_findings(examples: Sequence[Example]) -> dict[str, float]:
    """The kinds whose strict form is precise enough to force a flag, each with the risk that it then gives.

    Quintd's spans are left out, since its crowd workers missed many faults. RAGTruth marks what is said and
    not how it is credited, so a true statement with a wrong citation or quotation has no label there.
    The risk is lower than the precision, since most of these rows hold far more faults than answers do.
    """
    fired: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for answer, claims in examples:
        for claim in claims if answer.faults is not None and not answer.task.startswith("quintd") else ():
            kinds = {finding.kind for finding in claim.opinion.findings if finding.hard}
            kinds -= {"citation", "quote"} if answer.task.startswith("ragtruth") else set()
            fired.update(kinds)
            right.update(kinds if claim.marked else ())
    forcing = {}
    print("| Strict finding | Claims | Precision | Forces a flag |\n|---|---|---|---|")
    for kind, words in FINDINGS.items():
        precision = right[kind] / max(fired[kind], 1)
        if round(precision, 2) >= FORCING_PRECISION and fired[kind] >= FORCING_COUNT:
            odds = DRILL_FAULT_WEIGHT * (right[kind] + 1) / (fired[kind] - right[kind] + 1)
            forcing[kind] = round(odds / (1 + odds), 2)
        print(f"| {words} | {fired[kind]} | {precision:.2f} | {'yes' if kind in forcing else 'no'} |")
    return forcing


def fit_words(examples: Sequence[Example], ordinary: Sequence[str]) -> dict[str, float]:
    """How often a new word lay in a marked span, against how often any did. The usual rate gives 0.5."""
    by_task = defaultdict(list)
    for answer, claims in examples:
        if answer.task.startswith("ragtruth") or (answer.task == DRILLS and answer.hallucinated):
            by_task[answer.task] += {
                (word.term, marked) for claim in claims for word, marked in claim.missing
            }
    observed: dict[str, float] = defaultdict(lambda: _PSEUDO_COUNT)
    expected: dict[str, float] = defaultdict(lambda: _PSEUDO_COUNT)
    for uses in by_task.values():
        usual = sum(marked for _, marked in uses) / len(uses)
        for term, marked in uses:
            observed[term] += marked
            expected[term] += usual
    return {
        term: round(min((observed[term] / expected[term]) ** 2 / 2, 1) * LEVELS) / LEVELS for term in ordinary
    }


def out_of_fold(examples: Sequence[Example], ordinary: Sequence[str]) -> list[Example]:
    """New words are weighed by a list fitted without their document, or they would look too telling."""
    lists = [
        fit_words([each for each in examples if each.answer.fold != left_out], ordinary)
        for left_out in range(FOLDS)
    ]
    return [
        Example(answer, [reweighed(claim, lists[answer.fold]) for claim in claims])
        for answer, claims in examples
    ]


def reweighed(claim: Seen, words: dict[str, float]) -> Seen:
    own = novelty([word for word, _ in claim.missing], claim.content_words, words)
    return claim._replace(opinion=replace(claim.opinion, signals={**claim.opinion.signals, **own}))


def write_words(weights: dict[str, float]) -> None:
    levels = defaultdict(list)
    for term, weight in weights.items():
        levels[round(weight * LEVELS)].append(term)
    write(
        WORDS_FILE, SCRIPT, {"terms_by_level": {level: " ".join(levels[level]) for level in sorted(levels)}}
    )
    read_data.cache_clear()
    word_weights.cache_clear()


if __name__ == "__main__":
    main()
