"""The folder in which an experiment keeps its results. doc/experiments.md gives its format."""

import json
import os
import shutil
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from .._bridge import PathLike, seed_number
from .._errors import BadFileError, InvalidError
from .fingerprint import digest

FORMAT = 1
MANIFEST = "manifest.json"
SNAPSHOT = "world.evo"
_RECORD = "run.json"
_UNFINISHED = ".unfinished-"


@dataclass
class Result:
    """What a run gives. Its tables are Parquet already, so a stored run equals a fresh one."""

    record: dict[str, Any]
    tables: dict[str, bytes]
    snapshot: bytes | None = None

    @classmethod
    def of(
        cls, record: dict[str, Any], tables: Mapping[str, pd.DataFrame], snapshot: bytes | None
    ) -> Self:
        record = {**record, "tables": list(tables)}
        return cls(record, {name: _encode(tables[name], record) for name in tables}, snapshot)

    def frames(self) -> dict[str, pd.DataFrame]:
        return {name: _decode(table) for name, table in self.tables.items()}


class Store:
    """A folder of finished runs, each of which is there whole or not at all."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).expanduser()

    def manifest(self) -> dict[str, Any] | None:
        """None if the folder is new or empty. One that holds anything else is refused."""
        path = self.folder / MANIFEST
        if not path.exists():
            if self.folder.is_file() or any(self.folder.glob("[!.]*")):
                raise InvalidError(f"{self.folder} holds other files; give an empty or new folder")
            return None
        manifest = _read_json(path, {"format": int})
        if manifest["format"] > FORMAT:
            raise BadFileError(
                f"{path} has format {manifest['format']}, and this release reads up to {FORMAT}; "
                "upgrade evosim"
            )
        return _read_json(path, {"kind": str, "seed": int, "settings": dict})

    def seed(self, given: int | None) -> int:
        """The given seed, or else the folder's, or else a fresh one."""
        held = self.manifest()
        return seed_number(held["seed"] if held and given is None else given)

    def resume(self, kind: str, seed: int, settings: Mapping[str, Any]) -> dict[str, Any] | None:
        """The manifest, if there is one. That of a different experiment is refused."""
        held = self.manifest()
        if held is None:
            return None
        there = {"kind": held["kind"], "seed": held["seed"], **held["settings"]}
        for key, value in {"kind": kind, "seed": seed, **settings}.items():
            if key in there:
                self.check_same(key, there[key], value)
        return held

    def check_same(self, what: str, held: Any, wanted: Any) -> None:
        if digest(held) != digest(wanted):
            raise InvalidError(
                f"{self.folder} holds a different experiment: {what} is {held!r} there "
                f"and {wanted!r} here; give another folder as out"
            )

    def write_manifest(
        self, kind: str, seed: int, settings: Mapping[str, Any], **more: Any
    ) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self._draft()
        _write(
            draft,
            _json({"format": FORMAT, "kind": kind, "seed": seed, "settings": settings, **more}),
        )
        draft.replace(self.folder / MANIFEST)

    def path(self, run: str) -> Path:
        return self.folder / "runs" / run

    def has(self, run: str, snapshot: bool = False) -> bool:
        return (self.path(run) / (SNAPSHOT if snapshot else _RECORD)).exists()

    def write(self, run: str, result: Result) -> None:
        draft = self._draft()
        draft.mkdir()
        try:
            _write(draft / _RECORD, _json(result.record))
            for name, table in result.tables.items():
                _write(draft / f"{name}.parquet", table)
            if result.snapshot is not None:
                _write(draft / SNAPSHOT, result.snapshot)
            self._publish(draft, self.path(run))
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def read(self, run: str) -> tuple[dict[str, Any], dict[str, pd.DataFrame]]:
        """A run's record and tables."""
        record = _read_json(self.path(run) / _RECORD, {"tables": list, "extinct": bool})
        return record, {name: self._read_table(run, name) for name in record["tables"]}

    def snapshot(self, run: str) -> bytes:
        return (self.path(run) / SNAPSHOT).read_bytes()

    def _read_table(self, run: str, name: str) -> pd.DataFrame:
        path = self.path(run) / f"{name}.parquet"
        try:
            return _decode(path.read_bytes())
        except (OSError, ValueError, pa.ArrowException) as error:
            raise BadFileError(
                f"{path} cannot be read ({error}); delete its folder to run it again"
            ) from error

    def _draft(self) -> Path:
        return self.folder / f"{_UNFINISHED}{uuid.uuid4().hex}"

    def _publish(self, draft: Path, path: Path) -> None:
        path.parent.mkdir(exist_ok=True)
        if not path.exists():
            draft.rename(path)
            return
        # A run that is done again, for its snapshot, has the same tables as before.
        for file in sorted(draft.iterdir(), key=lambda file: file.name == _RECORD):
            file.replace(path / file.name)


def _json(value: Mapping[str, Any]) -> bytes:
    return (json.dumps(value, indent=2) + "\n").encode()


def _read_json(path: Path, required: Mapping[str, type]) -> dict[str, Any]:
    try:
        value = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise BadFileError(f"{path} cannot be read: {error}") from error
    for key, kind in required.items():
        if not isinstance(value, dict) or not isinstance(value.get(key), kind):
            raise BadFileError(f"{path} is damaged or not evosim's: it has no valid {key!r}")
    return dict(value)


def _write(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())  # Or a power cut could publish a run whose files are empty.


def _encode(frame: pd.DataFrame, record: Mapping[str, Any]) -> bytes:
    table = pa.Table.from_pandas(frame, preserve_index=False, nthreads=1)
    table = table.replace_schema_metadata({**table.schema.metadata, "evosim": json.dumps(record)})
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", write_page_checksum=True)
    return bytes(sink.getvalue())


def _decode(content: bytes) -> pd.DataFrame:
    # Without threads, because the next thing a client does may be to fork.
    file = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True)
    frame: pd.DataFrame = file.read(use_threads=False).to_pandas(use_threads=False)
    return frame
