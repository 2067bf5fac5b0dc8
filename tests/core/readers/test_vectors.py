import pytest

from hallu_core.errors import HalluError
from hallu_core.readers.vectors import read_vectors

ROWS = ((0.75, 0.25), (0.5, 0.5))


@pytest.mark.parametrize(
    "text",
    [
        "[[0.75, 0.25], [0.5, 0.5]]",
        "[0.75, 0.25]\n[0.5, 0.5]",
        '{"probabilities": [[0.75, 0.25], [0.5, 0.5]]}',
        '{"first": [0.75, 0.25], "second": [0.5, 0.5]}',
        "[[0.75 0.25]\n [0.5  0.5 ]]",
        "array([[0.75, 0.25],\n       [0.5 , 0.5 ]], dtype=float32)",
        "tensor([[7.5e-01, 2.5e-01],\n        [5.0e-01, 5.0e-01]])",
        "0.75, 0.25\n0.5, 0.5",
        "0.75 0.25\n\n.5 .5\n",
        "\ufeff0,75;0,25\r\n0,5;0,5\r\n",
        "75%\t25%\n50%\t50%",
    ],
)
def test_every_layout_reads_alike(text):
    vectors = read_vectors(text)
    assert (vectors.labels, vectors.rows, vectors.notices) == (("Outcome 1", "Outcome 2"), ROWS, ())


@pytest.mark.parametrize(
    "text",
    [
        '[{"yes": 0.75, "no": 0.25}, {"no": 0.5, "yes": 0.5}]',
        '{"labels": ["yes", "no"], "runs": [[0.75, 0.25], [0.5, 0.5]]}',
        "Dropout passes\n\nyes,no\n0.75,0.25\n0.5,0.5",
        "model,yes,no,\nsmall,0.75,0.25,\nlarge,0.5,0.5,",
        ",yes,no\n0,0.75,0.25\n1,0.5,0.5",
        "run,yes,no\n1,0.75,0.25\n2,0.5,0.5",
        "| yes | no |\n|---|---|\n| 0.75 | 0.25 |\n| 0.5 | 0.5 |",
    ],
)
def test_outcomes_keep_their_names(text):
    vectors = read_vectors(text)
    assert (vectors.labels, vectors.rows) == (("yes", "no"), ROWS)


def test_rounded_vectors_are_scaled_and_it_is_said():
    vectors = read_vectors("0.33 0.33 0.33\n1 0 0")
    assert vectors.rows[0] == pytest.approx([1 / 3] * 3)
    assert "scaled" in vectors.notices[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "At least two"),
        ("[0.5, 0.5]", "At least two"),
        ("[[0.5, 0.5]]", "At least two"),
        ("[[0.5, 0.5], [0.2, 0.3, 0.5]]", "Vector 2 has 3"),
        ('[{"a": 0.5, "b": 0.5}, {"a": 1}]', "Vector 2 has 1"),
        ("[[0.5, 0.5], [0.2, 0.3]]", "Vector 2 adds up to 0.5"),
        ("[[2.1, -1.1], [0.5, 0.5]]", "softmax"),
        ("[[NaN, 1], [0.5, 0.5]]", "not a probability"),
        ("0.5,0.5\n0.5,half", "“half”"),
        ("0.5,half\n0.5,0.5\n0.5,0.5", "“half”"),
        ("[[0.5 0.5]\n ...\n [0.5 0.5]]", "left out"),
    ],
)
def test_bad_vectors_name_their_cause(text, cause):
    with pytest.raises(HalluError, match=cause) as raised:
        read_vectors(text)
    assert raised.value.field == "ensemble"
