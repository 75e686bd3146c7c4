"""A model's methods, as the list of phases that ends its C file."""

from types import FunctionType
from typing import Any

import numpy as np

from .._errors import InvalidError
from .._params import Param
from . import function
from .declarations import Amount, Breeding, Gene, Kind, Layer
from .lists import Lists
from .names import Slot
from .values import braced, c_number, c_text

_STATEMENTS = {
    "agents": "EVO_EACH",
    "pairs": "EVO_PAIRS",
    "cells": "EVO_CELLS",
    "land": "EVO_LAY",
    "develop": "EVO_DEVELOP",
    "retire": "EVO_RETIRE",
    "merit": "EVO_MERIT",
    "colour": "EVO_COLOUR",
}
_UNANSWERED = (
    "this reads an answer, but the rule for agents just before it asks no such thing; an answer"
    " lasts for one rule, and no method on NumPy columns may come between"
)


def marked(members: dict[str, Any]) -> dict[str, dict[str, Any] | None]:
    """The rules with their options, and the phases on NumPy columns with None, in their order."""
    found = {}
    for name, member in members.items():
        role, options = getattr(member, "_evosim", ("", None))
        is_step = name == "step" and getattr(member, "__module__", "") != "evosim._model"
        if isinstance(member, FunctionType) and (role in ("rule", "phase") or is_step):
            found[name] = options if role == "rule" else None
    return found


