"""Genomes: strings of bits, bounded real numbers and network graphs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._arrays import widened
from ._bridge import (
    Array,
    CData,
    PathLike,
    Seed,
    call,
    copy_array,
    create,
    dtype_of,
    encode,
    input_path,
    pointer,
    save,
    stream,
    whole,
    written,
)
from ._errors import InvalidError
from ._handle import Handle
from ._native import ffi, lib

ACTIVATIONS = ("linear", "sigmoid", "step", "relu", "gaussian", "tanh")
_KINDS = {lib.EVO_GENOME_BITS: "bits", lib.EVO_GENOME_REALS: "reals", lib.EVO_GENOME_GRAPH: "graph"}
_STRUCTURAL = ("add_link", "remove_link", "add_neuron", "remove_neuron", "change_activation")
_SETTINGS = {
    "bits": ("rate", "one_way"),
    "reals": ("rate", "spread", "adaptation"),
    "graph": ("rate", "spread", *_STRUCTURAL, "activations", "recurrent"),
}


class Genome:
    """A genome. It never changes: `mutate` and `cross` give new ones.

    Make one with `bits`, `reals`, `graph`, `minimal` or `load`, or from the text of `to_json`.
    Where there is a `seed`, it is a number, a NumPy generator to draw one from, or None for a
    fresh one.
    """

    __slots__ = ("_body", "_handle")
    #: If it came from an agent of a Python model: the model's name, and the agent's other columns.
    _body: tuple[str, dict[str, Any]] | None

    def __init__(self, json: str | bytes, /) -> None:
        text = json.encode() if isinstance(json, str) else json
        made = create("evo_genome", lib.evo_genome_parse, text, len(text), b"<genome>")
        self._handle, self._body = Handle(made, lib.evo_genome_destroy), None

    @classmethod
    def _adopt(cls, made: CData) -> Self:
        genome = cls.__new__(cls)
        genome._handle, genome._body = Handle(made, lib.evo_genome_destroy), None
        return genome

    @classmethod
    def _create(cls, function: Any, *arguments: object) -> Self:
        return cls._adopt(create("evo_genome", function, *arguments))

    def _derive(self, function: Any, *arguments: object) -> Self:
        child = self._create(function, *arguments)
        child._body = self._body
        return child

    @property
    def _pointer(self) -> CData:
        return self._handle.pointer

    @classmethod
    def bits(cls, bits: int | str) -> Self:
        """So many zeros, or the bits of a text such as "0101"."""
        if isinstance(bits, str):
            return cls._create(lib.evo_genome_parse_bits, encode(bits))
        return cls._create(lib.evo_genome_create_bits, whole("bits", bits), ffi.NULL)

    @classmethod
    def reals(cls, values: ArrayLike, low: ArrayLike = 0.0, high: ArrayLike = 1.0) -> Self:
        """Numbers that stay between `low` and `high`, which are one for all or one for each."""
        loci = np.ascontiguousarray(values, float).ravel()
        bounds = np.stack(np.broadcast_arrays(np.ravel(low), np.ravel(high)), axis=1)
        return cls._create(
            lib.evo_genome_create_reals,
            pointer("double", loci),
            len(loci),
            pointer("evo_bounds", np.ascontiguousarray(bounds, float)),
            len(bounds),
        )

    @classmethod
    def minimal(cls, inputs: int, outputs: int, *, activation: str = "sigmoid") -> Self:
        """A graph with a link of weight 0 from every input to every output, and nothing else."""
        sizes = whole("inputs", inputs), whole("outputs", outputs)
        return cls._create(lib.evo_genome_create_minimal, *sizes, activation_number(activation))

    @classmethod
    def graph(
        cls,
        inputs: int,
        outputs: int,
        neurons: Iterable[tuple[int, str, float]],
        links: Iterable[tuple[int, int, float] | tuple[int, int, float, bool]],
    ) -> Self:
        """A graph of neurons `(id, activation, bias)` and links `(from, to, weight[, recurrent])`.

        Inputs have the ids from 0 and need not be listed. Outputs follow them.
        """
        nodes = [(number, activation_number(name), bias) for number, name, bias in neurons]
        edges = [tuple(link) for link in links]
        return cls._create(
            lib.evo_genome_create_graph,
            whole("inputs", inputs),
            whole("outputs", outputs),
            ffi.new("evo_neuron[]", nodes),
            len(nodes),
            ffi.new("evo_link[]", edges),
            len(edges),
        )

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Reads a genome from a JSON file."""
        return cls._create(lib.evo_genome_load, input_path(path))

    def save(self, path: PathLike) -> None:
        """Writes `to_json` to a file, atomically."""
        save(self.to_json().encode(), path)

    def to_json(self) -> str:
        """Text that `Genome` reads back as an equal genome."""
        return written(lib.evo_genome_write_json, self._pointer).decode()

    @property
    def kind(self) -> str:
        """One of "bits", "reals" and "graph"."""
        return _KINDS[lib.evo_genome_kind_of(self._pointer)]

    @property
    def loci(self) -> NDArray[np.float64]:
        """The bits or the numbers; of a graph, its weights and then its biases."""
        loci = np.empty(len(self))
        lib.evo_genome_loci(self._pointer, pointer("double", loci), len(loci))
        return loci

    @property
    def bounds(self) -> NDArray[np.float64]:
        """For reals: the lowest and highest value of each locus, a row for each."""
        each = (lib.evo_genome_bounds(self._pointer, index) for index in range(len(self)))
        return np.array([(bounds.low, bounds.high) for bounds in each])

    @property
    def mutability(self) -> tuple[float, float]:
        """The rate and spread that reals have evolved by mutating with `adaptation`."""
        both = ffi.new("double[2]")
        lib.evo_genome_mutability(self._pointer, both, both + 1)
        return both[0], both[1]

    @property
    def inputs(self) -> int:
        """How many inputs a graph has; 0 for another kind."""
        return int(lib.evo_genome_inputs(self._pointer))

    @property
    def outputs(self) -> int:
        """How many outputs a graph has; 0 for another kind."""
        return int(lib.evo_genome_outputs(self._pointer))

    @property
    def neurons(self) -> pd.DataFrame:
        """A graph's neurons: `id`, `activation`, `bias` and `layer`."""
        frame = self._records(lib.evo_genome_neurons, "evo_neuron")
        return frame.assign(activation=[ACTIVATIONS[code] for code in frame["activation"]])

    @property
    def links(self) -> pd.DataFrame:
        """A graph's links: `from`, `to`, `weight` and `recurrent`."""
        return self._records(lib.evo_genome_links, "evo_link")

    def _records(self, function: Any, kind: str) -> pd.DataFrame:
        count = ffi.new("size_t *")
        items = function(self._pointer, count)
        return pd.DataFrame(widened(copy_array(items, count[0], dtype_of(kind))))

    def field(self, start: int, width: int) -> int:
        """Up to 32 bits from `start` as a number, the leftmost highest."""
        if self.kind != "bits":
            raise InvalidError(f"only bits have fields, and this genome holds {self.kind}")
        place = whole("start", start), whole("width", width, high=32)
        return int(lib.evo_genome_field(self._pointer, *place))

    def randomize(self, *, seed: Seed = None) -> Self:
        """A genome of the same shape with every locus drawn afresh."""
        child = self._derive(lib.evo_genome_clone, self._pointer)
        call(lib.evo_genome_randomize, child._pointer, stream(seed))
        return child

    def mutate(self, *, seed: Seed = None, **settings: Any) -> Self:
        """A mutated copy. Settings that are not given suit the genome.

        Any kind takes `rate`, the chance that each locus changes. Bits: `one_way`. Reals:
        `spread`, `adaptation`. Graphs: `spread`, `add_link`, `remove_link`, `add_neuron`,
        `remove_neuron`, `change_activation`, `activations` (a list of names), `recurrent`.
        """
        child = self._derive(lib.evo_genome_clone, self._pointer)
        call(lib.evo_genome_mutate, child._pointer, mutation_for(self, settings), stream(seed))
        return child

    def cross(self, other: "Genome", *, seed: Seed = None) -> Self:
        """A child with each locus from either parent. A graph has this parent's structure."""
        return self._derive(lib.evo_genome_cross, *genome_array([self, other]), stream(seed))

    def distance(self, other: "Genome") -> float:
        """How unlike the two are, or infinity if they cannot be crossed."""
        return float(lib.evo_genome_distance(*genome_array([self, other])))

    def __len__(self) -> int:
        return int(lib.evo_genome_length(self._pointer))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.asarray(self.loci, dtype)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Genome):
            return NotImplemented
        return bool(lib.evo_genome_equal(self._pointer, other._pointer))

    def __hash__(self) -> int:
        return hash((self.loci + 0.0).tobytes())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.to_json(),), (None, {"_body": self._body})

    def __repr__(self) -> str:
        if self.kind == "graph":
            sizes = f"{self.inputs} inputs, {self.outputs} outputs, {len(self.links)} links"
            return f"<Genome: a graph of {sizes}>"
        loci = self.loci.astype(int) if self.kind == "bits" else self.loci
        shown = np.array2string(loci, precision=3, threshold=16, max_line_width=200)
        return f"<Genome: {len(self)} {self.kind} {shown}>"


