"""Text tables, as people save them."""

import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import sim

HEADER = "size,µV,kind\n"
BODY = "1.5,-2,good\n0.25,1300,bad\n3,0.5,good\n-4.75,6,bad\n"
CLEAN = HEADER + BODY
X = [[1.5, -2], [0.25, 1300], [3, 0.5], [-4.75, 6]]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SAME = {
    "clean": CLEAN,
    "BOM and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": CLEAN.replace("\n", "\r"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "no final newline": CLEAN.strip(),
    "bars": CLEAN.replace(",", "|"),
    "aligned by spaces": CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "spaces and quotes": CLEAN.replace(",", ", ").replace("good", '"good"'),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1300", "1.300"),
    "thousands commas": CLEAN.replace("1300", '"1,300"'),
    "minus signs": CLEAN.replace("-", "−"),
    "percent": CLEAN.replace("0.25", "25%"),
    "Excel's hint": "sep=;\n" + EUROPEAN,
    "title": "Cells, spring\n\n" + CLEAN,
    "padded title": "Cells,,\n,,\n" + CLEAN,
    "metadata": "Run,12\nRig,B\n" + CLEAN,
    "units": HEADER + "mm,µV,\n" + BODY,
    "units after a gap": HEADER + "\nmm,,\n" + BODY,
    "blank rows": CLEAN.replace("bad\n", "bad\n\n,,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in the body": HEADER + BODY.replace("\n", ",\n"),
    "comments": "# made by hand\n" + CLEAN.replace("3,", "# 7,7,bad\n3,"),
    "NumPy's header": "# " + CLEAN,
    "total and remark": CLEAN + "Total,1304.5,\n\nSource: the lab\n",
    "R's row names": HEADER + "".join(f'"{n}",{row}\n' for n, row in enumerate(BODY.split(), 1)),
    "no heading for the label": "size,µV\n" + BODY,
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "other comment signs": '% a, "b\n@ title "c"\n//d\n' + CLEAN.replace("3,", "% 7,7,bad\n3,"),
    "many comments": "%a b c\n" * 300 + CLEAN,
    "MATLAB's header": "% " + CLEAN,
    "comment after a row": CLEAN.replace("6,bad", "6,bad  # dry, cold"),
    "single quotes": re.sub(r"[^,\n]+", r"'\g<0>'", CLEAN),
    "Python's bytes": re.sub("good|bad", r"b'\g<0>'", CLEAN),
    "header again": CLEAN.replace("\n3,", f"\n{HEADER}3,"),
    "stray spellings": CLEAN.replace("0.5,good", "0.5, Good. "),
}


@pytest.mark.parametrize("form", SAME)
def test_a_table_reads_the_same_however_it_was_saved(read, form):
    data = read(SAME[form])
    assert data.x.tolist() == X
    assert data.labels == ["good", "bad", "good", "bad"]
    assert data.features == ("size", "µV")
    assert data.rows.tolist() == [0, 1, 2, 3]


def test_without_a_header_the_first_row_is_data(read):
    assert read(BODY).x.tolist() == X
    assert read("1,2,rare\n5,1,usual\n2,2,usual\n7,0,usual\n").labels[0] == "rare"
    assert len(read("a,x,yes\nb,x,no\na,y,no\nb,y,yes\n").x) == 4


@pytest.mark.parametrize("header", ["0,1,2,3", "400,410,420,class", "0,1,2,kind"])
def test_headings_may_be_numbers(read, header):
    data = read(header + "\n.5,.2,.1,1\n.1,.4,.3,0\n.7,.1,.9,1\n")
    assert len(data.x) == 3
    assert "Row 1 is read as the header." in data.notes


MEASURED = "".join(f"{n + 0.5},{n * 7 % 5 + 0.25},{n % 2}\n" for n in range(12))


@pytest.mark.parametrize("delimiter", ", \t")
@pytest.mark.parametrize(
    "top",
    [
        *(f"{sign}{gap}pilot run" for sign in "#%@" for gap in ("", " ")),
        "# Subject, day, and rig are in the lab book",
        "#subject,trial,rig",
        "0,1,2",
        "1,2,3",
        "0,1,kind",
        "400,410,kind",
        "450.5,550.5,kind",
        "#2.5,6.5,1",
        "# class,is,last",
        "a,b,kind\n0,1,2",
        "a,b,kind\n1,2,3",
        "a,b,kind\nmm,1,text",
        "0,1,2\na,b,kind",
        "a,b,kind\n10,20,type",
    ],
)
def test_what_stands_above_the_data_costs_no_feature_and_adds_no_class(read, top, delimiter):
    data = read(f"{top}\n{MEASURED}".replace(",", delimiter))
    assert (data.x.shape, data.classes) == ((12, 2), ("1", "0"))


@pytest.mark.parametrize("row", ["5,3,1", "1,2,0", "0.0,1.0,0", "0,0,0", "0.5,1.5,2"])
def test_a_first_row_of_round_numbers_or_of_a_rare_class_is_data(read, row):
    assert len(read(f"{row}\n{MEASURED}").x) == 13


def test_a_row_that_may_number_the_columns_is_not_guessed_at(read, refusal):
    assert "row 1 could number the columns or be data" in refusal("0,1,0\n" + MEASURED)
    assert len(read("a,b,kind\n0,1,0\n" + MEASURED).x) == 13


def test_a_comment_names_an_id_only_if_the_column_looks_like_one(read, refusal):
    def table(first):
        return "# subject,a,kind\n" + "".join(f"{first(n)},{n}.5,{n % 2}\n" for n in range(12))

    assert read(table(lambda n: n // 3)).features == ("a",)
    assert "could be a comment, or a header" in refusal(table(lambda n: n % 3))


def test_a_table_of_words_may_have_a_second_header(read):
    data = read("cap,ring,kind\nshape,count,class\n" + "flat,one,good\nbell,two,bad\n" * 3)
    assert (len(data.x), data.classes) == (6, ("good", "bad"))


@pytest.mark.parametrize("positive", [1, "'1'"])
def test_a_quoted_label_is_named_with_or_without_its_quotes(read, positive):
    assert read("1.5,'1'\n2.5,'-1'\n", positive=positive).classes == ("1", "-1")


def test_a_table_of_words_has_its_header_below_its_title(read):
    data = read("Survey,2nd\ncap,ring,kind\n" + "flat,one,good\nbell,two,bad\n" * 3)
    assert data.features == ("cap=bell", "cap=flat", "ring=one", "ring=two")


def test_rows_that_are_skipped_are_named(read):
    notes = read("Cells\n" + CLEAN + "# 7,7,bad\nTotal,1304.5,\n").notes
    assert notes[0].endswith("row 1, 7, 8.")


def test_a_hash_in_a_label_is_no_comment(read):
    assert read("1.5,rig #a\n2.5,rig #b\n").classes == ("rig #b", "rig #a")


def test_a_hash_in_an_id_is_no_comment(read):
    assert len(read("id,a,kind\n#1,.5,x\n#b,.7,y\n#3,.1,x\n").x) == 3


def test_decimal_commas_may_first_appear_far_down(read):
    assert read("a;kind\n" + "1;x\n2;y\n" * 150 + "1,500;x\n").x[-1] == 1.5


def test_a_time_of_day_is_not_libsvm(read):
    rows = "".join(f"{n}.5,{n % 2},2024-01-01 12:3{n}\n" for n in range(8))
    assert read("a,class,when\n" + rows).features == ("a",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        (HEADER, "no data rows"),
        ("1\n2\n3\n", "only one column"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        (CLEAN.replace("1300", "oops"), 'row 3, column "µV": "oops" is not a number'),
        ("Title\n\n" + CLEAN.replace("\n3,", "\n\n3 mm,"), 'row 7, column "size": "3 mm"'),
        (BODY.replace("1.5", "oops"), 'row 1, column 1: "oops"'),
        ("a,kind\noops,x\n1.5,y\n2.5,x\n3.5,y\n", 'row 2, column "a": "oops"'),
        ("oops,x\n1.5,y\n2.5,x\n3.5,y\n", 'row 1, column 1: "oops"'),
        (CLEAN.replace("1300", "-inf"), 'row 3, column "µV": -inf'),
        (CLEAN.replace("1300,", ""), "row 3 has 2 cells"),
        (CLEAN.replace("1300", "1,300"), "row 3 has 4 cells"),
        ("1,2,3\n" + "1,2,3,4,a\n5,6,7,8,b\n" * 2, "row 1 has 3 cells"),
        (CLEAN.replace("1300,bad", '1300,"bad'), "row 3 opens a quote"),
        ("a\tkind\n1,234\tx\n5,678\ty\n", "decimal comma or a thousands separator"),
    ],
)
def test_a_bad_table_gets_a_message_that_names_the_cause(refusal, content, message):
    said = refusal(content)
    assert said.startswith("data.train: cells.csv: ")
    assert message in said


def test_tables_past_the_limits_are_refused(refusal):
    assert "the limit is 1,000,000" in refusal("1,0\n" * 1_000_001)
    assert "the limit is 10,000" in refusal(("1," * 10_001 + "0\n") * 2)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    x=st.lists(st.tuples(*[st.floats(-1e9, 1e9)] * 2), min_size=4, max_size=12),
    form=st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", "."), (" ", ".")]),
    header=st.booleans(),
)
def test_numbers_come_back_exactly(read, x, form, header):
    delimiter, mark = form
    rows = [[f"{a:.17e}", repr(b), "pq"[n % 2]] for n, (a, b) in enumerate(x)]
    text = "\n".join(map(delimiter.join, [["a", "b", "c"]] * header + rows)).replace(".", mark)
    assert np.array_equal(read(text, label=3, keep=[1, 2]).x, x)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(st.lists(st.sampled_from([*',,,;\t \n\n\n"#.-:a12é', "NA", "inf", "1,2,a\n", "3,4,b\n"])))
def test_any_text_gives_finite_numbers_or_a_message(read, pieces):
    try:
        data = read("".join(pieces), scale="standard", tested=True)
    except sim.InputError as error:
        assert error.problem.startswith("cells.csv: ")
    else:
        assert np.isfinite(data.x).all()


def test_a_plain_csv_needs_no_heavy_library(tmp_path):
    (tmp_path / "cells.csv").write_text(CLEAN.replace("1300", "NA"), encoding="utf-8")
    code = (
        "import sys, pathlib; from components.data import Data, load;"
        "assert 'pyarrow' not in sys.modules;"
        "load(Data(train='cells.csv'), pathlib.Path(sys.argv[1]), 1, tested=True);"
        "assert not {'pandas', 'scipy', 'sklearn', 'numba'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, tmp_path], check=False).returncode == 0
