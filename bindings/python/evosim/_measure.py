"""Measuring a population: a set of genomes that can be crossed, or a column of a world.

Variances are those of the population, so they divide by the count.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._arrays import widened
from ._bridge import CData, call, decode, dtype_of, encode, encode_optional, pointer, whole
from ._genome import Genome, genome_array
from ._native import ffi, lib


class Diversity(NamedTuple):
    """How much a set of genomes varies."""

    #: Different genomes.
    distinct: int
    loci: int
    #: Loci with more than one allele.
    polymorphic: int
    #: The mean over the loci.
    heterozygosity: float
    #: At how many loci two genomes differ, as a mean over all pairs.
    difference: float


def _length(genomes: list[Genome]) -> int:
    length = ffi.new("size_t *")
    call(lib.evo_genomes_length, genome_array(genomes), len(genomes), length)
    return int(length[0])


def loci(genomes: Iterable[Genome]) -> NDArray[np.float64]:
    """A row for each genome and a column for each locus. A graph that lacks a link holds 0."""
    kept = list(genomes)
    values = np.empty((len(kept), _length(kept)))
    room = pointer("double", values), values.size
    call(lib.evo_genomes_loci, genome_array(kept), len(kept), *room)
    return values


def frequencies(genomes: Iterable[Genome]) -> pd.DataFrame:
    """Each locus's `mean`, `variance`, `heterozygosity` and number of `alleles`.

    For graphs, `from`, `to`, `recurrent` and `bias` say which locus it is.
    """
    kept = list(genomes)
    records = np.zeros(_length(kept), dtype_of("evo_locus"))
    room = pointer("evo_locus", records), len(records)
    call(lib.evo_genomes_frequencies, genome_array(kept), len(kept), *room)
    frame = pd.DataFrame(widened(records)).rename_axis("locus")
    return frame if kept and kept[0].kind == "graph" else frame.loc[:, "mean":"alleles"]


def diversity(genomes: Iterable[Genome]) -> Diversity:
    """How much a set varies, in time that grows with genomes times loci."""
    kept, result = list(genomes), ffi.new("evo_diversity *")
    call(lib.evo_genomes_diversity, genome_array(kept), len(kept), result)
    return Diversity(*(getattr(result, name) for name in Diversity._fields))


def summarise(world: CData, column: str, by: str | None, table: str | None) -> pd.DataFrame:
    subject = world, encode_optional(table), encode(column), encode_optional(by)
    groups = ffi.new("size_t *")
    call(lib.evo_world_summary, *subject, ffi.NULL, 0, groups)
    summaries = ffi.new("evo_summary[]", groups[0])
    call(lib.evo_world_summary, *subject, summaries, len(summaries), groups)
    fields = ["count", "mean", "variance", "min", "max"]
    index = [decode(each.label) if each.label else each.group for each in summaries]
    return pd.DataFrame(
        [[getattr(each, name) for name in fields] for each in summaries],
        pd.Index(index if by else [column], name=by),
        fields,
    )


def count_bins(
    world: CData,
    column: str,
    bins: int,
    limits: tuple[float, float] | None,
    by: str | None,
    table: str | None,
) -> pd.DataFrame:
    groups = summarise(world, column, by, table)
    low, high = limits or (groups["min"].min(), groups["max"].max())
    if limits is None and not low < high:
        low, high = np.nan_to_num(low) + np.array([-0.5, 0.5])
    bins = whole("bins", bins, 1)
    counts = np.zeros((len(groups), bins), np.intp)
    subject = world, encode_optional(table), encode(column), encode_optional(by)
    call(lib.evo_world_histogram, *subject, low, high, bins, pointer("size_t", counts), counts.size)
    edges = pd.IntervalIndex.from_breaks(np.linspace(low, high, bins + 1), "left", name=column)
    return pd.DataFrame(counts.T, edges, groups.index if by else ["count"])
