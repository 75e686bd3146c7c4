"""The folder in which an experiment keeps its results. doc/formats.md gives its format."""

import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd
import pyarrow as pa
from filelock import FileLock

from .._bridge import Array, PathLike, seed_number
from .._errors import BadFileError, InvalidError
from . import parquet
from .fingerprint import UNKNOWN
from .inputs import file_digest
from .tables import Table
from .values import digest, dumps, loads

FORMAT = 2
MANIFEST = "manifest.json"
SNAPSHOT = "world.evo"
_RECORD = "run.json"
_UNFINISHED = ".unfinished-"


@dataclass
class Result:
    """What a run gives.

    A DataFrame is Parquet already, so that a stored run equals a fresh one. Records of numbers come
    through Parquet unchanged, and are spared it until they are stored.
    """

    record: dict[str, Any]
    tables: dict[str, bytes | Array]
    snapshot: bytes | None = None

    @classmethod
    def of(
        cls, record: dict[str, Any], tables: Mapping[str, Table], snapshot: bytes | None
    ) -> Self:
        record = {**record, "tables": list(tables)}
        packed = {
            name: parquet.encode(table, record) if isinstance(table, pd.DataFrame) else table
            for name, table in tables.items()
        }
        return cls(record, packed, snapshot)

    def opened(self) -> dict[str, Table]:
        return {n: parquet.decode(t) if isinstance(t, bytes) else t for n, t in self.tables.items()}


