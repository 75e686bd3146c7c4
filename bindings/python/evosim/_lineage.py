"""A world's family tree, in the forms that other tools read."""

import io
from collections.abc import Container
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.csv
from numpy.typing import ArrayLike, NDArray

from ._bridge import CData, call, copy_array, create, dtype_of, indices, pointer, whole, written
from ._handle import Handle
from ._native import ffi, lib
from ._tables import declared_columns, labels_of


class Tree:
    def __init__(self, world: CData) -> None:
        self._handle = Handle(create("evo_tree", lib.evo_world_tree, world), lib.evo_tree_destroy)

    def to_frame(self, first_parents: bool, world: CData, flags: Container[str]) -> pd.DataFrame:
        text = written(lib.evo_tree_write_csv, self._handle.pointer, first_parents)
        types = {"ancestor_list": "string", "destruction_time": "float64", "origin_time": "int64"}
        final: dict[Any, Any] = {}
        for name, declared in declared_columns(world, None).items():
            if labels := labels_of(world, declared):
                types[name], final[name] = "string", pd.CategoricalDtype(list(labels))
            elif declared.type in (lib.EVO_F32, lib.EVO_F64):
                types[name] = "float64"
            elif name in flags:
                types[name] = "bool"
            elif declared.type != lib.EVO_U64 or name == "id":
                types[name] = "int64"
        # Unlike that of pandas 2, this reader gives back every digit.
        options = pyarrow.csv.ConvertOptions(column_types=types)
        frame: pd.DataFrame = pyarrow.csv.read_csv(
            io.BytesIO(text), convert_options=options
        ).to_pandas()
        frame = frame.astype({name: final[name] for name in frame if name in final})
        count = ffi.new("size_t *")
        items = lib.evo_tree_nodes(self._handle.pointer, count)
        nodes = copy_array(items, count[0], dtype_of("evo_tree_node"))
        return frame.assign(
            **{name: nodes[name].astype(np.int64) for name in ("parent", "founder")}
        )

    def to_newick(self) -> str:
        return written(lib.evo_tree_write_newick, self._handle.pointer).decode()

    def ancestors(self, id: int) -> NDArray[np.int64]:
        count = ffi.new("size_t *")
        lib.evo_tree_nodes(self._handle.pointer, count)
        found = np.empty(count[0], np.int64)
        room = pointer("uint64_t", found), len(found)
        call(lib.evo_tree_ancestors, self._handle.pointer, whole("id", id), *room, count)
        return found[: count[0]].copy()

    def common_ancestor(self, ids: ArrayLike) -> int | None:
        agents = pointer("uint64_t", indices("ids", ids))
        return lib.evo_tree_common_ancestor(self._handle.pointer, agents, len(agents)) or None
