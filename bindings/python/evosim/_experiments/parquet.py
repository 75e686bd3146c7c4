"""Any table as Parquet, and back."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from .tables import Table
from .values import dumps, loads

# Columns of Python objects that Parquet has a type for.
_NATIVE = ("string", "bytes", "date", "time", "decimal")


def encode(table: Table, record: Mapping[str, Any]) -> bytes:
    layout: dict[str, Any] = {"rows": len(table), "json": [], "categories": {}}
    if isinstance(table, pd.DataFrame):
        arrow = _from_frame(table, layout)
    else:
        arrow = pa.table({name: table[name] for name in table.dtype.names or ()})
    notes = {"evosim": dumps(record), "evosim.layout": dumps(layout)}
    arrow = arrow.replace_schema_metadata({**(arrow.schema.metadata or {}), **notes})
    sink = pa.BufferOutputStream()
    pq.write_table(arrow, sink, compression="zstd", write_page_checksum=True)
    return bytes(sink.getvalue())


def _from_frame(frame: pd.DataFrame, layout: dict[str, Any]) -> Any:
    """A column for which Parquet has no type, such as one of mixed values, holds JSON."""
    frame = frame.copy(deep=False)
    for name, kind in frame.dtypes.items():
        if kind.kind in "biufmM" and not isinstance(kind, pd.SparseDtype):
            continue
        column = frame[name]
        if isinstance(kind, pd.CategoricalDtype):
            if kind.categories.inferred_type != "string":
                layout["categories"][name] = [kind.categories, kind.ordered]
                frame[name] = column.cat.codes
        elif pd.api.types.infer_dtype(column) not in _NATIVE:
            layout["json"].append(name)
            frame[name] = [dumps(cell) for cell in column]
    return pa.Table.from_pandas(frame, preserve_index=False, nthreads=1)


def decode(content: bytes) -> pd.DataFrame:
    # Without threads, because the next thing a client does may be to fork.
    file = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True)
    frame: pd.DataFrame = file.read(use_threads=False).to_pandas(use_threads=False)
    layout = loads(file.metadata.metadata.get(b"evosim.layout", b"{}"))
    for name in layout.get("json", ()):
        frame[name] = pd.Series([loads(cell) for cell in frame[name]], dtype=object).infer_objects()
    for name, (categories, ordered) in layout.get("categories", {}).items():
        frame[name] = pd.Categorical.from_codes(frame[name], categories, ordered)
    return frame if frame.shape[1] else pd.DataFrame(index=range(layout.get("rows", 0)))
