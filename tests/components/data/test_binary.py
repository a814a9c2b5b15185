"""npz, Parquet, workbooks, and data given from Python."""

import bz2
import gzip
import io
import lzma
import uuid
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet
from scipy import sparse

import sim

X = np.array([[1.5, -2], [0.25, 13], [3, 0.5], [-4.75, 6]])
Y = ["good", "bad", "good", "bad"]
FRAME = pd.DataFrame({"size": X[:, 0], "rate": X[:, 1], "kind": Y})


def saved(save, *arguments, **keywords):
    content = io.BytesIO()
    save(content, *arguments, **keywords)
    return content.getvalue()


def workbook(*rows):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Cells")
    for row in rows:
        sheet.append([None, *row])
    return saved(book.save)


FILES = {
    "npz": saved(np.savez, X=X, y=Y, extra=[1]),
    "npz without names": saved(np.savez_compressed, np.array(Y, dtype="S"), X),
    "Parquet": saved(FRAME.astype({"kind": "category"}).set_axis([7, 3, 9, 4]).to_parquet),
    "xlsx": workbook(["Cells, spring"], [], FRAME.columns, *FRAME.to_numpy().tolist()),
}


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


CSV = FRAME.to_csv(index=False).encode()
FILES |= {
    "gz": gzip.compress(CSV),
    "bz2": bz2.compress(CSV),
    "xz": lzma.compress(CSV),
    "zip": zipped(**{"a/": "", "a/d.csv": CSV, "__MACOSX/a/._d.csv": "", "README.txt": ""}),
    "Parquet in gz": gzip.compress(FILES["Parquet"]),
}
OBJECTS = {
    "arrays": (X, np.array(Y)),
    "lists": (X.tolist(), Y),
    "objects": (X.astype(object), np.array(Y, dtype=object)[:, None]),
    "sparse": (sparse.csr_array(X), Y),
    "frame": FRAME,
    "frame and series": (FRAME[["size", "rate"]], FRAME["kind"]),
    "frame of objects": FRAME.astype(object).set_axis([0, 1, 2], axis=1),
}


@pytest.mark.parametrize("form", FILES)
def test_every_format_gives_the_same_table(read, form):
    data = read(FILES[form])
    assert np.array_equal(data.x, X)
    assert data.labels == Y


@pytest.mark.parametrize("form", OBJECTS)
def test_python_data_gives_the_same_table(loaded, form):
    data = loaded(OBJECTS[form])
    assert np.array_equal(data.x, X)
    assert data.labels == Y


def test_compressed_libsvm_text(read):
    assert read(bz2.compress(b"1 1:2 2:3\n-1 2:5\n")).x.tolist() == [[2, 3], [0, 5]]


def test_what_unpacks_past_the_limit_is_refused(refusal, monkeypatch):
    monkeypatch.setattr("components.data.archives.MAX_BYTES", 20)
    assert all("unpacks to over 20" in refusal(FILES[form]) for form in ("gz", "zip"))


def test_parquet_columns_of_uuids_and_intervals(read):
    table = pa.Table.from_pandas(
        FRAME.assign(band=pd.arrays.IntervalArray(pd.cut(X[:, 0], [-9, 1, 9])))
    )
    keys = pa.array([uuid.UUID(int=2**127 + n).bytes for n in range(4)], pa.uuid())
    days = pa.array([np.array([0, n * n, 500], "<u4").tobytes() for n in range(4)], pa.binary(12))
    table = table.append_column("key", keys).append_column("wait", days)
    data = read(saved(lambda file: parquet.write_table(table, file)), label="kind")
    assert data.features == ("size", "rate", "band=-9 to 1", "band=1 to 9", "wait")
    assert data.x[:2, -1].tolist() == [0.5, 86_400.5]


def test_the_callers_arrays_are_not_changed(loaded):
    x = np.array([[1.0], [np.nan], [3], [4]])
    loaded((x, Y), scale="standard")
    np.testing.assert_array_equal(x, [[1], [np.nan], [3], [4]])


def test_booleans_are_one_feature_and_two_labels(loaded):
    flags = np.array([True, False, False, True])
    data = loaded(pd.DataFrame({"wet": flags, "ill": ~flags}), positive=True)
    assert data.x.ravel().tolist() == [1, 0, 0, 1]
    assert data.classes == loaded((X, flags)).classes == ("true", "false")


@pytest.mark.parametrize("cell", ["oops", "#DIV/0!", "#REF!"])
def test_a_bad_cell_has_its_row_in_the_sheet(refusal, cell):
    content = workbook([], ["a", "kind"], [1.5, "x"], [cell, "y"], [2.5, "y"])
    assert f'row 4, column "a": "{cell}"' in refusal(content)


def test_a_sheets_not_available_is_a_missing_cell(read):
    data = read(workbook(["a", "kind"], [1.5, "x"], ["#N/A", "y"], [2.5, "y"]))
    assert data.x.ravel().tolist() == [1.5, 2, 2.5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (saved(np.savez, X=X.astype(object), y=Y), "pickled"),
        (saved(np.savez, a=X, b=X, c=X), "it holds a, b, c"),
        (saved(np.savez, X=X, y=Y[:3]), "X has shape (4, 2) and y (3,)"),
        (saved(pd.DataFrame({"a": [[1], [2]], "y": [0, 1]}).to_parquet), "holds lists"),
        (zipped(train=CSV, test=CSV), 'holds "train", "test"'),
        *((content[:-30], "damaged") for content in FILES.values()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_message(refusal, content, message):
    assert message in refusal(content)


@pytest.mark.parametrize("pair", [([[1, 2], [3]], [0, 1]), (X[:, 0], Y), (FRAME, Y[:2]), (X, None)])
def test_arrays_that_form_no_table_are_refused(loaded, pair):
    with pytest.raises(sim.InputError, match="given from Python"):
        loaded(pair)
