"""A model's declarations, as the lists that rules.h takes and the `Names` that rules use."""

import math
import sys
from collections import defaultdict
from dataclasses import replace
from itertools import cycle
from typing import Any

import numpy as np

from .._declarations import Column, Grid, Value
from .._errors import InvalidError
from .._params import Param, as_text
from . import function
from .declarations import (
    Amount,
    Breeding,
    Continuum,
    Gene,
    Kind,
    Layer,
    Ledger,
    Memory,
    Network,
    Plane,
    Weights,
)
from .names import Slot, c_name, stored_as
from .values import BOOL, FLOAT, INT, NARROW, SMALL, Type, c_number, c_text, list_of
from .values import Value as Term

_KIND_COLOURS = (0xF0E6C8, 0xFF5A3C, 0x4F9DFF, 0xF5C542, 0xC084FC, 0x5EEAD4)
_LAYER_COLOURS = (0x2C6E3F, 0x8A5A2B, 0x2B5A8A, 0x7A3B6E)
_INT32 = -(2**31), 2**31 - 1
_ENGINE_COLUMNS = ("id", "kind", "parent", "mate", "founder", "born", "generation", "children")


def space_of(members: dict[str, Any]) -> Grid | None:
    """The first `Grid`, `Plane` or `Continuum`. Any other grid is a table for NumPy methods."""
    return next((each for each in members.values() if isinstance(each, Grid)), None)


def space_name(space: Grid | None) -> str:
    kinds = {Plane: "plane", Continuum: "continuum", Grid: "grid"}
    return next((name for kind, name in kinds.items() if isinstance(space, kind)), "")


