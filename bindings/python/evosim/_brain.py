"""Brains: networks compiled for evaluation."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ._bridge import (
    PathLike,
    copy_array,
    create,
    decode,
    input_path,
    pointer,
    save,
    whole,
    written,
)
from ._errors import InvalidError
from ._genome import Genome, activation_number, genome_array
from ._handle import LockedHandle
from ._native import ffi, lib


class Brain:
    """A network, made from a graph genome. Call it with one row of inputs, or with many.

    It keeps its neurons' signals, which recurrent links read in the next evaluation. A copy has
    the same signals; a pickled brain starts with none, as after `reset`, and has no `names`.
    """

    __slots__ = ("_handle",)

    def __init__(self, genome: Genome) -> None:
        made = create("evo_brain", lib.evo_brain_create, *genome_array([genome]))
        self._handle = LockedHandle(made, lib.evo_brain_destroy)

    @classmethod
    def _create(cls, function: Any, *arguments: object) -> Self:
        brain = cls.__new__(cls)
        made = create("evo_brain", function, *arguments)
        brain._handle = LockedHandle(made, lib.evo_brain_destroy)
        return brain

    @classmethod
    def dense(
        cls,
        layers: Sequence[int],
        weights: ArrayLike | Genome,
        *,
        hidden: str = "tanh",
        output: str = "linear",
    ) -> Self:
        """Layers of these sizes, inputs first, in which every unit feeds every unit of the next.

        Weights run layer by layer and unit by unit: one for each unit before, then the bias.
        """
        whole("the number of layers", len(layers), 2, lib.EVO_DENSE_MAX_LAYERS)
        units = [whole("a layer's size", size, 1, lib.EVO_DENSE_MAX_UNITS) for size in layers]
        shape = ffi.new(
            "evo_dense *", [units, activation_number(hidden), activation_number(output)]
        )
        values = np.ascontiguousarray(weights, np.float32).ravel()
        return cls._create(lib.evo_brain_create_dense, shape, pointer("float", values), len(values))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Reads a brain from a JSON file."""
        return cls._create(lib.evo_brain_load, input_path(path))

    def save(self, path: PathLike) -> None:
        """Writes `to_json` to a file, atomically."""
        save(self.to_json().encode(), path)

    @property
    def inputs(self) -> int:
        """How many numbers a row of inputs has."""
        return int(lib.evo_brain_inputs(self._handle.pointer))

    @property
    def outputs(self) -> int:
        """How many numbers a row of outputs has."""
        return int(lib.evo_brain_outputs(self._handle.pointer))

    @property
    def names(self) -> list[str | None]:
        """The name of each input and then of each output: its model's senses and actions.

        One that has no name, such as a recurrent brain's memory, gives None.
        """
        with self._handle as brain:
            ends = range(self.inputs + self.outputs)
            return [decode(lib.evo_brain_name(brain, id)) or None for id in ends]

    def __call__(self, inputs: ArrayLike) -> NDArray[np.float32]:
        """The outputs for each row of `inputs`, evaluated in turn."""
        rows = np.ascontiguousarray(inputs, np.float32)
        if rows.shape[-1] != self.inputs:
            raise InvalidError(f"the brain has {self.inputs} inputs, not {rows.shape[-1]}")
        outputs = np.empty((*rows.shape[:-1], self.outputs), np.float32)
        with self._handle as brain:
            count = outputs.size // self.outputs
            lib.evo_brain_evaluate_batch(
                brain, pointer("float", rows), pointer("float", outputs), count
            )
        return outputs

    def reset(self) -> None:
        """Sets every signal to 0, so that recurrent links forget."""
        with self._handle as brain:
            lib.evo_brain_reset(brain)

    @property
    def signals(self) -> NDArray[np.float32]:
        """Each neuron's signal in the latest evaluation, by id."""
        count = ffi.new("size_t *")
        with self._handle as brain:
            return copy_array(lib.evo_brain_signals(brain, count), count[0], np.float32)

    @property
    def graph(self) -> Genome:
        """The structure, as a graph genome whose neurons are numbered without gaps."""
        return Genome._create(lib.evo_genome_clone, lib.evo_brain_graph(self._handle.pointer))

    @property
    def neurons(self) -> pd.DataFrame:
        """`id`, `activation`, `bias`, `layer` and `signal`, and `name` if any neuron has one."""
        neurons = self.graph.neurons.assign(signal=self.signals.astype(float))
        return neurons.assign(name=pd.Series(self.names)) if any(self.names) else neurons

    @property
    def links(self) -> pd.DataFrame:
        """`from`, `to`, `weight` and `recurrent`."""
        return self.graph.links

    def _text(self, writer: Any) -> str:
        with self._handle as brain:
            return written(writer, brain).decode()

    def to_dot(self) -> str:
        """A Graphviz graph."""
        return self._text(lib.evo_brain_write_dot)

    def to_json(self) -> str:
        """The graph without its signals. It loads as a brain or as a genome."""
        return self._text(lib.evo_brain_write_json)

    def copy(self) -> Self:
        """A brain with the same graph and signals."""
        with self._handle as brain:
            return self._create(lib.evo_brain_clone, brain)

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.graph,)

    def __str__(self) -> str:
        """A table of each neuron's activation, weights and bias."""
        return self._text(lib.evo_brain_write_table)

    def __repr__(self) -> str:
        hidden = len(self.signals) - self.inputs - self.outputs
        return f"<Brain: {self.inputs} inputs, {hidden} hidden, {self.outputs} outputs>"

    def _repr_html_(self) -> str:
        return self.neurons.to_html(index=False, max_rows=60)