class Phases:
    """A rule's random numbers depend on its place here, so what only observes comes last."""

    def __init__(self, lists: Lists) -> None:
        self.lists, self.unit = lists, lists.unit
        self.statements: list[str] = []
        #: The methods on NumPy columns, by the index that the C gives to Python.
        self.methods: list[str] = []
        self.rules: dict[str, function.Rule] = {}
        self._options = marked(self.unit.names.members)
        #: The rule that each role other than those of a step has.
        self._hooks: dict[str, list[str]] = {}
        self._asked: dict[str, str] = {}
        self._has_bred = False

    def translate(self) -> None:
        self._translate_rules()
        if len(thinkers := [name for name, rule in self.rules.items() if rule.thought]) > 1:
            raise InvalidError(f"an agent thinks once in a step, not in {' and '.join(thinkers)}")
        if self.unit.names.senses and not thinkers:
            raise InvalidError("the model has a Network, but no rule that calls me.think()")

    def _translate_rules(self) -> None:
        for name, options in self._options.items():
            if options is None:
                self.unit.has_bred = False  # Children are born before a method runs.
                continue
            on, kind = options["on"], options["kind"]
            method, c = self.unit.names.members[name], f"rule{len(self.rules)}"
            kind = kind.name if isinstance(kind, Kind) else kind
            self.rules[name] = function.translate(self.unit, method, c, on, kind)
            self._hooks.setdefault(on, []).append(name)
        for on in ("merit", "colour"):
            if len(self._hooks.get(on, ())) > 1:
                raise InvalidError(f"{' and '.join(self._hooks[on])} are both rules on {on}")

    def _list(self, statement: str, name: str, count: int = 1) -> None:
        self.statements += [f"{statement};", f"EVOPY_NAME({c_text(name)}, {count});"]

    def _join(self, on: str, arguments: str, first: tuple[str, ...] = ()) -> str:
        """One function for all the rules of a role, which are run in turn."""
        names = ", ".join(each.split("*")[1] for each in arguments.split(","))
        calls = [f"{self.rules[name].c}(c, {names});" for name in self._hooks.get(on, ())]
        body = braced([*first, *calls])
        self.unit.code.append(f"static inline void on_{on}(evo_ctx *c, {arguments})\n{body}")
        return f"on_{on}"

    def _name(self, on: str) -> str:
        return " and ".join(self._hooks.get(on, [on]))

    def _gifts(self) -> tuple[str, ...]:
        lines, fields = [], self.unit.names.fields
        for call, columns in enumerate(self.unit.gifts):
            test = f"if (parent->gift_from == {call}) " * (len(self.unit.gifts) > 1)
            members = (fields[name].c if name in fields else name for name in columns)
            lines += [f"{test}me->{c} = parent->gift_{c};" for c in members]
        return tuple(lines)

    def _initial_genes(self) -> tuple[str, ...]:
        lines = []
        for name in self.unit.names.fields.keys() & self.unit.names.genes:
            gene = self.unit.names.members.get(name)
            if gene is None:  # It is a built-in world's.
                continue
            initial = gene.founders if isinstance(gene, Gene) else gene.initial
            if initial is not None:
                gene._verify(value := gene._convert(initial))
                lines.append(f"me->{self.unit.names.fields[name].c} = {c_number(value.item())};")
        return tuple(sorted(lines))

    def list_all(self, may_breed_in_python: bool) -> None:
        lists, born = self.lists, self._join("birth", "agent *me, agent *parent", self._gifts())
        for on, arguments in (
            ("land", "cell *me"),
            ("develop", "agent *me"),
            ("retire", "agent *me"),
        ):
            if on in self._hooks:
                self._list(f"{_STATEMENTS[on]}({self._join(on, arguments)})", self._name(on))
        if (genes := self._initial_genes()) or "founder" in self._hooks:
            found = self._join("founder", "agent *me", genes)
            self._list(f"EVO_FOUND({found})", self._name("founder"))
        for name, options in self._options.items():
            if options is None:
                self._list_births()
                self._list_method(name)
            elif options["on"] in ("agents", "pairs", "cells"):
                self._list_rule(name, options["on"])
        self._list_births()
        breeding = lists.only(Breeding)
        if breeding and breeding.generation is not None:
            steps = lists.amount(breeding.generation, "generation")
            self._list(f"EVO_GENERATION({born}, {steps})", "generation")
            if self.unit.gifts:
                raise InvalidError("whole generations replace me.breed(); leave one of them out")
        elif "retire" in self._hooks or ("birth" in self._hooks and not self.unit.gifts):
            raise InvalidError("a rule on birth needs me.breed() or a generation, as one on retire")
        self._list_upkeep()
        if may_breed_in_python:
            empty = "static inline void on_conception(evo_ctx *c, agent *me, agent *parent)\n{\n}"
            self.unit.code.append(empty)
            self._list("EVO_CONCEIVE(on_conception)", "breed")
        for on in ("merit", "colour"):
            for name in self._hooks.get(on, ()):
                self._list(f"{_STATEMENTS[on]}({self.rules[name].c})", name)
        if "merit" not in self._hooks and "gift_" in "".join(lists.lines["FIELDS"][:1]):
            self.statements.append("EVO_MERIT(evopy_age);")  # and not a hidden column

    def _list_rule(self, name: str, on: str) -> None:
        rule = self.rules[name]
        for effects in rule.effects if on != "cells" else ():
            for effect, message in effects.items():
                if effect.startswith("answer:") and effect.partition(":")[2] not in self._asked:
                    raise InvalidError(_UNANSWERED.join(message.split("{}", 1)))
            if effects is rule.effects[-1] or rule.thought == "sense":
                self._asked = effects
        self._has_bred |= "breed" in rule.effects[-1]
        if rule.thought:
            self._list(f"EVO_{rule.thought.upper()}({rule.c}_senses, {rule.c})", name, 2)
        else:
            is_alone = on == "cells" and "layers" not in rule.effects[0]
            self._list(f"{'EVO_EACH_CELL' if is_alone else _STATEMENTS[on]}({rule.c})", name)
        if "gene" in rule.effects[-1]:
            self._list_development()

    def _list_development(self) -> None:
        if "develop" in self._hooks:
            self._list("EVO_EACH(on_develop)", self._name("develop"))
            self._asked = {}

    def _list_method(self, name: str) -> None:
        c = f"method{len(self.methods)}"
        call = f"evopy_run_phase(step, {len(self.methods)});"
        definition = f"static void {c}(evo_step *step)\n{{\n    {call}\n}}"
        self.unit.code.append(f"#if EVO_ON_HOST\n{definition}\n#endif")
        self.methods.append(name)
        self._list(f"EVO_HOST({c})", name)
        self._asked = {}
        self._list_development()

    def _list_births(self) -> None:
        if self._has_bred:
            self._list("EVO_BIRTHS(on_birth)", "births")
        self._has_bred = False

    def _list_upkeep(self) -> None:
        names = self.unit.names
        for name, layer in self.lists.of(Layer).items():
            for verb in ("grow", "decay", "diffuse"):
                if amount := getattr(layer, verb):
                    _check_upkeep(layer, verb, amount)
                    c = self.lists.amount(amount, f"the {verb} of {name}")
                    self._list(_upkeep(names.layers[name], layer, verb, c), f"{verb} {name}")
        for name, kind in self.lists.of(Kind).items():
            if kind.arrivals:
                count = self.lists.amount(kind.arrivals, f"the arrivals of {name}")
                self._list(f"EVO_ARRIVE({names.kinds[name]}, {count})", f"arrivals of {name}")


def _upkeep(slot: Slot, layer: Layer, verb: str, amount: str) -> str:
    if slot.type.c not in ("uint8_t", "uint16_t"):
        return f"EVO_{verb.upper()}({slot.c}, {amount})"
    # EVO_GROW gives the same by way of floats, in several times as long.
    grown = f"evoi_here.{slot.c} + (int)evo_clamp({amount}, -65536, 65536)"
    most = int(min(layer.max, np.iinfo(slot.type.c[:-2]).max))
    return f'EVOI_ALONE("", evoi_here.{slot.c} = ({slot.type.c})evo_clamp({grown}, 0, {most}))'


def _check_upkeep(layer: Layer, verb: str, amount: Amount) -> None:
    number = amount.default if isinstance(amount, Param) else amount
    if np.dtype(layer.dtype).kind != "f" and not (verb == "grow" and isinstance(number, int)):
        raise InvalidError(
            f"{layer.name} holds whole numbers, which would be rounded after each step's {verb};"
            " make it a layer of floats, or write a rule on cells"
        )
    if verb != "grow" and isinstance(number, int | float) and not 0 <= number <= 1:
        raise InvalidError(f"the {verb} of {layer.name} is {number}; expected a share from 0 to 1")
