"""Tables that are not text: npz, Parquet and Excel workbooks."""

import io
import re
import zipfile
from typing import Any

import numpy as np

import sim
from components.data import cells
from components.data.delimited import as_csv, read_grid
from components.data.table import Column, Origin, Table, quoted

_PAIRS = "x y", "data target", "data labels", "features labels", "x_train y_train"
LABELLED = b"neurosvm.labelled"  # in a Parquet file's metadata: the last column is the y of (X, y)


def read_npz_or_workbook(content: bytes, origin: Origin) -> Table:
    names = zipfile.ZipFile(io.BytesIO(content)).namelist() if content[:2] == b"PK" else [""]
    return (_read_npz if names[0].endswith(".npy") else _read_workbook)(content, origin)


def _read_npz(content: bytes, origin: Origin) -> Table:
    with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
        names = {name.lower(): name for name in arrays.files}
        pairs = [[names[x], names[y]] for x, y in map(str.split, _PAIRS) if {x, y} <= set(names)]
        if origin.known and len(names) == 1:
            x = arrays[arrays.files[0]]
            return from_arrays(x, np.full(x.shape[:1], np.nan), origin)
        if not pairs and len(names) != 2:
            found = ", ".join(arrays.files) or "nothing"
            raise origin.error(f"it holds {found}. Save it as numpy.savez(path, X=X, y=y).")
        try:
            x, y = (arrays[name] for name in (pairs[0] if pairs else arrays.files))
        except ValueError as error:
            if "pickle" not in str(error):
                raise
            raise origin.error(
                "it holds pickled Python objects, which are never loaded. "
                "Save X.astype(float) and y.astype(str) instead."
            ) from None
    if not pairs and x.ndim < y.ndim:
        x, y = y, x
    table = from_arrays(x, y, origin)
    if pairs and (unused := [name for name in names.values() if name not in pairs[0]]):
        table.notes.append(f"Arrays that are not used: {quoted(unused)}.")
    return table


def check_shapes(shape: tuple[int, ...], y: Any, origin: Origin) -> None:
    if len(shape) != 2 or y.shape not in ((shape[0],), (shape[0], 1)):
        raise origin.error(
            f"X has shape {shape} and y {y.shape}. They should be (rows, features) and (rows,)."
        )
    origin.check_size(*shape)


def from_arrays(x: Any, y: Any, origin: Origin, names: list[str] | None = None) -> Table:
    check_shapes(x.shape, y, origin)
    names = names or [f"x{place + 1}" for place in range(x.shape[1])]
    arrays = [*np.ascontiguousarray(x.T), y.ravel()]
    columns = [_column(*pair) for pair in zip([*names, "y"], arrays, strict=True)]
    if y.dtype == bool:
        columns[-1] = _column("y", y.ravel().astype(str))
    return Table(origin, columns, np.arange(len(x)) + 1, labelled=True, matrix=True)


def _column(name: str, values: Any) -> Column:
    if values.dtype.kind in "biuf":
        return Column(name, np.asarray(values, dtype=np.float64))
    import pyarrow as pa

    return cells.column(name, pa.array(values.astype(str).tolist(), pa.string()))


def read_parquet(content: bytes, origin: Origin) -> Table:
    from pyarrow import BufferReader, parquet

    file = parquet.ParquetFile(BufferReader(content))
    origin.check_size(file.metadata.num_rows, file.metadata.num_columns - 1)
    frame = file.read(use_threads=False)
    index = (frame.schema.pandas_metadata or {}).get("index_columns", [])
    labelled = LABELLED in (frame.schema.metadata or {})
    table = Table(origin, [], np.arange(len(frame)) + 1, labelled=labelled)
    for name, array in zip(frame.column_names, frame.columns, strict=True):
        if name in index:
            table.notes.append(f'The data frame\'s index, "{name}", is left out.')
        else:
            table.columns.append(cells.column(cells.tidy(name), _plain(name, array, origin)))
    return table


