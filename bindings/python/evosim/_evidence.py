"""Contests and knock-outs: from keywords to the library's structs, and from findings to tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

import pandas as pd

from ._bridge import CData, create, decode, encode, encode_optional, listed, whole
from ._errors import InvalidError
from ._genome import Genome, genome_array
from ._handle import Handle
from ._native import ffi, lib
from ._progress import progress_bar
from ._running import cancellation
from ._view import WorldView

if TYPE_CHECKING:
    from ._world import World

Sample: TypeAlias = "int | World | Genome | Iterable[Genome] | Mapping[str, Iterable[Genome]]"
Names: TypeAlias = str | Iterable[str]


@dataclass
class Trial:
    """One call. It keeps alive all that its structs point to."""

    world: "World"
    steps: int
    replicates: int
    seed: int
    weight: str | None
    progress: bool | None

    def __post_init__(self) -> None:
        self._kept: list[object] = []
        self._interrupted = False

    def _keep(self, value: CData) -> CData:
        self._kept.append(value)
        return value

    def _text(self, text: str) -> CData:
        return self._keep(ffi.new("char[]", encode(text)))

    def _run(
        self, function: Callable[..., int], *arguments: object, **more: object
    ) -> pd.DataFrame:
        def interrupt() -> None:
            self._interrupted = True

        def advance(done: float) -> None:
            if self._interrupted or ((cancelled := cancellation.get()) and cancelled.is_set()):
                raise KeyboardInterrupt if self._interrupted else CancelledError
            update(int(100 * done))

        fields = {
            "size": ffi.sizeof("evo_trial"),
            "steps": whole("steps", self.steps, 1),
            "replicates": whole("replicates", self.replicates, 1),
            "seed": whole("seed", self.seed),
            "weight": ffi.NULL if self.weight is None else self._text(self.weight),
            "progress": lib.on_progress,
            "user": self._keep(ffi.new_handle(advance)),
        }
        trial = ffi.new("evo_trial *", fields | more)
        with (
            progress_bar(100, "%", self.progress) as update,
            self.world._changing(interrupt) as own,
        ):
            made = create("evo_evidence", function, own, *arguments, trial)
            evidence = Handle(made, lib.evo_evidence_destroy)
        names = [name for name, _ in ffi.typeof("evo_finding").fields]
        findings = [
            [decode(each.group), decode(each.measure), *(getattr(each, n) for n in names[2:])]
            for each in listed(lib.evo_evidence_finding, evidence.pointer)
        ]
        return pd.DataFrame(findings, columns=names)

    def _sample(self, sample: Sample, locks: ExitStack) -> dict[str, Any]:
        if isinstance(sample, SupportsIndex | float):
            return {"step": whole("a sample's step", sample)}
        if isinstance(sample, WorldView):
            # A copy, since two threads that each waited for the other's world would never go on.
            other = self._keep(sample.copy())
            return {"step": other.time, "world": locks.enter_context(other._handle)}
        if isinstance(sample, str | PathLike):
            raise InvalidError(
                f"a sample is {sample!r}; give a step, genomes or a world, as from evosim.load()"
            )
        fields = {}
        if isinstance(sample, Mapping):
            pairs = [(self._text(group), list(own)) for group, own in sample.items()]
            genomes = [genome for _, own in pairs for genome in own]
            groups = [group for group, own in pairs for _ in own]
            fields["groups"] = self._keep(ffi.new("char *[]", groups))
        else:
            genomes = [sample] if isinstance(sample, Genome) else list(sample)
        array = self._keep(genome_array(self._keep(genomes)))
        return {"genomes": array, "count": len(genomes), **fields}

    def _require_bodies(self) -> None:
        host = self.world.model._host
        for column in host.layout.columns_of(None) if host and not host.has_own_spawn else ():
            if host and not column.heritable and column is not host.layout.group:
                raise InvalidError(
                    f"{self.world.model.name} needs a `spawn` of its own for a contest, to give"
                    f" new agents their {column.name}"
                )

    def contest(
        self,
        samples: Sequence[Sample],
        dates: int | None,
        stock: Names | Mapping[str, float],
        keep_ground: bool,
    ) -> pd.DataFrame:
        if samples and dates is not None:
            raise InvalidError("give either samples or dates, not both")
        self._require_bodies()
        samples = [self.world.time, *samples] if len(samples) == 1 else samples
        amounts = stock if isinstance(stock, Mapping) else dict.fromkeys(_listed(stock), 0.0)
        if isinstance(stock, Mapping) and not all(amount > 0 for amount in stock.values()):
            raise InvalidError(f"stock is {stock}; each amount must be above 0")
        stocks = ffi.new("evo_stock[]", [(self._text(key), n) for key, n in amounts.items()])
        with ExitStack() as locks:
            given = [self._sample(sample, locks) for sample in samples]
            found = self._run(
                lib.evo_world_contest,
                ffi.new("evo_contestant[]", given) if given else ffi.NULL,
                len(given) or whole("dates", 2 if dates is None else dates, 2),
                stock=stocks,
                stock_count=len(stocks),
                keep_ground=bool(keep_ground),
            )
        for side, step in [("sample", "step"), ("rival", "rival_step")]:
            found[side] = [
                f"sample {index + 1}" if given and len(given[index]) > 1 else date
                for index, date in zip(found[side], found[step], strict=True)
            ]
        found = found.drop(columns=["measure", "step", "rival_step"])
        return found.rename(columns={"value": "share", "own": "weight", "other": "rival_weight"})

    def knock_out(self, group: str | None, blind: Names, scramble: Names) -> pd.DataFrame:
        lists = [encode(",".join(_listed(names))) for names in (blind, scramble)]
        found = self._run(lib.evo_world_knock_out, encode_optional(group), *lists)
        found = found.drop(columns=["sample", "rival", "step", "rival_step"])
        return found.rename(columns={"own": "impaired", "other": "spared"})


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
