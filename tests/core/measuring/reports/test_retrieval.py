import pytest
from sklearn.metrics import average_precision_score
from support.measured import SOUND, SOURCE, UNSOUND, measured, row

from hallu_core.measuring.rows.passages import average_precision

NOISE = "The ferry at Ruse opened in 1961."


@pytest.mark.parametrize("relevant", [[1, 0, 1], [0, 1], [0, 0, 1, 1, 0, 1]])
def test_average_precision(relevant):
    assert average_precision(relevant) == pytest.approx(
        average_precision_score(relevant, range(len(relevant), 0, -1))
    )


def test_ids_alone_give_recall_and_precision():
    values = measured([row(retrieved_ids=("a", "x", "b", "a"), relevant_ids=("a", "b", "c", "d"))])[
        "retrieval"
    ].values
    assert values["retriever_recall"] == 0.5
    assert values["context_precision"] == pytest.approx(0.8333, abs=1e-4)
    assert values["context_recall"] is values["adherence"] is values["noise_sensitivity"] is None


def test_context_recall_counts_gold_statements():
    gold = f"{SOUND} A storm destroyed its northern tower in 1950."
    values = measured([row(response=SOUND, sources=(NOISE, SOURCE), gold=(gold,))])["retrieval"].values
    assert (values["context_recall"], values["context_precision"], values["adherence"]) == (0.5, 0.5, 1)


@pytest.mark.parametrize("gold", ["1932", SOURCE], ids=["short gold", "long gold"])
def test_a_wrong_claim_from_an_irrelevant_passage_is_noise(gold):
    rows = [row(response=answer, sources=(SOURCE, NOISE), gold=(gold,)) for answer in (NOISE, SOUND)]
    assert measured(rows)["retrieval"].values["noise_sensitivity"] == 0.5


@pytest.mark.parametrize(
    ("answer", "source", "band", "contextual"),
    [
        (UNSOUND, NOISE, "Retriever at fault", 0),
        (UNSOUND, SOURCE, "Generator at fault", 1),
        (SOUND, SOURCE, None, None),
    ],
)
def test_who_is_at_fault(answer, source, band, contextual):
    result = measured([row(response=answer, sources=(source,), gold=("1932",))])
    assert result["retrieval"].band == band
    origin = result.reports.get("error_origin")
    assert (origin and origin.values["contextual"]) == contextual


def test_a_short_gold_sentence_is_checked_and_not_just_looked_up():
    result = measured(
        [
            row(
                response=SOUND,
                sources=("The bridge is not open to lorries.",),
                gold=("The bridge is open to lorries.",),
            )
        ]
    )
    assert result["retrieval"].values["context_recall"] == 0


def test_a_gold_yes_is_not_looked_for_in_the_passages():
    assert "retrieval" not in measured([row(response=SOUND, sources=(SOURCE,), gold=("Yes",))]).reports


def test_without_gold_the_kind_of_flag_gives_the_origin():
    rows = [
        row(response=answer, sources=(SOURCE,)) for answer in (UNSOUND, "Its architect was Petra Lindqvist.")
    ]
    values = measured([*rows, row(response=UNSOUND, gold=("1932",))])["error_origin"].values
    assert (values["contextual"], values["parametric"]) == (1, 2)
