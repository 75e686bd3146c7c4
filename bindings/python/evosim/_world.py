"""A running simulation."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import pandas as pd
from numpy.typing import ArrayLike

from . import _spawning, _tables
from ._bridge import (
    Array,
    CData,
    PathLike,
    acting_on,
    call,
    create,
    encode,
    encode_optional,
    encode_path,
    indices,
    pointer,
    require_function,
    save,
    seed_number,
    whole,
    written,
)
from ._config import Config, Source
from ._description import Description
from ._errors import BusyError, Error, InvalidError
from ._events import Audience, Observer, Recorder
from ._evidence import Names, Sample, Trial
from ._genome import Genome, genome_array
from ._handle import LockedHandle
from ._native import ffi, lib
from ._params import as_text
from ._partial import keeping
from ._running import Run, interrupts_deferred, statistics_records
from ._selection import Selector, SelectorLike
from ._view import Arguments, WorldView

if TYPE_CHECKING:
    from .notebook import Viewer


class World(WorldView):
    """A running simulation. All that it hands out is a copy. Threads that share it take turns.

    Args:
        source: A model's name, a `Model` class or a `Description`; or the path or contents of a
            scenario, a snapshot or a file that some model imports.
        seed: By default the source's own, or else a fresh one. With a snapshot, it branches the
            future.
        threads: The most that it uses; by default, one a core. Results do not depend on it.
        preset: One of the model's named settings, which `params` then override.
        selection: A rule such as "tournament:3", a registered name, or a function; see `Selector`.
        founder_genomes: What the founders get in turn, in place of random ones.
        lineage: "collapsed" (the default, unless the source says "full"), "full" or "off".
        lineage_traits: Columns of the agents that the family tree records.
        replay: "full" keeps all that `save_scenario` needs, however much the world is changed.
        rollback: Whether it copies its state before each step, to take back one that fails: "on",
            "off", or by default only while a model, selector or race in Python takes part.
        memory_limit: The most bytes that its storage may take.
        parts: What to take from an imported file.
        params: The model's own. `evosim.describe(source)` lists them. Every world also takes
            `fossils`, which is True or the size of a sample, and `fossil_interval`; and
            `species_gap`, the distance at which a species splits, and `species_interval`.
    """

    def __init__(
        self,
        source: Source,
        /,
        *,
        seed: int | None = None,
        threads: int | None = None,
        preset: str | None = None,
        selection: SelectorLike | None = None,
        founder_genomes: Iterable[Genome] | None = None,
        lineage: str | None = None,
        lineage_traits: Iterable[str] | None = None,
        replay: str | None = None,
        rollback: str | None = None,
        memory_limit: int | None = None,
        parts: Iterable[str] | None = None,
        **params: object,
    ) -> None:
        config = Config(source, parts)
        rule = selection.rule if isinstance(selection, Selector) else selection
        if lineage is None and config.get("lineage") == "off":
            lineage = "collapsed"
        if lineage == "off" and lineage_traits:
            raise InvalidError('lineage_traits needs a family tree, but lineage is "off"')
        options = {"threads": threads, "rollback": rollback, "memory_limit": memory_limit}
        settings = {
            "preset": preset,
            "selection": None if callable(rule) else rule,
            "lineage": lineage,
            "lineage_traits": lineage_traits,
            "replay": replay,
            **options,
        }
        config.update(_given(settings) | params)
        if founder_genomes is not None:
            config.set_founder_genomes(founder_genomes)
        self._adopt(config.start(seed), config.describe(), _given(options))
        for warning in config.warnings():
            warnings.warn(warning, stacklevel=2)
        if callable(rule):
            self._select_with(Selector(rule))

    def _adopt(self, handle: LockedHandle, model: Description, options: dict[str, object]) -> None:
        if hasattr(self, "_handle"):
            raise TypeError("a World cannot be initialised again")
        self._handle, vars(self)["model"], self._options = handle, model, options
        # The library calls into these, so they must live as long as the world does.
        self._registry = model._registry
        self._selector: Selector | None = None
        self._audience = Audience()
        self._run: Run | None = None
        self._is_changing = False
        self._kept_bodies = {}

    @contextmanager
    def _changing(self, on_interrupt: Callable[[], None] = lambda: None) -> Iterator[CData]:
        with self._handle.lock, interrupts_deferred(on_interrupt):
            # The library refuses most such calls itself, but cannot see one from a model's `check`.
            if self._is_changing:
                raise BusyError("a world cannot do that from inside its own callback")
            self._is_changing, self._kept_bodies = True, None
            try:
                with acting_on(self.model._host, self._handle.pointer):
                    yield self._handle.pointer
            finally:
                self._is_changing, self._kept_bodies = False, {}

    def step(self, steps: int = 1, *, progress: bool | None = None) -> None:
        """Runs so many steps, as `run` does, without keeping statistics."""
        self._finish(Run(whole("steps", steps)), progress)

    def run(
        self,
        steps: int | None = None,
        *,
        until: Callable[["World"], object] | None = None,
        every: int = 1,
        progress: bool | None = None,
    ) -> pd.DataFrame:
        """Runs so many steps, extinct or not, and returns the statistics.

        It ends sooner if `until(world)` is true, or the model's own `ending`. It asks at the start
        and after every step. With either, `steps` is only a limit, and may be left out.

        There is a row for each step that is a multiple of `every`, the one it starts from included,
        and for its last step. `progress` shows a bar; by default one appears after a second, on a
        terminal or in a notebook. After Ctrl-C or an error, `last_partial` has the rows so far.
        """
        if until is not None:
            require_function("until", until)
        elif steps is None and not self._endings:
            raise TypeError("run needs steps, until, or both")
        limit = None if steps is None else whole("steps", steps)
        return pd.DataFrame(
            self._sample(limit, whole("every", every, 1), progress, self._end(until))
        )

    @property
    def _endings(self) -> list[str]:
        return self.model._host.layout.endings if self.model._host else []

    def _end(self, until: Callable[["World"], object] | None = None) -> Callable[[], object] | None:
        """What tells whether a run is over, if anything does."""
        if not (endings := self._endings):
            return None if until is None else partial(until, self)
        indices = [self.model.statistics.index(name) for name in endings]
        return lambda: self._statistics()[indices].any() or (until is not None and until(self))

    def _sample(
        self,
        steps: int | None,
        every: int,
        progress: bool | None,
        until: Callable[[], object] | None = None,
    ) -> Array:
        """The rows of `run` as records, which cost a short run far less than a DataFrame."""
        run = Run(steps, every, len(self.model.statistics), until)

        def add_row() -> None:
            if len(run.rows) == 1 or run.rows[-1][-1, 0] < self.time:
                run.rows.append(self._statistics().reshape(1, -1))

        def so_far() -> pd.DataFrame:
            with suppress(Error):  # The world may have failed.
                add_row()
            rows = run.rows if self.time > began else run.rows[:1]
            return pd.DataFrame(statistics_records(self.model.statistics, rows))

        with self._handle.lock:
            began = self.time
            with keeping(so_far):
                if began % every == 0:
                    add_row()
                self._finish(run, progress)
                add_row()
        return statistics_records(self.model.statistics, run.rows)

    def _finish(self, run: Run, progress: bool | None) -> None:
        with self._handle.lock:
            outer = self._run
            try:
                self._run = run
                run.finish(self._changing, progress)
            finally:
                self._run = outer

    def stop(self) -> None:
        """Makes the `run` or `step` under way return early. For an observer, or another thread."""
        if run := self._run:
            run.stop()

    def set(self, **params: Any) -> None:
        """Changes live parameters, `selection` or `threads`. If one is refused, none is changed."""
        if isinstance(params.get("selection"), Selector):
            params["selection"] = params["selection"].rule
        selector = Selector(params.pop("selection")) if callable(params.get("selection")) else None
        options = {"threads": params.pop("threads")} if "threads" in params else {}
        if options:
            Config(self.model).update(options)  # so that a wrong number is refused first
        given = Arguments(params)
        with self._changing() as world:
            if params:
                call(lib.evo_world_set_together, world, *given.counted)
            if selector:
                call(lib.evo_world_set_selector, world, selector._handle.pointer)
            if selector or "selection" in params:
                self._selector = selector
            for key, value in options.items():
                call(lib.evo_world_set, world, encode(key), encode(as_text(value)))
            self._options |= options

    def __setattr__(self, name: str, value: object) -> None:
        # Otherwise the assignment would succeed, and change nothing in the run.
        if "model" in vars(self) and name in (*self.model.params, "threads"):
            raise AttributeError(f"to change a parameter, call set({name}={value!r})")
        if type(self) is World and not name.startswith("_"):
            raise AttributeError(f"a world's {name} cannot be assigned, and is not a parameter")
        super().__setattr__(name, value)

    def _select_with(self, selector: Selector) -> None:
        with self._changing() as world:
            call(lib.evo_world_set_selector, world, selector._handle.pointer)
            self._selector = selector

    def reseed(self, seed: int | None = None) -> None:
        """Keys all later chance by another seed, so that the future branches here."""
        with self._changing() as world:
            call(lib.evo_world_reseed, world, seed_number(seed))

    def command(self, name: str, /, **arguments: object) -> None:
        """Runs one of `model.commands`. Write an argument such as `with` as `with_`."""
        given = Arguments.of(self.model.commands.get(name), arguments)
        with self._changing() as world:
            call(lib.evo_world_command, world, encode(name), *given.counted)

    def input(self, **values: float) -> None:
        """Sets the INPUTS of a world that is made with rules.h, such as where the player points.

        Each keeps its value until it is set again. They are set in turn, up to any that is refused.
        """
        numbers = {encode(name): float(value) for name, value in values.items()}
        with self._changing() as world:
            for name, number in numbers.items():
                call(lib.evo_world_input, world, name, number)

    def spawn(
        self,
        founders: int | Genome | Iterable[Genome] = 1,
        *,
        group: str | None = None,
        **columns: ArrayLike,
    ) -> None:
        """Adds founders: so many random ones, or one for each genome.

        `group` is their species or race, as `World.group` gives it.

        A model in Python also takes `columns`, as in `spawn(3, energy=5)`. Unless it has a `spawn`
        of its own, its other columns are those of the agent that the genome came from, or else
        those of a random founder of the same group in a new world.
        """
        genomes = None
        if isinstance(founders, Genome | Iterable):
            genomes = [founders] if isinstance(founders, Genome) else list(founders)
        count = whole("founders", founders) if genomes is None else len(genomes)  # type: ignore[arg-type]
        array = ffi.NULL if genomes is None else genome_array(genomes)
        with self._handle.lock:
            text = _spawning.describe(self, count, genomes, group, columns)
            with self._changing() as world:
                call(lib.evo_world_spawn, world, encode_optional(text), array, count)

    def _start_afresh(self, seed: int) -> "World":
        params: dict[str, Any] = self.params | {"selection": "natural"}
        return World(self.model, seed=seed, threads=1, lineage="off", **params)

    def kill(self, ids: ArrayLike) -> None:
        """Removes agents. If one of them is not alive, none is removed."""
        doomed = pointer("uint64_t", indices("ids", ids))
        with self._changing() as world:
            call(lib.evo_world_kill, world, doomed, len(doomed))

    def set_column(
        self,
        name: str,
        values: ArrayLike,
        *,
        where: ArrayLike | None = None,
        table: str | None = None,
    ) -> None:
        """Writes a column of the agents, or of another table. If a value is refused, none is set.

        Args:
            name: A field, gene, brain or layer; not one that follows from others, nor an `id`.
            values: One for all rows, or an array of the shape that `column` or `grid` gives.
                Labels go by name. A Series goes by position, and is refused if its index names
                other rows.
            where: A flag for each row. Only the rows that it marks are written, and `values` may
                then hold just theirs.
            table: One of `model.tables`.
        """
        with self._changing() as world:
            _tables.write_column(world, table, name, values, where)

    def trace(self, id: int) -> pd.DataFrame:
        """One agent through the next step, with a row from before it and one after each phase.

        It steps a copy, so this world is not changed. The columns are the agent's own, its cause
        of `death`, and its senses and actions in the phase that works those out. If a rule fails,
        the table ends before that phase, and the failure is a warning.
        """
        buffer = ffi.gc(ffi.new("evo_buffer *"), lib.evo_buffer_free)
        with self._changing() as world:
            try:
                call(lib.evo_world_trace, world, whole("id", id), buffer)
            except Exception as error:
                if not buffer.size:
                    raise
                warnings.warn(f"the step failed: {error}", stacklevel=2)
        text = io.BytesIO(ffi.buffer(buffer.data, buffer.size))
        table = pd.read_csv(text, keep_default_na=False, na_values=[""], dtype={"death": object})
        return table.set_index("phase")

    def observe(self, function: Callable[["World", pd.DataFrame], object], *types: str) -> Observer:
        """Calls `function(world, events)` after each step or command that has such events.

        The types are "milestone" and "extinction" (the default), "birth", "death", "encounter",
        and "life_history", for which the function reads `world.table("dead")`. It may look at the
        world and `stop` it, but not change it. Copies of the world are not observed.
        """
        require_function("the observer", function)
        with self._handle.lock:
            return Observer(self, types, function)

    def record(self, *types: str) -> Recorder:
        """Starts keeping the events of the types that `observe` takes."""
        with self._handle.lock:
            return Recorder(self, types)

    def contest(
        self,
        *samples: Sample,
        dates: int | None = None,
        stock: Names | Mapping[str, float] = (),
        keep_ground: bool = False,
        weight: str | None = None,
        steps: int = 1000,
        replicates: int = 8,
        seed: int = 0,
        progress: bool | None = None,
    ) -> pd.DataFrame:
        """Has samples of genomes meet in a fresh world without mutation. This one is not changed.

        Returns a row for each pair and group, with the `share` that the `sample` has at the end
        against its `rival`, and the 95% interval from `low` to `high`. Replicates in which both
        died out are counted as `extinct`, and left out of the share.

        Args:
            samples: Each is a step of this run, another `World`, some genomes, or a dict of genomes
                by group. One alone meets the living. With none, the living meet the founders.
            dates: In place of samples, so many steps of this run, from the living to the founders.
            stock: The groups to sow, or a dict of the weight of each that both sides make up
                together. By default there is as much of every group as lives now.
            keep_ground: In place of a fresh world, use a copy of this one, with all that was
                imported, painted or eaten.
            weight: The column by which agents count: `mass` if they have one. "" counts heads.
            steps: How long each replicate runs.
            replicates: How many there are for each pair.
            seed: Another gives other replicates.
            progress: As for `run`.
        """
        trial = Trial(self, steps, replicates, seed, weight, progress)
        return trial.contest(samples, dates, stock, keep_ground)

    def knock_out(
        self,
        blind: Names = (),
        *,
        scramble: Names = (),
        group: str | None = None,
        weight: str | None = None,
        steps: int = 600,
        replicates: int = 8,
        seed: int = 0,
        progress: bool | None = None,
    ) -> pd.DataFrame:
        """Impairs senses in a random half of a group, in copies of this world without mutation.

        Returns a row for each group and `measure`, with its `value` and the 95% interval from `low`
        to `high`. "share" is that of the impaired half at the end. Each cause of death and each
        ledger is the ratio of its rate in the `impaired` to that in the `spared`, over the first
        half of the steps. With no sense named, this is the sham control.

        Args:
            blind: Senses that read 0. A name such as "threat" stands for all that start with it.
            scramble: Senses in which left and right swap at random, or which are taken from a
                random member of the group if they have no left.
            group: By default, every one that has senses.
            weight: This and the rest are as for `contest`.
        """
        trial = Trial(self, steps, replicates, seed, weight, progress)
        return trial.knock_out(group, blind, scramble)

    def watch(self, **options: Any) -> "Viewer":
        """A live picture for a notebook. See `evosim.notebook.watch` for the options."""
        from .notebook import watch

        return watch(self, **options)

    def save(self, path: PathLike) -> None:
        """Writes a snapshot, atomically. `load` goes on from it exactly as this world would."""
        with self._handle as world:
            call(lib.evo_world_save, world, encode_path(path))

    def to_bytes(self) -> bytes:
        """A snapshot, which `World` takes as a source."""
        with self._handle as world:
            return written(lib.evo_world_write_snapshot, world)

    def save_scenario(self, path: PathLike) -> None:
        """Writes a scenario that replays the world from its start, with each change and command.

        So that memory stays flat, a world keeps only a short record of those, and of its founders'
        genomes. Past that it refuses, unless it was made with `replay="full"`.
        """
        with self._handle as world:
            save(written(lib.evo_world_write_scenario, world), path)

    def copy(self) -> Self:
        """A world that steps to the same states, until one of the two is changed or reseeded."""
        twin = type(self).__new__(type(self))
        with self._changing() as world:
            made = create("evo_world", lib.evo_world_clone, world)
            twin._adopt(LockedHandle(made, lib.evo_world_destroy), self.model, dict(self._options))
            twin._selector = self._selector
            call(lib.evo_world_observe, made, 0, ffi.NULL, ffi.NULL)
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> tuple[Any, ...]:
        with self._handle.lock:
            words = [word for value in self.params.values() for word in as_text(value).split(",")]
            extensions = self._registry.needed_by(self.model.name, words)
            return extensions, self.to_bytes(), self._options, self._selector

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        extensions, snapshot, options, selector = state
        config = Config(snapshot, extensions=extensions)
        config.update(options)
        self._adopt(config.start(None), config.describe(), options)
        if selector:
            self._select_with(selector)


def _given(settings: dict[str, Any]) -> dict[str, object]:
    return {key: value for key, value in settings.items() if value is not None}


def load(source: PathLike, /, **settings: Any) -> World:
    """Opens a snapshot, a scenario or another program's file. It takes `World`'s keywords."""
    return World(source, **settings)
