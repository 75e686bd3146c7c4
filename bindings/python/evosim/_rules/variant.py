"""The C file of a subclass of a built-in world: a variant, as rules/variant.h describes it."""

import re
from types import FunctionType
from typing import Any

from .._errors import InvalidError
from .._layout import summary_of
from .._params import Param
from . import function, world
from .compiler import NEXT_FILE
from .declarations import Breeding, Kind, Memory, Network
from .lists import Lists
from .names import Names, c_name
from .natives import ROLES, Native
from .parents import InheritedBrain, Parent
from .phases import Phases, marked
from .values import NARROW, Type, Value, braced, c_text

_HOOKS = ("land", "founder", "birth", "develop", "retire", "merit", "colour")
_REBUILDING = """static void (*evopy_parents_rebuild)(evo_step *step);
static void evopy_rebuild(evo_step *step)
{
    evopy_parents_rebuild(step);
}"""


def translate(model: Any, name: str, names: Names, has_methods: bool) -> world.Translation:
    parent: Parent = model._parent
    _check_members(model, parent, names.members)
    brain = names.members.get("brain", InheritedBrain())
    if "causes" in names.open:
        names.causes.clear()
    parent.declare(names, is_reshaped=bool(brain.senses) or brain.hidden is not None)

    lists = Lists(function.Unit(names))
    for key, param in lists.of(Param).items():
        lists.add_param(key, param)
    lists.add_members(names.members.get("space"))
    _add_brain(lists, parent, brain)
    phases = _Phases(lists, parent, brain)
    phases.translate()
    phases.list_all(has_methods and not parent.arguments_of("CONCEIVE"))
    lists.add_gifts()
    _add_settings(lists, parent, model, has_methods)

    head = [
        '#include <evosim/rules/variant.h>\n#include "state.h"',
        *lists.prototypes,
        *world.macros(lists, "MORE_"),
    ]
    rules, *others = (f"#include <evosim/worlds/{each}>" for each in parent.files)
    own = [
        *phases.replacements,
        rules,
        '#include "glue.h"',
        *lists.unit.code,
        world.definition(lists),
        f"EVO_VARIANT({c_name(name)}, {c_text(summary_of(model) or parent.help)})",
        world.body(lists, phases),
    ]
    files = ("\n\n".join([*head, *rest]) + "\n" for rest in (own, *([each] for each in others)))
    return world.Translation(NEXT_FILE.join(files), lists.unit.remarks, phases.methods, names)


def _check_members(model: type, parent: Parent, members: dict[str, Any]) -> None:
    """Refuses whatever would seem to change the parent, and would not."""
    taken = parent.of("param", "input", "kind", "body", "field", "gene", "memory", "weights")
    taken |= parent.of("layer", "ledger")
    functions = re.findall(r"^static [^=(]*\b(\w+)\(", parent.source, re.MULTILINE)
    rules, inherited = marked(members), parent.members()
    for name, member in members.items():
        complaint = ""
        if getattr(member, "__module__", "") == "evosim._model":
            continue  # Every model has it, whatever the parent calls its columns.
        if name in parent.rules:
            if not isinstance(member, Native) and not rules.get(name):
                complaint = f"replaces a rule of {parent.name}; mark it with @evosim.rule"
        elif name in taken and taken[name].role == "param":
            complaint = f"is a parameter of {parent.name}; set it in World(), or in a preset"
        elif name in taken:
            complaint = f"is a {taken[name].role} of {parent.name}; rename yours"
        elif name == "brain" and name in inherited or isinstance(member, Network):  # noqa: RUF021
            if name != "brain" or not isinstance(member, InheritedBrain):
                way = f"brain = evosim.worlds.{parent.name.title()}.brain.extended(...)"
                complaint = f"cannot replace the brain of {parent.name}; write {way}"
        elif name == "space" and name in inherited:
            if member is not vars(_base_of(model))[name]:
                complaint = "cannot be replaced; set the parameters width and height"
        elif isinstance(member, Kind | Breeding) or (
            isinstance(member, Memory) and parent.of("memory")
        ):
            complaint = f"cannot be added, since {parent.name} has its own; use a Column"
        elif name in functions and name in rules:
            complaint = (
                f"would not replace the function of that name, which is not one of the rules of"
                f" {parent.name}: {', '.join(parent.rules)}; replace one of those, or rename it"
            )
        if complaint:
            raise InvalidError(f"{model.__name__}.{name} {complaint}")


def _base_of(model: type) -> type:
    bases = [each for each in model.__mro__ if "_parent" in vars(each)]
    if len(bases) > 1:
        raise InvalidError(f"{model.__name__} can extend only one built-in world")
    return bases[0]