class Brains:
    """Many brains, such as a whole population's, which are evaluated in one call.

    It takes brains, which it copies, or graph genomes. They may differ in all but their numbers of
    inputs and outputs. Each keeps its own signals from call to call.
    """

    __slots__ = ("_brains", "_handle")

    def __init__(self, brains: Iterable[Brain | Genome]) -> None:
        if hasattr(self, "_handle"):
            raise TypeError("Brains cannot be initialised again")
        self._brains = [each.copy() if isinstance(each, Brain) else Brain(each) for each in brains]
        shapes = {(each.inputs, each.outputs) for each in self._brains}
        if len(shapes) != 1:
            raise InvalidError(
                f"the brains must share one number of inputs and of outputs, not {sorted(shapes)}"
            )
        array = ffi.new("evo_brain *[]", [each._handle.pointer for each in self._brains])
        self._handle = LockedHandle(array, lambda _: None)

    def __call__(self, inputs: ArrayLike) -> NDArray[np.float32]:
        """Gives every brain the same row, or rows. The result's first axis is the brains."""
        return self._evaluate(np.ascontiguousarray(inputs, np.float32)[None])

    def each(self, inputs: ArrayLike) -> NDArray[np.float32]:
        """Gives brain `i` the row, or rows, of `inputs[i]`, as when each plays its own game."""
        rows = np.ascontiguousarray(inputs, np.float32)
        if rows.ndim < 2 or len(rows) != len(self):
            raise InvalidError(f"{len(self)} brains each need inputs, not the shape {rows.shape}")
        return self._evaluate(rows)

    def _evaluate(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        first, count = self._brains[0], math.prod(rows.shape[1:-1])
        if rows.shape[-1] != first.inputs:
            raise InvalidError(f"the brains have {first.inputs} inputs, not {rows.shape[-1]}")
        outputs = np.empty((len(self), *rows.shape[1:-1], first.outputs), np.float32)
        arrays = pointer("float", rows), len(rows) == 1, pointer("float", outputs)
        with self._handle as brains:
            lib.evopy_evaluate(brains, len(self), *arrays, count)
        return outputs

    def reset(self, which: ArrayLike | None = None) -> None:
        """Sets the signals to 0 in all the brains, or in those that indices or a mask pick."""
        picked = range(len(self)) if which is None else np.arange(len(self))[np.asarray(which)].flat
        with self._handle:
            for index in picked:
                self._brains[index].reset()

    def __len__(self) -> int:
        return len(self._brains)

    def __getitem__(self, index: int) -> Brain:
        """A copy of one, with its signals."""
        with self._handle:
            return self._brains[index].copy()

    def __iter__(self) -> Iterator[Brain]:
        return (self[index] for index in range(len(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (list(self),)

    def __repr__(self) -> str:
        first = self._brains[0]
        return f"<Brains: {len(self):,} with {first.inputs} inputs and {first.outputs} outputs>"
