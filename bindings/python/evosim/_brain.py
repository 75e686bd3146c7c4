"""Brains: networks compiled for evaluation."""

from collections.abc import Sequence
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