def _add_brain(lists: Lists, parent: Parent, brain: InheritedBrain) -> None:
    for name in (brain.senses.keys() & parent.of("sense")) | (
        {*brain.actions} & {*parent.of("action")}
    ):
        raise InvalidError(f"the brain of {parent.name} has {name} already")
    lists.add_senses(Network(brain.senses, brain.actions))
    if brain.hidden is None:
        return
    sizes = list(brain.hidden) if isinstance(brain.hidden, tuple | list) else [brain.hidden]
    layers = parent.arguments_of("DENSE")
    has_macro = "#ifndef HIDDEN" in parent.source
    if not has_macro and (not layers or "params" in "".join(layers)):
        raise InvalidError(f"the size of the brain of {parent.name} is among its parameters")
    most = 1 if has_macro else 2
    if not 0 < len(sizes) <= most or not all(
        type(x) is int and has_macro <= x <= 256 for x in sizes
    ):
        pair = ", or two of them" * (most == 2)
        raise InvalidError(
            f"hidden is {brain.hidden!r}; expected a number from {int(has_macro)} to 256{pair}"
        )
    if has_macro:
        lists.macros["HIDDEN"] = str(sizes[0])
    else:
        lists.settings.append(f"EVO_DENSE({sizes[0]}, {[*sizes, 0][1]});")


def _add_settings(lists: Lists, parent: Parent, model: Any, has_methods: bool) -> None:
    for words in ("causes", "encounters"):
        own = (c for x, c in getattr(lists.names, words).items() if x not in parent.of(words[:-1]))
        lists.lines[words.upper()] = [f"{words[:-1].upper()}({c})" for c in own]
    # Its own files open as the parent, and its history changes whenever the parent's does.
    first = [f"{define}(definition);" for define in parent.arguments_of("DEFINE")]
    lists.definitions[:0] = [*first, "definition->importers.count = 0;"]
    plan = [f"evoi_p->rules_version += {int(model.rules_version) - 1}"]
    plan += ["evoi_p->herald = NULL"] if lists.lines["ENCOUNTERS"] else []
    plan += ["evoi_p->trusts_host = false"] if has_methods else []
    lists.settings += [f"EVOI_PLAN({each});" for each in plan]
    world.add_presentation(lists, usual_headlines=[])


