"""A gene pool, for programs with their own fitness function."""

import math
import operator
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ._bridge import (
    CData,
    PathLike,
    Seed,
    call,
    create,
    encode_path,
    indices,
    input_path,
    pointer,
    require_function,
    seed_number,
    whole,
    written,
)
from ._errors import CallbackError, InvalidError
from ._experiments.execute import Failure, Where, Workers
from ._experiments.parcel import Parcel
from ._genome import Genome, genome_array, mutation_for
from ._handle import LockedHandle
from ._native import ffi, lib
from ._partial import keeping
from ._progress import progress_bar
from ._selection import Selector, SelectorLike


class Member(NamedTuple):
    """A genome in a pool. Its `score` is NaN until told; a parent of 0 stands for none."""

    id: int
    genome: Genome
    score: float
    parent: int
    mate: int
    generation: int
    species: int


def _copy_member(member: CData) -> Member:
    genome = Genome._create(lib.evo_genome_clone, member.genome)
    pedigree = member.parent, member.mate, member.generation, member.species
    return Member(member.id, genome, member.score, *pedigree)


def _selector_pointer(selector: Selector | None) -> CData:
    return selector._handle.pointer if selector else ffi.NULL


class Pool:
    """Ask for genomes, try them, and tell the pool their scores. Higher is better.

    Options that are not given suit the founders.

    Args:
        founders: One genome or several, which can be crossed.
        population: How many members it keeps.
        elites: So many of the best always survive.
        species: The most species. Unlike genomes then breed apart.
        patience: Generations after which a species that has not improved dies out; 0 is never.
        crossover: The chance that a child has two parents.
        selection: What `Selector` takes.
        mutation: What `Genome.mutate` takes, as a dictionary.
        steady: Breed a child whenever one is asked for, instead of whole generations.
        randomize: The founders only give the shape. Turn it off to start from champions.
        noisy: Scores involve luck, so elites are asked for again.
    """

    __slots__ = ("_handle", "_scored", "_selector", "_unscored")

    def __init__(
        self,
        founders: Genome | Iterable[Genome],
        *,
        seed: Seed = None,
        population: int | None = None,
        elites: int | None = None,
        species: int | None = None,
        patience: int | None = None,
        crossover: float | None = None,
        selection: SelectorLike | None = None,
        mutation: Mapping[str, Any] | None = None,
        steady: bool | None = None,
        randomize: bool | None = None,
        noisy: bool | None = None,
    ) -> None:
        genomes = [founders] if isinstance(founders, Genome) else list(founders)
        array = genome_array(genomes)
        if not genomes:
            raise InvalidError("a pool needs at least one founder")
        options = ffi.new("evo_pool_options *")
        lib.evo_pool_options_init(options, ffi.sizeof("evo_pool_options"), array[0])
        counts = {
            "population": population,
            "elites": elites,
            "species": species,
            "patience": patience,
        }
        others = {"crossover": crossover, "steady": steady, "randomize": randomize, "noisy": noisy}
        counts = {name: whole(name, count) for name, count in counts.items() if count is not None}
        for name, value in (counts | others).items():
            if value is not None:
                setattr(options, name, value)
        if patience and options.species < 2:
            raise InvalidError(f"patience is {patience}, but it acts only among 2 or more species")
        if elites and steady and noisy:
            raise InvalidError(f"elites is {elites}, but a pool that is steady and noisy has none")
        selector = None if selection is None else Selector(selection)
        variation = mutation_for(genomes[0], mutation or {})
        options.selector, options.mutation = _selector_pointer(selector), variation
        made = create(
            "evo_pool", lib.evo_pool_create, array, len(genomes), options, seed_number(seed)
        )
        self._adopt(made, selector)

    def _adopt(self, made: CData, selector: Selector | None) -> Self:
        handle = LockedHandle(made, lib.evo_pool_destroy)
        if hasattr(self, "_handle"):
            raise TypeError("a Pool cannot be initialised again")
        self._handle, self._selector = handle, selector
        # Where `evolve` was cut short: the scores that it told, and the ids that it took and owes.
        self._scored: list[float] = []
        self._unscored: list[int] = []
        return self

    def ask(self, count: int | None = None) -> list[Member]:
        """Up to `count` members to score; by default, a population's worth.

        A steady pool gives all that are wanted. Any other gives what is left of the generation,
        which is none while the last scores are awaited.
        """
        with self._handle as pool:
            wanted = len(self) if count is None else whole("count", count, high=2**32)
            again = self._awaited(set(self._unscored[:wanted])) if self._unscored else []
            members, given = ffi.new("evo_member[]", wanted - len(again)), ffi.new("size_t *")
            call(lib.evo_pool_ask, pool, members, len(members), given)
            self._scored, self._unscored = [], self._unscored[len(again) :]
            return again + [_copy_member(member) for member in members[0 : given[0]]]

    def _awaited(self, ids: Container[int] | None = None) -> list[Member]:
        chosen = (each for each in self.members if ids is None or each.id in ids)
        return [each for each in chosen if math.isnan(each.score)]

    def tell(self, members: Sequence[Member | int], scores: ArrayLike) -> None:
        """Takes one finite score for each member, or id, that was asked for."""
        ids = indices("ids", [each.id if isinstance(each, Member) else each for each in members])
        values = np.ascontiguousarray(scores, float)
        if values.shape != ids.shape:
            raise InvalidError(f"{len(ids)} members need as many scores, not shape {values.shape}")
        with self._handle as pool:
            told = pointer("uint64_t", ids), pointer("double", values), len(ids)
            call(lib.evo_pool_tell, pool, *told)
            if self._unscored:
                self._unscored = np.setdiff1d(self._unscored, ids.astype(np.int64)).tolist()

    def evolve(
        self,
        fitness: Callable[[Genome], float],
        generations: int | None = None,
        *,
        until: Callable[["Pool"], object] | None = None,
        executor: Where = "serial",
        workers: int | None = None,
        progress: bool | None = None,
    ) -> pd.DataFrame:
        """Asks and tells so many times. Returns `generation`, `evaluations`, `best` and `mean`.

        After Ctrl-C or an error, the pool has every score that was finished, and the next call
        goes on from there. `last_partial` has the finished rows.

        Args:
            fitness: Scores one genome.
            generations: With `until` this is only a limit, and may be left out.
            until: Is given the pool after each generation, and ends the search by returning true.
            executor, workers: Where genomes are scored, as for `sweep`. The history is the same.
            progress: As for `World.run`.

        Raises:
            CallbackError: `fitness` failed on a worker. On the calling thread, its own exception
                is raised.
        """
        rows: list[tuple[int, int, float | None, float]] = []

        def table() -> pd.DataFrame:
            return pd.DataFrame(rows, columns=["generation", "evaluations", "best", "mean"])

        require_function("fitness", fitness)
        if until is not None:
            require_function("until", until)
        elif generations is None:
            raise TypeError("evolve needs generations, until, or both")
        limit = None if generations is None else whole("generations", generations)
        parcel = Parcel(fitness)
        with (
            Workers(executor, workers, prefer_processes=True) as hands,
            keeping(table),
            progress_bar(limit, "generation", progress) as bar,
        ):
            while len(rows) != limit:
                earlier = self._scored
                members = self.ask(len(self._unscored) or None) or self._awaited()
                generation = self.generation
                scores = self._score(members, parcel, None if hands.is_serial else hands, earlier)
                best = self.best
                rows.append((generation, self.evaluations, best and best.score, fmean(scores)))
                bar(len(rows))
                if until is not None and until(self):
                    break
        return table()

    def _score(
        self, members: list[Member], fitness: Parcel, hands: Workers | None, earlier: list[float]
    ) -> list[float]:
        scores: dict[int, float] = {}

        def take(id: int, outcome: Any) -> None:
            if isinstance(outcome, Failure):
                raise CallbackError(f"the fitness of member {id} failed:\n{outcome.traceback}")
            if not math.isfinite(score := float(outcome)):
                raise InvalidError(f"member {id} has score {score}; it must be finite")
            scores[id] = score

        try:
            if hands:
                hands.run(
                    {each.id: (operator.call, fitness, each.genome) for each in members}, take
                )
            else:
                for member in members:
                    take(member.id, fitness.open()(member.genome))
        finally:
            # In the order of asking, since a steady pool's history follows the order of telling.
            told = {each.id: scores[each.id] for each in members if each.id in scores}
            self._unscored = [each.id for each in members if each.id not in scores]
            self._scored = [*earlier, *told.values()] if self._unscored else []
            self.tell(list(told), list(told.values()))
        return [*earlier, *told.values()]

    @property
    def best(self) -> Member | None:
        """The member with the highest score ever told."""
        with self._handle as pool:
            member = lib.evo_pool_best(pool)
            return _copy_member(member) if member else None

    @property
    def members(self) -> list[Member]:
        """All of them by id, with any that still wait for their scores."""
        with self._handle as pool:
            members = ffi.new("evo_member[]", len(self))
            lib.evo_pool_members(pool, members, len(members))
            return [_copy_member(member) for member in members]

    @property
    def generation(self) -> int:
        """From 0. A steady pool counts one for each population's worth of scores."""
        with self._handle as pool:
            return int(lib.evo_pool_generation(pool))

    @property
    def evaluations(self) -> int:
        """How many scores have been told."""
        with self._handle as pool:
            return int(lib.evo_pool_evaluations(pool))

    def to_frame(self) -> pd.DataFrame:
        """The members, one a row, without their genomes."""
        rows = [member._asdict() for member in self.members]
        return pd.DataFrame(rows).drop(columns="genome")

    def save(self, path: PathLike) -> None:
        """Writes a snapshot, atomically, with the members that still wait for their scores."""
        with self._handle as pool:
            call(lib.evo_pool_save, pool, encode_path(path))

    @classmethod
    def load(cls, path: PathLike, *, selection: SelectorLike | None = None) -> Self:
        """`selection` replaces the pool's own, and is needed if that was a function."""
        selector = None if selection is None else Selector(selection)
        made = create("evo_pool", lib.evo_pool_load, input_path(path), _selector_pointer(selector))
        return cls.__new__(cls)._adopt(made, selector)

    def copy(self) -> Self:
        """A pool that answers the same calls alike, and waits for the same scores."""
        with self._handle as pool:
            made = create("evo_pool", lib.evo_pool_clone, pool)
            twin = type(self).__new__(type(self))._adopt(made, self._selector)
            twin._scored, twin._unscored = self._scored, self._unscored
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> tuple[Any, ...]:
        with self._handle as pool:
            snapshot = written(lib.evo_pool_write_snapshot, pool)
            return snapshot, self._selector, self._scored, self._unscored

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        snapshot, selector, *unfinished = state
        source = snapshot, len(snapshot), b"<pickle>", _selector_pointer(selector)
        self._adopt(create("evo_pool", lib.evo_pool_parse, *source), selector)
        self._scored, self._unscored = unfinished or ([], [])

    def __len__(self) -> int:
        with self._handle as pool:
            return int(lib.evo_pool_members(pool, ffi.NULL, 0))

    def __repr__(self) -> str:
        best = f", best score {member.score:g}" if (member := self.best) else ""
        return f"<Pool: {len(self):,} members, generation {self.generation:,}{best}>"

    def _repr_html_(self) -> str:
        return self.to_frame().to_html(index=False, max_rows=20)
