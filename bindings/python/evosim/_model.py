"""A kind of world, written in Python."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from ._bridge import Array, copy_array, dtype_of, encode, encode_optional, pointer, whole
from ._call import Call
from ._canvas import COLD, Canvas, draw_plainly
from ._declarations import Column, Value
from ._errors import InvalidError
from ._layout import members_of
from ._native import ffi, lib
from ._rules.marks import remember


class _EngineColumn:
    def __set_name__(self, owner: object, name: str) -> None:
        self._name = name

    def __get__(self, model: "Model | None", owner: object = None) -> Any:
        return self if model is None else model._call.engine_column(self._name)


# Users' declarations share this class's names, so a new public attribute would break some model.
# A new ability comes as a function that takes the model.
class Model:
    """Subclass this, and declare in its body what exists: parameters, a space, columns, genes.

    Then write each `rule` for one agent, or a `start` and a `step` on NumPy columns, or both.

    In a method that is not a rule, a parameter is its value and a column is an array with a row for
    each agent, in id order. Assigning to the column, or adding or removing rows, leaves an array
    that was read before with its old values, and read-only.
    `len(self)` is the population. A model keeps nothing outside its declarations, and draws only
    from `self.random`; in return its worlds save, copy, replay and record their family trees.
    """

    #: What `World` and snapshots call it. By default, the class's name as small_words.
    name: ClassVar[str]
    #: Raise it when a correction changes results.
    rules_version: ClassVar[int] = 1
    #: What agents die of. Each cause has a statistic, deaths_NAME.
    causes: ClassVar[Sequence[str]] = ("other",)
    encounters: ClassVar[Sequence[str]] = ()
    milestones: ClassVar[Sequence[str]] = ()
    #: Named settings of the parameters.
    presets: ClassVar[Mapping[str, Mapping[str, object]]] = {}
    #: The picture's key: names, and their colours as 0xRRGGBB.
    legend: ClassVar[Mapping[str, int]] = {"agent": COLD}

    # The columns that the engine keeps. They are read-only, and `parent` and `mate` hold ids.
    id = _EngineColumn()
    parent = _EngineColumn()
    mate = _EngineColumn()
    founder = _EngineColumn()
    born = _EngineColumn()
    generation = _EngineColumn()
    children = _EngineColumn()

    _call: Call
    _order: ClassVar[tuple[str, ...]]
    #: The same where it decides results, for a stored sweep to recognise the model by.
    _order_of_rules: ClassVar[tuple[str, ...]]

    def start(self) -> None:
        """Fills a new world. Genomes that the user gives replace the founders' own at once."""
        raise NotImplementedError

    def step(self) -> None:
        """One step."""
        raise NotImplementedError

    def check(self) -> None:
        """Raises an exception if the parameters do not go together."""

    def spawn(self, count: int, group: str | None) -> None:
        """Adds founders for `World.spawn`. The user's genomes and columns replace their own.

        In a model that leaves this out, new agents are like founders that `start` makes.
        """
        column = self._call.layout.group
        if column is None and group is not None:
            raise InvalidError(f"this model has no groups, so no {group!r}")
        self.add(count, **({column.name: group} if column and group else {}))

    def draw(self, canvas: Canvas) -> None:
        """Draws the world. By default, each agent is a disc in the colour of its first trait."""
        draw_plainly(self, canvas)

    @property
    def time(self) -> int:
        """The number of steps done before this one."""
        return int(self._call.engine(lib.evo_step_time))

    @property
    def random(self) -> np.random.Generator:
        """A generator keyed by the world's seed and step."""
        return self._call.random

    def __len__(self) -> int:
        return self._call.shape(None)[0]

    def add(self, count: int, /, **columns: ArrayLike) -> Array:
        """Appends founders, with these values in their columns. Returns their rows."""
        return self._call.add(None, count, columns)

    def breed(
        self, parents: ArrayLike, mates: ArrayLike | None = None, /, **columns: ArrayLike
    ) -> Array:
        """Appends a child for each of the rows in `parents`, and returns the children's rows.

        Heritable columns that are not given are copied from the first parent.
        """
        return self._call.breed(parents, mates, columns)

    def remove(self, rows: ArrayLike, /, *, cause: str | None = None) -> None:
        """Kills agents, by row or by mask; the rest close up. The usual cause is the first."""
        fate = 1 if cause is None else 1 + _index(cause, self._call.layout.causes, "causes")
        self._call.remove(None, rows, fate)

    def select(
        self,
        scores: ArrayLike,
        wanted: int,
        *,
        among: ArrayLike | None = None,
        rule: str = "roulette",
        repeats: bool = True,
        at_most: bool = False,
        group: str | None = None,
    ) -> Array:
        """Picks rows by the world's `selection`, or by `rule` if that is "natural".

        `scores` has one for every agent. `among` narrows the candidates, by row or by mask.

        With `at_most`, fewer than `wanted` may be picked. A rule that the user has chosen then
        judges each candidate against all the living of its group, so that "truncation:0.1" admits
        only the best tenth of them. A score of NaN leaves an agent out of that comparison.
        """
        call = self._call
        rows = np.unique(call.rows(None, np.arange(len(self)) if among is None else among))
        merits = np.array(np.broadcast_to(np.asarray(scores, float), len(self)))
        values = merits[rows]
        merits[np.isinf(merits)] = np.nan
        if at_most and call.layout.group:
            groups = np.asarray(call.read(call.layout.group))
            merits[~np.isin(groups, groups[rows])] = np.nan
        borrowed = {
            "rows": pointer("size_t", rows),
            "scores": pointer("double", values),
            "merit": ffi.addressof(lib, "evopy_merit") if at_most else ffi.NULL,
            "context": pointer("double", merits),
            "rule": ffi.new("char[]", encode(rule)),
            "group": ffi.NULL if group is None else ffi.new("char[]", encode_optional(group)),
        }
        request = {"wanted": whole("wanted", wanted), "repeats": repeats, "at_most": at_most}
        fixed = {"size": ffi.sizeof("evo_candidates"), "count": len(rows), "random": call.stream()}
        candidates, count = (
            ffi.new("evo_candidates *", borrowed | request | fixed),
            ffi.new("size_t *"),
        )
        call.store()  # a selector may read the columns
        picks = call.engine(lib.evo_step_select, candidates, count)
        return copy_array(picks, count[0], np.intp)

    def contacts(self, x: ArrayLike, y: ArrayLike, radius: ArrayLike) -> tuple[Array, Array]:
        """All pairs of discs that overlap, as two arrays of indices, sorted."""
        discs = np.array(np.broadcast_arrays(x, y, radius), float).reshape(3, -1)
        count = ffi.new("size_t *")
        sides = [pointer("double", values) for values in discs]
        items = self._call.engine(lib.evo_step_contacts, *sides, discs.shape[1], count)
        pairs = copy_array(items, count[0], dtype_of("evo_pair"))
        return pairs["first"].astype(np.intp), pairs["second"].astype(np.intp)

    def encounter(
        self, name: str, rows: ArrayLike, others: ArrayLike, *, amount: ArrayLike = 0
    ) -> None:
        """Tells observers that the agents in `rows` did one of `encounters` to the `others`."""
        call, index = self._call, _index(name, self._call.layout.encounters, "encounters")
        call.store()
        for each in np.broadcast(call.rows(None, rows), call.rows(None, others), amount):
            call.engine(lib.evo_step_encounter, index, *each)

    def milestone(self, name: str, text: str = "") -> None:
        """Passes one of `milestones`, with a sentence for observers. Only the first time counts."""
        index = _index(name, self._call.layout.milestones, "milestones")
        sentence = ffi.new("char[]", encode(text))
        self._call.engine(
            lib.evo_step_milestone, index, lib.EVO_NO_ROW, lib.EVO_NO_ROW, b"%s", sentence
        )
        self._call.has_changed = True

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        members = members_of(cls)
        # A class that is pickled for a worker arrives with its attributes sorted by name.
        cls._order = tuple(
            name for name, each in members.items() if each is not vars(Model).get(name)
        )
        if any(getattr(each, "_evosim", "?")[0] == "rule" for each in members.values()):
            remember(members.values())
            cls._order_of_rules = tuple(name for name in cls._order if name[:2] != "__")

    if not TYPE_CHECKING:  # which would then take any name for an attribute

        def __getattr__(self, name: str) -> Any:
            """The engine's own columns and parameters, such as `x`, `kind` and `width`."""
            layout = object.__getattribute__(self, "_call").layout
            if name in layout.members or not (
                own := layout.columns.get(name, layout.params.get(name))
            ):
                return object.__getattribute__(self, name)
            return own.__get__(self)

    def __setattr__(self, name: str, value: object) -> None:
        layout = self._call.layout
        stored = layout.columns.get(name, layout.members.get(name))
        if not isinstance(stored, Column | Value):
            raise AttributeError(f"{name} cannot be set: a model keeps only Columns and Values")
        stored.__set__(self, value)  # type: ignore[arg-type]


def _index(name: str, declared: Sequence[str], what: str) -> int:
    if name not in declared:
        raise InvalidError(f"{name!r} is not among the model's {what}: {', '.join(declared)}")
    return declared.index(name)