class Store:
    """A folder of finished runs, each of which is there whole or not at all.

    Clients take turns to change it, through `lock`. Reading needs no turn.
    """

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).expanduser()
        self.lock = FileLock(self.folder / ".lock")
        self._files: dict[str, str | None] = {}  # Those that the manifest is known to have.

    def manifest(self) -> dict[str, Any] | None:
        """None if the folder is new or empty. One that holds anything else is refused."""
        path = self.folder / MANIFEST
        # In this order, because another client may write the first manifest at any moment.
        is_used = self.folder.is_file() or any(self.folder.glob("[!.]*"))
        if not path.exists():
            if is_used:
                raise InvalidError(f"{self.folder} holds other files; give an empty or new folder")
            return None
        manifest = _read_json(path, {"format": int})
        if manifest["format"] > FORMAT:
            raise BadFileError(
                f"{path} has format {manifest['format']}, and this release reads up to {FORMAT}; "
                "upgrade evosim"
            )
        return _read_json(path, {"kind": str, "seed": int, "settings": dict})

    @contextmanager
    def enrolling(
        self, kind: str, seed: int | None, default: int | None, settings: Mapping[str, Any]
    ) -> Iterator[dict[str, Any]]:
        """Gives the manifest to add to, and then writes it. A different experiment is refused.

        Without `seed`, the folder's holds, or else `default`, or else a fresh one.
        """
        self.manifest()  # A folder of other files must not gain even a lock.
        self.folder.mkdir(parents=True, exist_ok=True)
        with self.lock:
            held = self.manifest()
            if held is None:
                first = seed_number(default) if seed is None else seed
                held = {"format": FORMAT, "kind": kind, "seed": first, "settings": {}}
            self.check_same("kind", held["kind"], kind)
            self.check_same("seed", held["seed"], held["seed"] if seed is None else seed)
            files = {path: file_digest(path) for path in held.get("files", ())}
            self._agree(held, settings, files)
            yield held
            self._write_manifest(held)

    def check_same(self, what: str, held: Any, wanted: Any, entry: str | None = None) -> None:
        """`entry` is what to delete from the manifest, to vouch for the runs all the same."""
        if digest(held) == digest(wanted) and UNKNOWN not in dumps(wanted):
            return
        difference = f"holds a different experiment: {what} is {held!r} there and {wanted!r} here"
        if UNKNOWN in dumps(wanted):
            difference = f"may hold a different experiment: {what} is {wanted!r}"
        elif isinstance(held, dict) and isinstance(wanted, dict):
            keys = [k for k in held | wanted if digest(held.get(k)) != digest(wanted.get(k))]
            there, here = ({k: each[k] for k in keys if k in each} for each in (held, wanted))
            difference = (
                f"holds a different experiment: {what} is {there!r} there and {here!r} here"
            )
        vouch = f". If you know that no result changes, delete {entry} in {self.folder / MANIFEST}"
        raise InvalidError(
            f"{self.folder} {difference}; give another folder as out{vouch if entry else ''}"
        )

    def _agree(
        self, held: dict[str, Any], settings: Mapping[str, Any], files: Mapping[str, str | None]
    ) -> None:
        wanted = {**settings, **{f"file {path}": each for path, each in files.items()}}
        for key, value in wanted.items():
            if key in held["settings"]:
                self.check_same(key, held["settings"][key], value, f'"{key}" from the "settings"')
        held["settings"] |= wanted
        held["files"] = sorted({*held.get("files", ()), *files})

    def _write_manifest(self, manifest: Mapping[str, Any]) -> None:
        draft = self._draft()
        try:
            _write(draft, _json({**manifest, "format": FORMAT}))
            draft.replace(self.folder / MANIFEST)
        finally:
            draft.unlink(missing_ok=True)

    def path(self, run: str) -> Path:
        return self.folder / "runs" / run

    def runs(self) -> list[str]:
        return sorted(path.parent.name for path in self.folder.glob(f"runs/*/{_RECORD}"))

    def has(self, run: str, snapshot: bool = False) -> bool:
        needed = (_RECORD, SNAPSHOT) if snapshot else (_RECORD,)
        return all((self.path(run) / name).exists() for name in needed)

    def write(self, run: str, result: Result) -> None:
        """Refuses a run that read other contents in some file than the folder's runs did."""
        draft = self._draft()
        draft.mkdir()
        try:
            _write(draft / _RECORD, _json(result.record))
            for name, table in result.tables.items():
                packed = table if isinstance(table, bytes) else parquet.encode(table, result.record)
                _write(draft / f"{name}.parquet", packed)
            if result.snapshot is not None:
                _write(draft / SNAPSHOT, result.snapshot)
            with self.lock:
                files = result.record["files"]
                if not files.items() <= self._files.items() and (held := self.manifest()):
                    self._agree(held, {}, files)
                    self._write_manifest(held)
                    self._files |= files
                self._publish(draft, self.path(run))
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def read(
        self, run: str, seed: int | None = None
    ) -> tuple[dict[str, Any], dict[str, pd.DataFrame]]:
        """A run's record and tables. It must have been made with `seed`, if that is given."""
        path = self.path(run)
        own = {} if run.startswith("island") else {"labels": dict, "replicate": int}
        required = {"tables": list, "extinct": bool, "seed": int, "step": int, **own}
        record = _read_json(path / _RECORD, required)
        if seed not in (None, record["seed"]):
            raise InvalidError(
                f"{path} was run with the seed {record['seed']}, not {seed}; "
                "move that folder away to run it again"
            )
        return record, {name: self._read_table(run, name) for name in record["tables"]}

    def snapshot(self, run: str) -> bytes:
        return (self.path(run) / SNAPSHOT).read_bytes()

    def _read_table(self, run: str, name: str) -> pd.DataFrame:
        path = self.path(run) / f"{name}.parquet"
        try:
            return parquet.decode(path.read_bytes())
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
        # It was done again for its snapshot, or another client did it too.
        for file in sorted(draft.iterdir(), key=lambda file: file.name == _RECORD):
            file.replace(path / file.name)


def _json(value: Mapping[str, Any]) -> bytes:
    return (dumps(value, indent=2) + "\n").encode()


def _read_json(path: Path, required: Mapping[str, type]) -> dict[str, Any]:
    try:
        value = loads(path.read_bytes())
    except (OSError, TypeError, ValueError) as error:
        raise BadFileError(f"{path} cannot be read: {error}") from error
    for key, kind in required.items():
        if kind is int and isinstance(value, dict) and isinstance(number := value.get(key), float):
            value[key] = int(number) if number.is_integer() and number <= 2**53 else number
        if not isinstance(value, dict) or not isinstance(value.get(key), kind):
            raise BadFileError(f"{path} is damaged or not evosim's: it has no valid {key!r}")
    return dict(value)


def _write(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())  # Or a power cut could publish a run whose files are empty.