class Lists:
    """Each `add_` method takes in one sort of declaration."""

    def __init__(self, unit: function.Unit) -> None:
        self.unit, self.names = unit, unit.names
        #: The lines of each list, such as "FIELDS", and the other macros that come before rules.h.
        self.lines: dict[str, list[str]] = defaultdict(list)
        self.macros: dict[str, str] = {}
        self.prototypes: list[str] = []
        #: Statements for the list of phases, for `define` and for `check`.
        self.settings: list[str] = []
        self.definitions: list[str] = []
        self.checks: list[str] = []
        #: The initialisers of parameters that rules.h cannot declare.
        self.params: list[str] = []
        self.headlines: list[str] = []

    def of(self, kind: type) -> dict[str, Any]:
        return {name: each for name, each in self.names.members.items() if isinstance(each, kind)}

    def only(self, kind: type) -> Any:
        found = self.of(kind)
        if len(found) > 1:
            raise InvalidError(f"a model may have one {kind.__name__}, not {' and '.join(found)}")
        return next(iter(found.values()), None)

    def amount(self, value: Amount, where: str, *, has_parent: bool = False) -> str:
        """The C for a number of a declaration."""
        text = value.name if isinstance(value, Param) else value
        if not isinstance(text, str):
            if not isinstance(text, int | float | np.number) or not math.isfinite(text):
                raise InvalidError(f"{where} is {text!r}; expected a number, a Param or a formula")
            return c_number(np.asarray(text).item())
        number = self.names.numbers.get(text)
        if number and number.c.startswith("c->params"):
            return number.c
        c = f"formula{len(self.prototypes)}"
        self.prototypes.append(function.formula(self.unit, text, c, where, has_parent))
        return f"{c}(c{', parent' * has_parent})"

    def add_space(self, space: Grid) -> None:
        on_continuum, sides = isinstance(space, Continuum), []
        for name, side in (("width", space.width), ("height", space.height)):
            declared = self.names.members.get(name)
            if (isinstance(side, Param) or isinstance(declared, Param)) and side is not declared:
                raise InvalidError(
                    f"the sides of {space.name} are the parameters width and height; give it two"
                    " numbers, and set those"
                )
            default = side.default if isinstance(side, Param) else side
            sides.append(self.amount(default, f"the {name} of {space.name}"))
            self.names.numbers[name] = Term(FLOAT if on_continuum else SMALL, f"c->params.{name}")
        if (space.diagonals and type(space) is not Grid) or (space.wrap and on_continuum):
            raise InvalidError("only a Grid has diagonals, and a Continuum cannot wrap")
        last = "EVO_WRAPPED" if space.wrap else "EVO_WALLED"
        if isinstance(space, Continuum):
            last = self.amount(space.cell_size, "cell_size")
        self.macros[self.names.space.upper()] = ", ".join([*sides, last])
        self.macros |= {"DIAGONALS": ""} if space.diagonals else {}

    def add_param(self, name: str, param: Param[Any]) -> None:
        """One of text, or that may be unset, is left to the model's methods in Python."""
        param._check()
        if name in self.names.numbers or name in ("mutation", "blind", "scramble"):
            if name in ("width", "height"):
                return
            raise InvalidError(f"{name} is a parameter that the engine gives; rename yours")
        c, default = c_name(name), param.default
        if param.type == "choice":
            self._add_choice(name, param)
        elif param.type == "list" and param._item_type is not str:
            self._add_list(name, param)
        elif param.type in ("integer", "real", "flag") and default is not None:
            widest = {"integer": _INT32, "flag": (0, 1)}.get(param.type)
            low, high = widest or (-sys.float_info.max, sys.float_info.max)
            low = low if param.min is None else max(param.min, low)
            high = high if param.max is None else min(param.max, high)
            type = {"integer": SMALL, "real": FLOAT, "flag": BOOL}[param.type]
            numbers = ", ".join(map(c_number, (default, low, high)))
            line = f"({type.c}, {c}, {numbers}, {c_text(param.help)})"
            self.lines["PARAMS"].append(("PARAM" if param.live else "FIXED") + line)
            self.names.numbers[name] = Term(type, f"c->params.{c}")
            # rules.h would take a number that fits 32 bits for the shortest decimal that does.
            if any(x != float(str(np.float32(x))) for x in (default, low, high) if abs(x) < 1e38):
                kind = "EVO_REAL" if type is FLOAT else "EVO_INTEGER"
                self._describe(name, param, kind, f"evoi_settings.{c}", numbers)

    def _describe(self, name: str, param: Param[Any], kind: str, member: str, rest: str) -> None:
        self.params.append(
            f"{{{c_text(name)}, {kind}, offsetof(world, {member}), {rest},"
            f" .live = {c_number(param.live)}, .help = {c_text(param.help)}}}"
        )

    def _texts(self, name: str, texts: tuple[str, ...]) -> str:
        listed = ", ".join([*map(c_text, texts), "NULL"])
        self.definitions.append(f"static const char *const {name}[] = {{{listed}}};")
        return name

    def _add_choice(self, name: str, param: Param[str]) -> None:
        if param.default not in param.choices:
            raise InvalidError(f"{name} has a default that is not among its choices")
        c, choices = c_name(name), tuple(param.choices)
        self.lines["STATE"].append(f"int {c}_choice;")
        rest = f"{choices.index(param.default)}, .choices = {self._texts(f'{c}_choices', choices)}"
        self._describe(name, param, "EVO_CHOICE", f"{c}_choice", rest)
        type = Type("label", "int", labels=choices, declared=True)
        self.names.numbers[name] = Term(type, f"EVOPY_STATE->{c}_choice")

    def _add_list(self, name: str, param: Param[Any]) -> None:
        c, most = c_name(name), int(1000 if param.max is None else min(param.max, 2**16))
        kinds = {int: (INT, "EVO_INTEGER"), float: (FLOAT, "EVO_REAL"), bool: (BOOL, "EVO_FLAG")}
        item, kind = kinds[param._item_type]
        self.lines["STATE"].append(f"evo_list {c}_texts; EVOPY_NUMBERS({most + 1}) {c}_list;")
        rest = f"0, {c_number(param.min or 0)}, {most}, .text = {c_text(as_text(param.default))}"
        self._describe(name, param, "EVO_LIST", f"{c}_texts", rest)
        numbers = f"&w->{c}_list.count, w->{c}_list.items"
        self.checks.append(
            f"evopy_read_list({c_text(name)}, w->{c}_texts, {kind}, {numbers}, error)"
        )
        type, state = list_of(replace(item, c="double"), most), f"EVOPY_STATE->{c}_list"
        self.names.numbers[name] = Term(type, f"{state}.items", count=f"{state}.count")

    def add_kinds(self, kinds: dict[str, Kind]) -> None:
        for (name, kind), colour in zip(kinds.items(), cycle(_KIND_COLOURS)):
            c = self.names.kinds[name] = c_name(name)
            founders = self.amount(kind.founders, f"the founders of {name}")
            lifetime = self.amount(kind.lifetime or 0, f"the lifetime of {name}")
            self.lines["KINDS"].append(
                f"KIND({c}, {founders}, {lifetime}, {_colour(kind, colour)})"
            )
            self.settings += [] if kind.brain else [f"EVO_MINDLESS({c});"]
        self.headlines += [f"{name}_count" for name in kinds] if len(kinds) > 1 else ["population"]

    def _stored(self, name: str, stored: Column | Value) -> tuple[Type, str, str]:
        """Its type, its initial value and its range."""
        type = stored_as(name, stored.dtype, stored.labels)
        dtype = np.dtype(stored.dtype)
        ends: Any = np.finfo(dtype) if dtype.kind == "f" else np.iinfo(dtype.str.replace("b", "u"))
        cast = float if dtype.kind == "f" else int
        most = cast(ends.max) if dtype.kind == "f" else min(ends.max, 2**63 - 1)
        low, high = cast(max(stored.min, cast(ends.min))), cast(min(stored.max, most))
        initial = stored._convert(stored.initial)
        stored._verify(initial)
        return type, c_number(initial.item()), f"{c_number(low)}, {c_number(high)}"

    def _flag(self, name: str, stored: Column | Value, more: tuple[str, ...] = ()) -> None:
        flags = [
            f"EVO_{flag.upper()}"
            for flag in ("statistic", "spread", "heritable", "hidden")
            if getattr(stored, flag, False)
        ]
        labels = self._texts(f"{c_name(name)}_labels", stored.labels) if stored.labels else "NULL"
        joined = " | ".join([*flags, *more]) or "0"
        self.definitions.append(
            f"evo_define_column(definition, {c_text(name)}, {joined}, {labels});"
        )

    def add_value(self, name: str, value: Value) -> None:
        type, initial, ends = self._stored(name, value)
        line = f"INPUT({type.c}, {c_name(name)}, {initial}, {ends}, {c_text(value.help)})"
        self.lines["INPUTS"].append(line)
        self.names.numbers[name] = Term(type, f"c->inputs.{c_name(name)}")
        self._flag(name, value)

    def add_column(self, name: str, column: Column) -> None:
        """Of the agents."""
        if name in self.names.fields or name in _ENGINE_COLUMNS:
            way_out = "declare each Kind instead" if name == "kind" else "rename yours"
            raise InvalidError(f"{name} is a column that the engine gives every agent; {way_out}")
        if isinstance(column, Memory):
            self._add_memory(name, self.only(Memory))
            return
        if column.length is not None:
            raise InvalidError(f"{name} cannot have a length in this model; use Memory or Weights")
        c, help = c_name(name), c_text(column.help)
        type, initial, ends = self._stored(name, column)
        self.names.fields[name] = Slot(c, type)
        self._flag(name, column)
        self.headlines += [f"{name}_mean"] if column.statistic else []
        if column.heritable:
            self.names.genes.add(name)
        else:
            self.lines["FIELDS"].append(f"FIELD({type.c}, {c}, {initial}, {ends}, {help})")

    def add_gene(self, name: str, gene: Column) -> None:
        """It comes after all columns, since its formulas may read the parent's."""
        type, _, ends = self._stored(name, gene)
        if not math.isfinite(gene.max - gene.min):
            raise InvalidError(f"{name} is heritable, so it needs a min and a max")
        chance, size = "0", "0"
        if isinstance(gene, Gene):
            usual = max((gene.max - gene.min) / 20, type.kind != "float" and type.kind != "float32")
            if gene.flips and (gene.size is not None or not type.is_whole or gene.min != 0):
                raise InvalidError(
                    f"{name} flips, so it must be whole, start at 0 and have no size"
                )
            chance = self.amount(gene.chance, f"the chance of {name}", has_parent=True)
            given = float(usual) if gene.size is None else gene.size
            size = self.amount(given, f"the size of {name}", has_parent=True)
            size = "EVO_FLIP" if gene.flips else size
        line = f"GENE({type.c}, {c_name(name)}, {ends}, {chance}, {size}, {c_text(gene.help)})"
        self.lines["GENES"].append(line)

    def _add_memory(self, name: str, memory: Memory) -> None:
        if not isinstance(memory.length, int) or not 1 <= memory.length <= 4096:
            raise InvalidError(f"the length of {name} is {memory.length!r}; expected 1 to 4096")
        self.macros |= {"MEMORY": str(memory.length), "EVOPY_MEMORY": c_text(c_name(name)[3:])}
        type = list_of(NARROW, memory.length)
        self.names.arrays[name] = Term(type, "evo_memory(c)", owner=f"me.{name}")

    def add_layer(self, name: str, layer: Column, colour: int) -> None:
        c, (type, initial, ends) = c_name(name), self._stored(name, layer)
        if layer.min != 0 or layer.length is not None or name in ("x", "y"):
            raise InvalidError(
                f"{name} is in the space, so declare it as a Layer, and not as x or y"
            )
        self.names.layers[name] = Slot(c, type)
        shown = _colour(layer, colour) if isinstance(layer, Layer) else hex(colour)
        line = (
            f"LAYER({type.c}, {c}, {initial}, {ends.split(', ')[1]}, {shown}, {c_text(layer.help)})"
        )
        self.lines["LAYERS"].append(line)
        self._flag(name, layer)
        for label, each in getattr(layer, "colours", {}).items():
            c_name(label)
            self.settings.append(
                f"EVOI_EXTRA(EVOI_LABEL, {c_text(label)}, 0, 0, evo_layer_named_{c}, 0, 0,"
                f" {ord(label[0])}, {int(each) & 0xFFFFFF or 1}, 0);"
            )

    def _heredity(self, name: str, evolving: Weights | Network) -> str:
        if not isinstance(evolving.limit, int | float) or not 0 < evolving.limit < 1e30:
            raise InvalidError(
                f"the limit of {name} is {evolving.limit!r}; expected a number above 0"
            )
        parts = ("limit", "spread", "chance", "size")
        return ", ".join(self.amount(getattr(evolving, x), f"the {x} of {name}") for x in parts)

    def add_weights(self, name: str, weights: Weights) -> None:
        c, length, numbers = c_name(name), int(weights.length), self._heredity(name, weights)
        self.lines["WEIGHTS"].append(f"BLOCK({c}, {length}, {numbers}, {c_text(weights.help)})")
        self.names.arrays[name] = Term(
            list_of(NARROW, length), f"c->weights[evo_weights_named_{c}]"
        )

    def add_senses(self, network: Network) -> None:
        for each in (network.senses, network.actions):
            if isinstance(each, str) or len(set(each)) < len(each):
                raise InvalidError(f"expected a list of different names, not {each!r}")
        senses = network.senses
        for name, count in (
            senses if isinstance(senses, dict) else dict.fromkeys(senses, 1)
        ).items():
            if not isinstance(count, int) or not 1 <= count <= 256 or name in self.names.senses:
                raise InvalidError(
                    f"the sense {name} is {count!r} numbers; expected 1 to 256, once"
                )
            c = c_name(name)
            self.lines["SENSES"].append(f"ARRAY({c}, {count})" if count > 1 else f"SENSE({c})")
            self.names.senses[name] = Slot(c, list_of(NARROW, count) if count > 1 else NARROW)
        for name in network.actions:
            self.names.actions[name] = c_name(name)
            self.lines["ACTIONS"].append(f"ACTION({c_name(name)})")

    def add_network(self, network: Network) -> None:
        if not network.senses:
            raise InvalidError(f"{network.name} needs at least one sense")
        self.add_senses(network)
        first, second, *more = (
            (*network.hidden, 0) if isinstance(network.hidden, tuple) else (network.hidden, 0, 0)
        )
        sizes = {"dense": second, "recurrent": network.memory, "sparse": network.links, "graph": 0}
        neurons = ("tanh", "sigmoid", "relu", "step", "gaussian", "linear")
        for what, word, among in (
            ("form", network.form, sizes),
            ("neurons", network.neurons, neurons),
        ):
            if word not in among:
                raise InvalidError(f"{what} is {word!r}; expected one of {', '.join(among)}")
        unused = [
            each for form, each in sizes.items() if form != network.form or not network.actions
        ]
        if any([*unused, *more]) or (first and (network.form == "graph" or not network.actions)):
            raise InvalidError(
                f"{network.name} is given a size that a {network.form} network lacks"
            )
        if network.linear_outputs and network.form not in ("dense", "sparse"):
            raise InvalidError("only a dense or a sparse network can have linear_outputs")
        given = (self.amount(x, f"a size of {network.name}") for x in (first, sizes[network.form]))
        self.settings += [
            f"EVO_{network.form.upper()}({'' if network.form == 'graph' else ', '.join(given)});",
            f"EVO_NEURONS(EVO_ACTIVATION_{network.neurons.upper()});",
            f"EVO_BRAIN_WEIGHTS({self._heredity(network.name, network)});",
            *["EVO_LINEAR_OUTPUTS();"] * network.linear_outputs,
        ]

    def add_ledger(self, name: str, ledger: Ledger) -> None:
        self.names.ledgers[name] = c_name(name)
        self.lines["LEDGERS"].append(f"LEDGER({c_name(name)}, {c_text(ledger.help)})")

    def add_breeding(self, breeding: Breeding) -> None:
        if breeding.generation is None and (breeding.sexual or breeding.selection != "roulette"):
            raise InvalidError("sexual and selection are for a Breeding that has a generation")
        if breeding.cap is not None:
            self.settings.append(f"EVO_CAP({self.amount(breeding.cap, 'the cap')});")
        if breeding.recombination is not None:
            self.macros["RECOMBINATION"] = self.amount(breeding.recombination, "recombination")
        self.macros |= {"REFLECTING": ""} if breeding.reflecting else {}
        self.settings += [f"EVO_SELECTION({c_text(breeding.selection)});"]
        self.settings += ["EVO_SEXUAL();"] * breeding.sexual

    def add_members(self, space: Grid | None) -> None:
        """All but the space, the parameters and the kinds."""
        colours = cycle(_LAYER_COLOURS)
        for name, value in self.of(Value).items():
            self.add_value(name, value)
        for name, column in self.of(Column).items():
            if column.table is None:
                self.add_column(name, column)
            elif column.table is space:
                self.add_layer(name, column, next(colours))
            elif isinstance(column, Layer):
                raise InvalidError(f"{name} must be a layer of the model's first space")
        for name, column in self.of(Column).items():
            if column.table is None and column.heritable:
                self.add_gene(name, column)
        for name, weights in self.of(Weights).items():
            self.add_weights(name, weights)
        for name, ledger in self.of(Ledger).items():
            self.add_ledger(name, ledger)
        if network := self.only(Network):
            self.add_network(network)
        if breeding := self.only(Breeding):
            self.add_breeding(breeding)

    def add_gifts(self) -> None:
        """The hidden columns in which what `breed` gives to a child waits for its birth."""
        names, gifts = self.names, self.unit.gifts
        slots = {x: names.fields.get(x) or Slot("kind", names.kind) for each in gifts for x in each}
        ranges = {"float": "-FLT_MAX, FLT_MAX", "double": "-DBL_MAX, DBL_MAX", "bool": "0, 1"}
        ranges |= {"int": "INT32_MIN, INT32_MAX", "uint64_t": "0, INT64_MAX"}
        hidden = [(f"gift_{slot.c}", slot.type.c) for slot in slots.values()]
        if len(gifts) > 1:
            hidden.append(("gift_from", "uint8_t"))
            self.macros["EVOPY_CALLS_DIFFER"] = ""
        if self.unit.breeds_in_turn:
            hidden.append(("gift_asked", "bool"))
            self.macros["EVOPY_RULES_BREED"] = ""
        for c, type in hidden:
            limits = type.removesuffix("_t").upper()
            ends = ranges.get(type, f"{'0' if type[0] == 'u' else f'{limits}_MIN'}, {limits}_MAX")
            self.lines["FIELDS"].append(f'FIELD({type}, {c}, 0, {ends}, "")')
            self.definitions.append(f'evopy_hide(definition, "{c}");')


def _colour(declaration: Kind | Layer, usual: int) -> str:
    colour = usual if declaration.colour is None else declaration.colour
    if not isinstance(colour, int) or not 0 <= colour <= 0xFFFFFF:
        raise InvalidError(f"the colour of {declaration.name} is {colour!r}; expected 0xRRGGBB")
    return hex(colour)
