"""Labels and classes."""

import pytest


def table(*labels):
    return "a,class\n" + "".join(f"{n}.5,{label}\n" for n, label in enumerate(labels))


@pytest.mark.parametrize("positive", [None, 1, 1.0, "+1", "1", True, [1]])
def test_one_number_is_one_label(read, positive):
    data = read(table("+1", "1.0", "-1", "1"), positive=positive)
    assert data.labels == ["1", "1", "-1", "1"]
    assert (data.classes, data.class_of.tolist()) == (("1", "-1"), [0, 0, 1, 0])


@pytest.mark.parametrize(
    ("labels", "positive", "classes", "class_of"),
    [
        ([9, 10], None, ("10", "9"), [1, 0]),
        (["+", "-"], "+", ("+", "-"), [0, 1]),
        (["a10", "a2", "B"], None, ("a2", "a10", "B"), [1, 0, 2]),
        ("MBC", "M", ("M", "not M"), [0, 1, 1]),
        ([3, 7, 8, 5], [8, 7], ("7 or 8", "not (7 or 8)"), [1, 0, 0, 1]),
    ],
)
def test_classes(read, labels, positive, classes, class_of):
    data = read(table(*labels), positive=positive)
    assert (data.classes, data.class_of.tolist()) == (classes, class_of)


def test_a_row_without_a_label_keeps_its_place_and_is_named(read):
    data = read(table("x", "?", "y", ""))
    assert (data.class_of.tolist(), data.train.tolist()) == ([1, -1, 0, -1], [0, 2])
    assert "Not used: 2 rows with no label (row 3, 5)." in data.notes


def test_a_new_label_in_the_test_is_negative_only_with_positive(read):
    assert read(table(*"xy"), against=table(*"xz")).class_of[-1] == -1
    assert read(table(*"xy"), against=table(*"xz"), positive="x").class_of[-1] == 1


@pytest.mark.parametrize(
    ("labels", "positive", "message"),
    [
        ("MMM", None, 'only one class, "M"'),
        ([n / 7 for n in range(30)], None, "like a measurement"),
        ([n % 51 for n in range(200)], None, "at most 50"),
        (["benign", "malignant"], "malignat", 'Did you mean "malignant"?'),
        ("MB", ["M", "B"], "some but not all"),
        ("MB", [], "some but not all"),
        ("MBMm", "M", 'row 5, column "class": "m" differs from "M" only in case'),
        ([0, 1, "l", 0], None, 'row 4, column "class": "l"'),
    ],
)
def test_labels_that_cannot_be_classes_get_a_message(refusal, labels, positive, message):
    assert message in refusal(table(*labels), positive=positive)