def activation_number(name: str) -> int:
    if name not in ACTIVATIONS:
        raise InvalidError(f"activation is {name!r}; expected one of {', '.join(ACTIVATIONS)}")
    return ACTIVATIONS.index(name)


def mutation_for(genome: Genome, settings: Mapping[str, Any]) -> CData:
    mutation = ffi.new("evo_mutation *")
    lib.evo_mutation_init(mutation, ffi.sizeof("evo_mutation"), genome._pointer)
    known = _SETTINGS[genome.kind]
    for name, value in settings.items():
        if name not in known:
            expected = f"expected one of {', '.join(known)}"
            raise InvalidError(f"unknown setting {name!r} for {genome.kind}; {expected}")
        if name == "activations":
            value = sum({1 << activation_number(each) for each in value})
        setattr(mutation, name, value)
    return mutation


def genome_array(genomes: Sequence[Genome]) -> CData:
    """The genomes' pointers, which are valid while the caller keeps `genomes`."""
    for genome in genomes:
        if not isinstance(genome, Genome):
            raise TypeError(f"expected a Genome, not {genome!r}")
    return ffi.new("evo_genome *[]", [genome._pointer for genome in genomes])


def take_genomes(function: Any, *arguments: object, after: Sequence[object] = ()) -> list[Genome]:
    """Calls a function that makes an array of genomes, and takes them over."""
    array, count = ffi.new("evo_genome ***"), ffi.new("size_t *")
    call(function, *arguments, array, count, *after)
    genomes = [Genome._adopt(array[0][index]) for index in range(count[0])]
    lib.evo_genomes_destroy(array[0], 0)
    return genomes


def load_genomes(path: PathLike) -> list[Genome]:
    """Reads a file that holds a set of genomes, or one."""
    return take_genomes(lib.evo_genomes_load, input_path(path))


def save_genomes(genomes: Iterable[Genome], path: PathLike) -> None:
    """Writes genomes of any kinds as one JSON file."""
    kept = list(genomes)
    save(written(lib.evo_genomes_write_json, genome_array(kept), len(kept)), path)
