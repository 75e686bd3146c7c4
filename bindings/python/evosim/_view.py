"""The half of `World` that only looks."""

import keyword
from collections.abc import Container, Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from . import _measure, _render, _tables
from ._arrays import Whole
from ._brain import Brain
from ._bridge import (
    Array,
    call,
    decode,
    encode,
    encode_optional,
    pointer,
    whole,
    written,
)
from ._description import Command, Description
from ._errors import InvalidError
from ._genome import Genome, take_genomes
from ._handle import LockedHandle
from ._lineage import Tree
from ._native import ffi, lib
from ._params import as_text, from_text
from ._render import Image, Renderer
from ._running import counts_among

# EVO_REPORT_TABLE and EVO_SPECIES_TABLE, since CFFI sees no macros.
_REPORT_TABLE, _SPECIES_TABLE = "(report)", "(species)"


class WorldView:
    _handle: LockedHandle
    #: What the world's model declares: parameters, commands, statistics, the picture's legend.
    model: Description
    #: While the world stands still, the columns that genomes take along. Otherwise None.
    _kept_bodies: dict[str, Array] | None

    def _number(self, function: Any) -> int:
        with self._handle.lock:
            return int(function(self._handle.pointer))

    @property
    def time(self) -> int:
        """The number of steps done, which tables and files call `step`."""
        return self._number(lib.evo_world_time)

    @property
    def population(self) -> int:
        """The number of living agents."""
        return self._number(lib.evo_world_population)

    @property
    def extinct(self) -> bool:
        """Whether it has had agents, and has none left. A world of cells alone is never extinct."""
        with self._handle.lock:
            return self.population == 0 and self.stats["deaths_total"] > 0

    @property
    def seed(self) -> int:
        """What keys its random numbers."""
        return self._number(lib.evo_world_seed)

    @property
    def hash(self) -> str:
        """A digest of the state, in 16 digits. It is the same on every machine."""
        return f"{self._number(lib.evo_world_hash):016x}"

    @property
    def agent_steps(self) -> int:
        """The sum of the population over all steps so far: the work done."""
        return self._number(lib.evo_world_agent_steps)

    @property
    def memory(self) -> int:
        """The bytes that its tables and working memory take."""
        return self._number(lib.evo_world_memory)

    @property
    def threads(self) -> int:
        """The most threads that it uses."""
        return self._number(lib.evo_world_threads)

    @property
    def simd(self) -> str:
        """The kernel in use: "scalar", "sse2", "avx2" or "neon"."""
        return decode(lib.evo_world_simd(self._handle.pointer))

    @property
    def params(self) -> dict[str, Any]:
        """A copy of the parameters' values. `set` changes them."""
        with self._handle as world:
            return {
                name: from_text(param, decode(lib.evo_world_get(world, encode(name))))
                for name, param in self.model.params.items()
            }

    @property
    def lineage(self) -> str:
        """How much of the family tree it keeps: "off", "collapsed" or "full"."""
        with self._handle as world:
            return decode(lib.evo_world_get(world, b"lineage"))

    def _statistics(self) -> NDArray[np.float64]:
        values = np.empty(len(self.model.statistics))
        room = pointer("double", values), len(values)
        with self._handle.lock:
            call(lib.evo_world_statistics, self._handle.pointer, *room)
        return values

    @property
    def stats(self) -> dict[str, float]:
        """The statistics as they stand. A mean over no agents is NaN."""
        named = zip(self.model.statistics, self._statistics().tolist(), strict=True)
        counts = counts_among(self.model.statistics)
        return {name: int(value) if name in counts else value for name, value in named}

    @property
    def agents(self) -> pd.DataFrame:
        """The living, one a row, by ascending `id`."""
        return self.table(None)

    def table(self, name: str | None) -> pd.DataFrame:
        """One of `model.tables`. A column with several numbers a row becomes NAME_0, NAME_1...

        Numbers are int64 or float64. Species, races and other labels are categories, by name.
        """
        with self._handle as world:
            return _tables.read_table(world, name, self._flags(name))

    def _flags(self, table: str | None) -> Container[str]:
        host = self.model._host
        return host.layout.flags_of(table) if host else ()

    def columns(self, *, table: str | None = None) -> dict[str, str]:
        """What each column of a table means, the agents' by default. Hidden ones are included."""
        with self._handle as world:
            declared = _tables.declared_columns(world, table)
            return {name: decode(column.help) for name, column in declared.items()}

    def column(self, name: str, *, table: str | None = None) -> Array:
        """One column, with a row for each agent. Networks give their weights.

        A column with labels holds their numbers, and also compares by name, as in
        `world.column("species") == "fox"`.
        """
        with self._handle as world:
            declared = _tables.declared_columns(world, table).get(name)
            values = _tables.read_column(world, table, name, declared)
            if labels := _tables.labels_of(world, declared):
                return Whole.of(values, name, labels)
        return values.astype(bool) if name in self._flags(table) else values

    def grid(self, name: str, *, table: str) -> Array:
        """One column of a grid, indexed by `[y, x]`."""
        with self._handle as world:
            values = self.column(name, table=table)
            size = lib.evo_world_grid(world, encode_optional(table))
        if size.width == 0:
            raise InvalidError(f"{table} is not a grid")
        return values.reshape(size.height, size.width, *values.shape[1:])

    def summary(
        self, column: str, *, by: str | None = None, table: str | None = None
    ) -> pd.DataFrame:
        """A column's `count`, `mean`, `variance`, `min` and `max`, for each group in `by`."""
        with self._handle as world:
            return _measure.summarise(world, column, by, table)

    def histogram(
        self,
        column: str,
        bins: int = 20,
        *,
        range: tuple[float, float] | None = None,
        by: str | None = None,
        table: str | None = None,
    ) -> pd.DataFrame:
        """Counts with a row for each bin, and a column for each group in `by`."""
        with self._handle as world:
            return _measure.count_bins(world, column, bins, range, by, table)

    def genome(self, id: int) -> Genome:
        """A living agent's genome."""
        with self._handle as world:
            genome = Genome._create(lib.evo_world_genome, world, whole("id", id))
            self._embody([genome], [id])
        return genome

    def _embody(self, genomes: Sequence[Genome], ids: Sequence[int]) -> None:
        for genome, body in zip(genomes, self._bodies(ids), strict=False):
            genome._body = self.model.name, body

    def _bodies(self, ids: Sequence[int]) -> list[dict[str, Any]]:
        """For living agents of a Python model, the columns that are not in their genomes.

        `spawn` takes such a body as its keywords. Agents of other models have none.
        """
        if not (host := self.model._host):
            return []
        names = [each.name for each in host.layout.columns_of(None) if not each.heritable]
        with self._handle.lock:
            columns = self._kept_bodies or {
                name: np.asarray(self.column(name)) for name in ("id", *names)
            }
            if self._kept_bodies is not None:
                self._kept_bodies = columns
        rows = np.searchsorted(columns["id"], ids)
        return [{name: columns[name][row].tolist() for name in names} for row in rows]

    def genomes(self, **where: object) -> list[Genome]:
        """The genomes of the living, in id order.

        One keyword narrows them: a column's name, as in `sex="male"`, or `group="fox"`.
        """
        return list(self.genomes_by_id(**where).values())

    def genomes_by_id(self, **where: object) -> dict[int, Genome]:
        """The same, under their agents' ids. Agents that have no genome are left out."""
        if len(where) > 1:
            raise TypeError(f"genomes are picked by one column, not by {', '.join(where)}")
        column, value = next(((key, as_text(each)) for key, each in where.items()), (None, None))
        condition = encode_optional(column), encode_optional(value)
        with self._handle as world:
            ids = ffi.new("uint64_t[]", self.population)
            genomes = take_genomes(lib.evo_world_genomes, world, *condition, after=[ids])
            self._embody(genomes, list(ids[0 : len(genomes)]))
        return dict(zip(ids, genomes, strict=False))

    def group(self, id: int) -> str | None:
        """The name by which `spawn` knows a living agent's group, if the model has groups."""
        name = ffi.new("char **")
        with self._handle as world:
            call(lib.evo_world_group, world, whole("id", id), name)
            return decode(name[0]) or None

    def brain(self, id: int) -> Brain:
        """A living agent's brain, with the signals of what it now senses."""
        with self._handle as world:
            return Brain._create(lib.evo_world_brain, world, whole("id", id))

    def report(self, name: str, /, **arguments: object) -> str:
        """One of `model.reports`, as text. A table comes as CSV; see also `report_table`."""
        with self._handle as world:
            given = Arguments.of(self.model.reports.get(name), arguments)
            return written(lib.evo_world_report, world, encode(name), *given.counted).decode()

    def report_table(self, name: str, /, **arguments: object) -> pd.DataFrame:
        """One of `model.reports` that is a table, such as ecosystem's "census"."""
        with self._handle as world:
            given = Arguments.of(self.model.reports.get(name), arguments)
            written(lib.evo_world_tabulate, world, encode(name), *given.counted)
            if not lib.evo_world_column(world, encode(_REPORT_TABLE), 0):
                raise InvalidError(f"the report {name} is text, not a table; use report({name!r})")
            return _tables.read_table(world, _REPORT_TABLE, ())

    def _tree(self) -> Tree:
        with self._handle as world:
            return Tree(world)

    def phylogeny(self, *, first_parents: bool = False) -> pd.DataFrame:
        """The family tree in the ALife standard, then `generation`, traits, `parent` and `founder`.

        `first_parents` is for readers that take one parent and 31-bit ids.
        """
        with self._handle as world:
            return Tree(world).to_frame(first_parents, world, self._flags(None))

    def newick(self) -> str:
        """The tree of first parents, with lengths in steps between births."""
        return self._tree().to_newick()

    def ancestors(self, id: int) -> NDArray[np.int64]:
        """The ancestors that the family tree holds, the youngest first."""
        return self._tree().ancestors(id)

    def common_ancestor(self, ids: ArrayLike | None = None) -> int | None:
        """The latest agent from which `ids`, or all the living, descend along first parents."""
        with self._handle.lock:
            return self._tree().common_ancestor(self.column("id") if ids is None else ids)

    def fossil_record(self) -> pd.DataFrame:
        """A row for each sample of fossils, if the world was made with `fossils=True`.

        It gives the `step`, the `group`, how many of that group were `living`, and the `count` of
        genomes that are kept. `table("(fossils)")` has a row for each fossil, with its genes.
        """
        with self._handle as world:
            _tables.declared_columns(world, "(fossils)")  # which says so if it keeps none
            samples = ffi.new("evo_sample[]", lib.evo_world_samples(world, ffi.NULL, 0))
            lib.evo_world_samples(world, samples, len(samples))
            rows = [(each.step, decode(each.group), each.living, each.count) for each in samples]
        return pd.DataFrame(rows, columns=["step", "group", "living", "count"])

    def fossils(self, step: int, group: str | None = None) -> list[Genome]:
        """The genomes that were sampled on one date of `fossil_record`, in one group or in all."""
        with self._handle as world:
            wanted = whole("step", step), encode_optional(group)
            return take_genomes(lib.evo_world_fossils, world, *wanted)

    def species(self) -> pd.DataFrame:
        """The species that have lived, by name, if the world has a `species_gap`.

        Each has an `id`, the name of its `parent`, the `group` that it began in, the steps at which
        it `arose` and `died`, and its living `members`. For statistics by species, use the agents'
        column: `world.agents.groupby("species", observed=True)`.
        """
        table = self.table(_SPECIES_TABLE)
        table["parent"] = table["parent"].map(table.set_index("id")["name"])
        return table.set_index("name")

    def species_newick(self) -> str:
        """The tree of species, with their names at the tips and lengths in steps."""
        with self._handle as world:
            return written(lib.evo_world_write_species_newick, world).decode()

    def render(self, width: int | None = None, height: int | None = None) -> Image:
        """A picture, as rows of RGB bytes. A side that is not given follows the world's shape."""
        with self._handle as world:
            return _render.render(world, width, height)

    def draw(self, renderer: Renderer) -> None:
        """Hands the picture's shapes to a renderer of your own, in batches."""
        with self._handle as world:
            _render.draw(world, renderer)

    def __repr__(self) -> str:
        state = f"step {self.time:,}, {self.population:,} alive, seed {self.seed}"
        return f"<World {self.model.name}: {state}>"

    def _repr_png_(self) -> bytes:
        return _render.to_png(self.render())


class Arguments:
    """Keywords for a command, a report or `set`. `counted` is valid while this object lives."""

    def __init__(self, arguments: Mapping[str, object]) -> None:
        self._texts = [
            [ffi.new("char[]", encode(text)) for text in (key, as_text(value))]
            for key, value in arguments.items()
        ]
        self.counted = ffi.new("evo_setting[]", self._texts), len(arguments)

    @classmethod
    def of(cls, command: Command | None, arguments: Mapping[str, object]) -> Self:
        """Takes `with_` for `with`, unless the command itself spells it so."""

        def spelled(key: str) -> str:
            is_escaped = key.endswith("_") and keyword.iskeyword(key[:-1])
            return key[:-1] if is_escaped and not (command and key in command.arguments) else key

        return cls({spelled(key): value for key, value in arguments.items()})