class _Phases(Phases):
    """Rules that have the name of one of the parent's take its place, and the others follow."""

    def __init__(self, lists: Lists, parent: Parent, brain: InheritedBrain) -> None:
        super().__init__(lists)
        self._parent, self._brain = parent, brain
        self._overrides = {x: self._options.pop(x) for x in parent.rules if x in self._options}
        #: What goes before the parent's source.
        self.replacements: list[str] = []
        #: For each of the parent's rules, the function in its place and those that follow that.
        self._instead: dict[str, function.Rule] = {}
        self._after: dict[str, list[str]] = {name: [] for name in parent.rules}

    def _first(self, role: str) -> str | None:
        return next((name for name, each in self._parent.rules.items() if each == role), None)

    def translate(self) -> None:
        self._translate_rules()
        for name, options in self._overrides.items():
            self.unit.has_bred = False  # The parent's births come before the added rules.
            self._instead[name] = self._override(name, (options or {})["on"])
        for name, rule in (self.rules | self._instead).items():
            self._check_calls(name, rule)
        if any(self.unit.gifts):
            way_out = f"set them in the rule {self._first('birth') or 'on birth'}"
            raise InvalidError(f"in a subclass, me.breed() cannot give a child columns; {way_out}")
        wanted: tuple[str, ...] = ("senses", "own senses") if self._brain.senses else ()
        wanted += ("actions", "choice", "own brain") if self._brain.actions else ()
        for name, role in self._parent.rules.items():
            if role in wanted and name not in self._overrides:
                deed = "fill in the new senses" if "senses" in role else "use the new actions"
                raise InvalidError(f"the brain is extended, so replace the rule {name} to {deed}")

    def _override(self, name: str, on: str) -> function.Rule:
        names, role = self.unit.names, ROLES[self._parent.rules[name]]
        if on not in ("agents", role.on):
            raise InvalidError(f"{name} of {self._parent.name} is a rule on {role.on}, not {on}")
        senses = tuple((key, each.c, each.type) for key, each in names.senses.items())
        actions = Type(
            "record", "actions", members=tuple((*x, NARROW) for x in names.actions.items())
        )
        is_filled = role.arguments.get("senses") == "senses *in"
        handed = {
            "senses": Value(
                Type("record", "senses", members=senses), "(*in)", owner="senses" * is_filled
            ),
            "actions": Value(actions, "(*out)"),
            "choice": Value(
                Type("label", "int", labels=tuple(names.actions), declared=True), "choice"
            ),
        }
        more = {key: handed[key] for key in role.arguments if key in handed}
        if self._parent.rules[name] == "own brain" and names.actions:
            more["actions"] = Value(actions, "evo_actions(c)")
        signature = f"{role.gives} {{}}(evo_ctx *c, {', '.join(role.arguments.values())})"
        method: FunctionType = names.members[name]
        seat = function.Seat(signature, more, role.lacks)
        return function.translate(self.unit, method, f"evopy_own_{name}", role.on, seat=seat)

    def _check_calls(self, name: str, rule: function.Rule) -> None:
        """The engine lends a rule only what its place in the step calls for."""
        if rule.thought:
            raise InvalidError(f"{name} thinks, but {self._parent.name} has a rule for that")
        for effect, message in rule.effects[0].items():
            sort, _, called = effect.partition(":")
            if sort == "native" and called != name:
                complaint = f"only a rule that replaces {called} can call the parent's"
                raise InvalidError(complaint.join(message.split("{}", 1)))

    def _list(self, statement: str, name: str, count: int = 1) -> None:
        """A rule for founders, say, joins the parent's, since a world has only one."""
        verb, _, called = statement.removesuffix(")").partition("(")
        hook = called.removeprefix("on_")
        if verb == "EVO_BIRTHS" and (bear := self._first("birth")):
            statement = f"EVO_BIRTHS({bear})"
        elif verb in ("EVO_MERIT", "EVO_COLOUR") and (own := self._first(verb[4:].lower())):
            raise InvalidError(
                f"{self._parent.name} has a rule on {verb[4:].lower()}: name yours {own}"
            )
        elif verb != "EVO_EACH" and hook in _HOOKS and (own := self._first(hook)):
            self._after[own].append(called)
            return
        super()._list(statement, name, count)

    def _list_development(self) -> None:
        if develop := self._first("develop"):
            super()._list(f"EVO_EACH({develop})", develop)
            self._asked = {}
        else:
            super()._list_development()

    def list_all(self, may_breed_in_python: bool) -> None:
        if "birth" in self._hooks and (bear := self._first("birth")):
            self._after[bear] += [self.rules[name].c for name in self._hooks.pop("birth")]
        super().list_all(may_breed_in_python)
        self._list_rebuilding()
        for name in self._parent.rules:
            if name in self._instead or self._after[name]:
                self._replace(name)

    def _list_rebuilding(self) -> None:
        """What the parent derives, such as who stands where, must be as loading would make it."""
        rules = self.rules | self._instead
        deeds = {effect for rule in rules.values() for effect in rule.effects[0]}
        has_cells = "cells" in self._hooks or any(
            "cells" in self._parent.rules[x] for x in self._instead
        )
        if self._parent.rebuilds and (
            self.methods or has_cells or deeds & {"die", "move", "deposit"}
        ):
            self.unit.code.append(_REBUILDING)
            self.lists.definitions.append("evopy_parents_rebuild = definition->rebuild;")
            super()._list("EVO_HOST(evopy_rebuild)", "rebuild")

    def _replace(self, name: str) -> None:
        role, rule = ROLES[self._parent.rules[name]], self._instead.get(name)
        arguments = f"(c, {', '.join(role.names_in_c)})"
        call = f"{rule.c if rule else name}{arguments}"
        if rule and (kind := (self._overrides[name] or {})["kind"]) is not None:
            if kind not in self.unit.names.kinds or role.on in ("pairs", "cells", "land"):
                raise InvalidError(f"{name} cannot be a rule for the kind {kind!r}")
            call = f"me->kind == {kind} ? {call} : {name}{arguments}"
        lines = [("return " if role.gives != "void" else "") + call]
        lines += [f"{each}{arguments}" for each in self._after[name]]
        develop = self._first("develop") or ("on_develop" if "develop" in self._hooks else None)
        if rule and "gene" in rule.effects[0] and role.on == "agents" and develop:
            lines.append(f"EVOI_CHOSEN({develop})(c, me)")
        own, declared = f"evopy_for_{name}", ", ".join(role.arguments.values())
        head = f"static inline {role.gives} {own}(evo_ctx *c, {declared})"
        self.replacements.append(f"{head};\n#define INSTEAD_OF_{name} EVO_USE({own})")
        self.unit.code.append(f"{head}\n{braced([f'{each};' for each in lines])}")
