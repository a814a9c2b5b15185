"""LIBSVM text."""

import pytest

TRAIN = "# a comment\r\n+1 1:0.5 3:2 # another\r\n\r\n-1 2:1 3:4\r\n1.0\r\n"


def test_features_that_are_not_listed_are_zero(read):
    data = read(TRAIN)
    assert data.x.tolist() == [[0.5, 0, 2], [0, 1, 4], [0, 0, 0]]
    assert data.labels == ["1", "-1", "1"]
    assert read(TRAIN, ignore=[2]).features == ("1", "3")


@pytest.mark.parametrize("label", ["{};10.000000", "'{}'", '"{}"', "% a: b\n{}"])
def test_a_label_may_be_quoted_or_carry_a_concentration(read, label):
    data = read("".join(f"{label.format(n % 2 + 1)} 1:{n}\n" for n in range(4)))
    assert (data.labels, data.x.ravel().tolist()) == (["1", "2", "1", "2"], [0, 1, 2, 3])


def test_both_files_get_all_features(read):
    assert read(TRAIN, against="1 1:7\n").x[-1].tolist() == [7, 0, 0]
    assert read(TRAIN, against="1 0:6 4:7\n").x[[0, -1]].tolist() == [
        [0, 0.5, 0, 2, 0],
        [6, 0, 0, 0, 7],
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1 1:0,5 2:1", 'row 6: "1:0,5" is not index:value'),
        ("yes 1:5", 'row 6: the label "yes"'),
        ("1,3 1:5 2:1", 'row 6: the label "1,3" is not one number'),
        ("1 2:5 1:5", "row 6: feature 1 follows 2"),
        ("1 2:inf", 'row 6, column "2": inf'),
        ("1 50000000:1", "the limit is 10,000"),
        ("1 50000000000000:1", "limit of 10,000"),
    ],
)
def test_a_bad_line_is_named(refusal, line, message):
    assert message in refusal(TRAIN + line)
