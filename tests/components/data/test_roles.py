"""Finding the label, the ids and the test table's columns."""

import pytest

CELLS = "a,b,kind\n1.5,2.5,x\n3.5,4.5,y\n5.5,6.5,x\n"


def table(header, first, label=lambda n: "xy"[n % 2]):
    rows = [f"{first(n)},{n * 7 % 11 / 4},{label(n)}" for n in range(40)]
    return "\n".join([header, *rows])


@pytest.mark.parametrize(
    ("header", "first"),
    [
        ("cell_id,a,kind", lambda n: n // 4),
        ("PatientID,a,kind", lambda n: f"p{n // 4}"),
        (",a,kind", lambda n: n * 37 % 101),
        (",a,kind", lambda n: n // 2 + n % 2 / 10),
        ("X,a,kind", lambda n: n * 7 % 40),
        ("name,a,kind", lambda n: f"{n}-butanol"),
        ("Remarks,a,kind", lambda n: "checked" * (n % 2)),
        ("", lambda n: 800_000 + n * 7919 % 10007),
        ("", lambda n: 3 * n),
        ("date,a,kind", lambda n: 45_000 + n // 8),
        ("VisitDate,a,kind", lambda n: f"2024-01-0{n // 8 + 1}"),
        ("ticket,a,kind", lambda n: 30_000 + 13 * n if n % 4 else f"QX {n}"),
        ("seat,a,kind", lambda n: f"{n}{'ABCDEF'[n % 6]}" if n % 4 else ""),
    ],
)
def test_an_id_is_left_out_with_a_note(read, header, first):
    data = read(table(header, first))
    assert len(data.features) == 1
    assert any(note.startswith("Left out: column") for note in data.notes)
    if not header.startswith(("ticket", "seat")):  # which `keep` would ask to be numbers
        assert len(read(table(header, first), keep=1).features) > 1


@pytest.mark.parametrize("first", [lambda n: n * 37 % 1009, lambda n: n or "", lambda n: n // 3])
def test_counts_stay_features_but_are_pointed_out(read, first):
    data = read(table("spikes,a,kind", first))
    assert data.features == ("spikes", "a")
    assert any("If it is an id" in note for note in data.notes)


@pytest.mark.parametrize("label", ["kind", "Kind", 3, -1, "3"])
def test_the_label_goes_by_name_or_number(read, label):
    assert read(CELLS, label=label, ignore=["a"]).x.ravel().tolist() == [2.5, 4.5, 6.5]


@pytest.mark.parametrize(("name", "last"), [("id", lambda n: n), ("Remarks", lambda n: "seen")])
def test_an_id_or_a_remark_may_follow_the_label(read, name, last):
    data = read(
        f"a,kind,{name}\n" + "".join(f"{n / 8},{'xy'[n % 2]},{last(n)}\n" for n in range(9))
    )
    assert (data.classes, data.features) == (("y", "x"), ("a",))


def test_a_label_that_is_not_last_is_found_by_its_name_or_by_positive(read, refusal):
    assert read(table("class,a,b", lambda n: n % 2, lambda n: n % 3)).classes == ("1", "0")
    headerless = table("", lambda n: "MB"[n % 2], lambda n: n % 3)
    assert read(headerless, positive="M").classes == ("M", "B")
    assert "as in label = 1" in refusal(headerless)


@pytest.mark.parametrize(
    ("settings", "key", "message"),
    [
        ({"label": "knid"}, "label", 'Did you mean "kind"?'),
        ({"label": 0}, "label", "count from 1 to 3"),
        ({"ignore": [4]}, "ignore", "there is no column 4"),
        ({"ignore": ["kind"], "label": 3}, "ignore", "is the label"),
        ({"ignore": [1, 2]}, "train", "no column is left"),
        ({"against": "a,kind\n1.5,x\n"}, "test", 'lacks column "b"'),
        ({"against": "a,b,knid\n1.5,1,x\n"}, "test", 'Did you mean "knid"?'),
        ({"against": "1,2,3,x\n4,5,6,y\n"}, "test", "cannot be matched"),
        ({"against": "a,b,kind\n1.5,1,0\n2,2,1\n"}, "test", "are not those of cells.csv"),
        ({"against": "a,b,kind\n1.5,1,x\n2,o,y\n"}, "test", 'test.csv: row 3, column "b"'),
    ],
)
def test_a_wrong_column_gets_a_message(refusal, settings, key, message):
    said = refusal(CELLS, **settings)
    assert said.startswith(f"data.{key}: ")
    assert message in said


@pytest.mark.parametrize("against", ["Kind;B;extra;A\ny;8;0;7\n", "7,8,y\n"])
def test_test_columns_are_matched_by_name_or_else_by_place(read, against):
    data = read(CELLS, against=against)
    assert (data.x[3].tolist(), data.labels[3], data.rows[3]) == ([7, 8], "y", 0)
    assert data.test.tolist() == [3]


def test_a_date_that_is_a_season_stays_a_feature(read):
    assert read(table("date,a,kind", lambda n: n % 7)).features == ("date", "a")


def test_a_test_table_may_have_no_labels(read):
    data = read(CELLS, against="b,a\n8,7\n")
    assert (data.x[3].tolist(), data.class_of[data.test].tolist()) == ([7, 8], [-1])
