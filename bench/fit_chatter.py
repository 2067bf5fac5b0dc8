"""Fits the deep engine's test for sentences that only speak of the conversation itself.

    python bench/fit_chatter.py --data DIR

rows/chatter.txt holds such sentences, and claims that sound like them. Both are model-written and
model-labelled. More claims come from the drills and from the `fit` rows of RAGTruth, BEGIN and Q², where an
opinion counts as a claim. The printed figures are cross-validated. Run it before bench/fit_deep.py.
"""

import random
from pathlib import Path

import numpy as np
from examples import load_labelled, readings_of
from fitting import write
from labelled import held_out, parser
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from hallu_core.checking.grounding.engines import DEEP
from hallu_core.checking.grounding.engines.deep.chatter import WEIGHTS_FILE, may_be_chat
from hallu_core.hosts.drivers import run
from hallu_core.inference import embed

#: At most this share of the claims that sound like chatter may be passed over, and this share of the rest.
MOST_LIKE, MOST_OTHER = 0.02, 0.001
_CLAIMS = 8000
# The claims that sound alike draw the line, so each counts as this many others.
_WRITTEN_WEIGHT = 10


def written() -> tuple[list[str], list[str]]:
    text = (Path(__file__).parent / "rows" / "chatter.txt").read_text("utf-8")
    _, chatter, claims = (part.strip().splitlines()[1:] for part in text.split("\n=== "))
    return chatter, claims


def other_claims(data: Path) -> list[str]:
    answers = load_labelled(data, ["ragtruth", "dialogue"], {"ragtruth/qa": 300})
    answers = [answer for answer in answers if not held_out(answer.group)]
    found = {each.own_words for answer in answers for each in readings_of(answer)[0] if may_be_chat(each)}
    return random.Random(0).sample(sorted(found), min(len(found), _CLAIMS))


def main() -> None:
    texts = [*written(), other_claims(parser(__doc__).parse_args().data)]
    kind = np.repeat([0, 1, 2], list(map(len, texts)))
    vectors = np.array(run(embed(text for part in texts for text in part), DEEP.name))
    model, weights = LogisticRegression(C=3, max_iter=1000), np.where(kind < 2, _WRITTEN_WEIGHT, 1)
    folds = StratifiedKFold(10, shuffle=True, random_state=0).split(vectors, kind)
    scores = cross_val_predict(
        model, vectors, kind == 0, cv=folds, method="decision_function", params={"sample_weight": weights}
    )
    least = max(np.quantile(scores[kind == 1], 1 - MOST_LIKE), np.quantile(scores[kind == 2], 1 - MOST_OTHER))
    for number, name in enumerate(("Chatter", "Claims that sound like it", "Other claims")):
        print(f"{name}: {(scores[kind == number] >= least).sum()} of {len(texts[number])} passed over")
    model.fit(vectors, kind == 0, sample_weight=weights)
    threshold = round(float(least - model.intercept_[0]), 3)
    write(
        WEIGHTS_FILE, "fit_chatter.py", {"threshold": threshold, "weights": model.coef_[0].round(3).tolist()}
    )


if __name__ == "__main__":
    main()