def _plain(name: str, array: Any, origin: Origin) -> Any:
    """A Parquet column as numbers or text."""
    import pyarrow as pa

    array = array.combine_chunks()
    array = array.dictionary_decode() if pa.types.is_dictionary(array.type) else array
    array = getattr(array, "storage", array)
    if array.type == pa.binary(12) and not origin.legacy:  # months, days and milliseconds
        seconds = [2_629_746, 86_400, 0.001]
        return pa.array([it and np.frombuffer(it, "<u4") @ seconds for it in array.to_pylist()])
    if pa.types.is_struct(array.type) and [part.name for part in array.type] == ["left", "right"]:
        return pa.array([it and "{left} to {right}".format(**it) for it in array.to_pylist()])
    if pa.types.is_nested(array.type):
        raise origin.error(f'column "{name}" holds lists. Give each feature its own column.')
    try:
        return array.cast(pa.string()) if "binary" in str(array.type) else array
    except pa.ArrowInvalid:  # a UUID or a hash
        return pa.array([it and f"0x{it.hex()}" for it in array.to_pylist()])


def _read_workbook(content: bytes, origin: Origin) -> Table:
    """The visible sheet with the most cells, laid out as its CSV would be."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in visible]
    sheets = [sheet for sheet in sheets if sheet.height]
    if not sheets:
        raise origin.error("the workbook is empty.")
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    origin.check_size(sheet.total_height - 1, sheet.total_width - 1)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    table = read_grid(as_csv([_shown(cell) for cell in row] for row in rows), ",", origin)
    if len(sheets) > 1:
        table.notes.append(f'Of {len(sheets)} sheets the largest, "{sheet.name}", is read.')
    return table


def _shown(cell: Any) -> object:
    """A whole number has no point, and an error cell has its text, such as #DIV/0!."""
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() else cell
    return getattr(cell, "value", cell)


def pack(source: Any, origin: Origin) -> tuple[str, bytes]:
    """Arrays or a frame from Python as a file, by its suffix and its content."""
    x, y = source if isinstance(source, tuple) else (source, None)
    content = io.BytesIO()
    try:
        if hasattr(x, "columns"):
            _pack_frame(x, y, content, origin)
            return ".parquet", content.getvalue()
        if hasattr(x, "toarray"):
            origin.check_size(*x.shape)
            x = x.toarray()
        x, y = _unboxed(x), _unboxed(y)
        check_shapes(x.shape, y, origin)
        np.savez(content, X=x, y=y, allow_pickle=False)
    except sim.InputError:
        raise
    except (ValueError, TypeError, NotImplementedError) as error:
        raise origin.error(f"they do not form a table ({error}).") from None
    return ".npz", content.getvalue()


def _unboxed(values: Any) -> Any:
    """An array that needs no pickle: Python objects become their text."""
    array = np.asarray(values)
    if array.dtype.kind not in "OT":
        return array
    texts = ["" if value is None else str(value) for value in array.ravel()]
    return np.array(texts, dtype=str).reshape(array.shape)


def _pack_frame(frame: Any, y: Any, content: io.BytesIO, origin: Origin) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    origin.check_size(frame.shape[0], frame.shape[1] - (y is None))
    if hasattr(frame, "select_dtypes"):  # pandas, whose object columns may mix numbers and words
        mixed = [
            name for name, kind in frame.dtypes.items() if re.search(r"'O'|interval", repr(kind))
        ]
        frame = frame.astype(dict.fromkeys(mixed, "string")).rename(columns=str)
        table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata()
    else:
        table = pa.table(frame)
    if y is not None:
        y = _unboxed(y)
        check_shapes(table.shape, y, origin)
        table = table.append_column("(y)", pa.array(y.ravel()))
        table = table.replace_schema_metadata({LABELLED: b""})
    parquet.write_table(table, content)
