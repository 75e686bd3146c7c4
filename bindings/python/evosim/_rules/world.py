"""A model's whole C file."""

from dataclasses import dataclass
from types import FunctionType
from typing import Any

from .._declarations import Grid
from .._errors import InvalidError
from .._layout import members_of, summary_of
from .._params import Param
from . import marks
from .declarations import EngineDeclaration, Kind
from .function import Unit
from .lists import Lists, space_name, space_of
from .names import Names, c_name
from .phases import Phases, marked
from .remarks import Remark
from .values import NARROW, Value, braced, c_text

_ARGUMENTS = {"PARAMS": "(PARAM, FIXED)", "SENSES": "(SENSE, ARRAY)", "WEIGHTS": "(BLOCK)"}
_USUAL_FOUNDERS = 100


@dataclass(frozen=True)
class Translation:
    text: str
    remarks: list[Remark]
    #: The methods on NumPy columns that are phases, by the index that the C gives to Python.
    methods: list[str]
    #: None in a process that was sent the translation.
    names: Names | None

    def is_stale(self) -> bool:
        return self.names is not None and self.names.is_stale()


def needs_compiling(model: type) -> bool:
    """Whether it has rules, or anything else that rules.h gives."""
    members = members_of(model)
    if "_parent" in members:
        return True
    return any(name != "step" or options for name, options in marked(members).items()) or any(
        isinstance(each, EngineDeclaration) or (isinstance(each, Grid) and each._is_space)
        for each in members.values()
    )


def translate(model: Any, name: str) -> Translation:
    members = members_of(model)
    marks.remember(members.values())
    _check_marks(model, members)
    space = space_of(members)
    names = Names(model, members, space_name(space))
    own = {key for key, each in members.items() if _is_users(each)}
    has_methods = bool(own & {"start", "spawn"}) or None in marked(members).values()
    has_methods |= any(getattr(each, "_evosim", "?")[0] == "command" for each in members.values())
    for words in ("causes", "encounters"):
        declared = getattr(model, words)
        is_open = declared is getattr(_base_of(model), words)
        if isinstance(declared, str):
            raise TypeError(f"expected a list of names, not the one string {declared!r}")
        names.open |= {words} if is_open else set()
        given = declared if has_methods or not is_open else ()
        getattr(names, words).update({each: c_name(each) for each in given})
    if hasattr(model, "_parent"):
        from . import variant  # which builds on this module

        return variant.translate(model, name, names, has_methods)

    lists = Lists(Unit(names))
    if space:
        lists.add_space(space)
    params, kinds = lists.of(Param), lists.of(Kind)
    if not kinds:
        if "start" not in own and "founders" not in params:
            params["founders"] = Param(
                _USUAL_FOUNDERS, min=0, live=False, help="Agents at the start"
            )
        kinds = {"agent": Kind(0 if "start" in own else "founders")}
    for key, param in params.items():
        lists.add_param(key, param)
    names.numbers["mutation"] = Value(NARROW, "c->params.mutation")
    lists.add_kinds(kinds)
    lists.add_members(space)

    phases = Phases(lists)
    phases.translate()
    lists.add_gifts()
    phases.list_all(has_methods)
    for words in ("causes", "encounters"):
        listed = [f"{words[:-1].upper()}({c})" for c in getattr(names, words).values()]
        lists.lines[words.upper()] = listed
    lists.settings.append(f"EVO_RULES_VERSION({int(model.rules_version)});")
    add_presentation(lists, lists.headlines[:6])
    parts = [
        '#include "state.h"',
        *lists.prototypes,
        *macros(lists),
        '#include <evosim/rules.h>\n#include "glue.h"',
        *lists.unit.code,
        definition(lists),
        f"EVO_WORLD({c_name(name)}, {c_text(summary_of(model))})\n{body(lists, phases)}\n",
    ]
    return Translation("\n\n".join(parts), lists.unit.remarks, phases.methods, names)


def _base_of(model: type) -> type:
    return next(each for each in model.__mro__ if each.__module__ == "evosim._model")


def _is_users(member: object) -> bool:
    return isinstance(member, FunctionType) and member.__module__ != "evosim._model"


def _check_marks(model: type, members: dict[str, Any]) -> None:
    for base in model.__mro__[1:]:
        for name, options in marked(dict(vars(base))).items():
            if (
                options
                and isinstance(members[name], FunctionType)
                and not marked(members).get(name)
            ):
                raise InvalidError(f"{model.__name__}.{name} replaces a rule; mark it as one too")


def add_presentation(lists: Lists, usual_headlines: list[str]) -> None:
    own = lists.names.members.get("headlines")
    if headlines := list(own) if isinstance(own, list | tuple) and own else usual_headlines:
        lists.settings.append(f"EVO_HEADLINES({', '.join(map(c_text, headlines))});")
    if isinstance(pace := lists.names.members.get("pace"), int | float):
        lists.settings.append(f"EVO_PACE({lists.amount(pace, 'pace')});")


def macros(lists: Lists, prefix: str = "") -> list[str]:
    """What comes before rules.h. The lists of a variant have the prefix "MORE_"."""
    state = " ".join(["evopy_log evopy_log;", *lists.lines.pop("STATE", [])])
    found = [f"#define {name} {text}" for name, text in lists.macros.items()]
    for name, lines in lists.lines.items():
        if lines:
            arguments = _ARGUMENTS.get(name, f"({name[:-1]})")
            found.append(" \\\n    ".join([f"#define {prefix}{name}{arguments}", *lines]))
    return [*found, f"#define {prefix}STATE {state}"]


def definition(lists: Lists) -> str:
    """The function that finishes the engine's description of the model, and hands it to Python."""
    lines, functions = list(lists.definitions), []
    if count := len(lists.params):
        lines += [
            f"const evo_param params[] = {{{', '.join(lists.params)}}};",
            # The engine adds a few of its own, and so may a built-in parent.
            f"static evo_param room[sizeof evoi_items / sizeof *evoi_items + {count + 64}];",
            f"evopy_define_params(definition, params, {count}, room);",
        ]
    if lists.checks:
        lines.append("definition->check = read_lists;")
        reading = ["world *w = (world *)state;", f"bool failed = {' || '.join(lists.checks)};"]
        functions.append("static evo_status read_lists(const void *state, evo_error *error)")
        functions.append(braced([*reading, "return failed ? EVO_INVALID : EVO_OK;"]))
    lines.append("if (evopy_python.define) evopy_python.define(definition);")
    functions += ["static void finish_definition(evo_model_def *definition)", braced(lines)]
    return "\n".join(["#if EVO_ON_HOST", *functions, "#endif"])


def body(lists: Lists, phases: Phases) -> str:
    statements = [
        "EVO_DEFINE(finish_definition);",
        "EVOI_PLAN(evoi_p->audit = evopy_audit);",
        *lists.settings,
        *phases.statements,
    ]
    return braced(statements)
