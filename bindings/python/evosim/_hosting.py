"""Giving the engine a Python model: its definition, and the callbacks that run its methods."""

import re
import weakref
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import cloudpickle
import numpy as np

from . import _registry, _spawning
from ._bridge import (
    CData,
    call,
    copy_array,
    decode,
    encode,
    encode_optional,
    extern,
    items_of,
    names,
    postpone,
    subject,
)
from ._call import Call
from ._canvas import Canvas
from ._declarations import Declaration, Grid, Stored
from ._descriptors import Descriptors, Fields
from ._errors import InvalidError
from ._layout import Layout, Struct, members_of, summary_of
from ._model import Model
from ._native import ffi, lib
from ._params import Param
from ._rules import plugin, remarks, world
from ._rules.world import Translation

ModelClass = TypeVar("ModelClass", bound=type[Model])

_READ_ONLY = (
    "A column's array is read-only once the column has been assigned, or rows added or removed:"
    " read the column again. Only `start`, `step`, `spawn` and commands may write."
)


class Host(Descriptors):
    """A model in one registry.

    The engine's definition of it starts blank, or as rules.h has made it if the model is compiled.
    `_define` adds all that is in Python.
    """

    def __init__(
        self, registry: CData, name: str, model: type[Model], translation: Translation | None
    ) -> None:
        super().__init__()
        self._model = model
        #: What runs each command and report, and whether it may change the world.
        self._methods: list[tuple[Callable[..., object], bool]] = []
        self.translation = translation
        if translation:
            plugin.install(registry, translation.text, self._define)
            return
        if model.start is Model.start or model.step is Model.step:
            raise InvalidError(f"{model.__name__} needs a `start` and a `step`, or rules")
        fields = {
            "size": ffi.sizeof("evo_model_def"),
            "name": name,
            "help": summary_of(model),
            "rules_version": model.rules_version,
            "causes": self.texts(model.causes),
            "encounters": self.texts(model.encounters),
            "step": lib.on_step,
        }
        self._define(definition := ffi.new("evo_model_def *", self.fields(fields)))
        call(lib.evo_registry_add_model, registry, definition)

    def _define(self, definition: CData) -> None:
        model = self._model
        self.layout = layout = Layout(model, definition)
        _check_sizes(layout)
        #: As it was, with the engine's own callbacks.
        self._base = base = ffi.new("evo_model_def *", definition[0])
        self.has_own_spawn = layout.is_compiled or model.spawn is not Model.spawn
        self._groups = self.texts(layout.group.labels if layout.group else ())
        params = [each for each in layout.params.values() if each not in layout.given]
        has_tables = any(each not in layout.given for each in layout.tables)
        has_legend = not base.draw or model.legend is not Model.legend
        self._legend = {decode(x.name): x.colour for x in items_of("evo_legend", base.legend)}
        self._legend |= model.legend if has_legend else {}
        milestones = self.texts(model.milestones)
        layout.milestones = (*names(base.milestones), *names(milestones))
        fields = {
            "state_size": layout.state.size,
            "user": self.keep(ffi.new_handle(self)),
            "rollback": self.steps_in_python,
            "params": self.params(params, layout.state, base.params),
            "presets": self.presets(model.presets, base.presets),
            "tables": self.tables(layout, base.tables),
            "commands": self._commands("command", base.commands),
            "reports": self._commands("report", base.reports),
            "legend": self.legend(model.legend if has_legend else {}, base.legend),
            "milestones": self.texts(layout.milestones),
            "spawn": lib.on_spawn,
        }
        # Where the engine's own will do, its worlds run without Python.
        needed = {
            "check": params or model.check is not Model.check,
            "layout": has_tables,
            "start": has_tables or model.start is not Model.start,
            "measure": layout.statistics,
            "draw": not base.draw or model.draw is not Model.draw,
            "group": layout.group and not base.group,
        }
        fields |= {name: getattr(lib, f"on_{name}") for name in needed if needed[name]}
        for name, value in fields.items():
            setattr(definition, name, value)

    @property
    def steps_in_python(self) -> bool:
        return not self.translation or bool(self.translation.methods)

    def _run(self, visit: Call, method: Callable[..., object], *arguments: object) -> object:
        model = object.__new__(self._model)
        vars(model)["_call"] = visit
        try:
            result = method(model, *arguments)
            visit.finish()
            return result
        finally:
            visit.close()

    def _visit(
        self, step: CData, method: Callable[..., object], may_change: bool, *arguments: object
    ) -> object:
        visit = Call(self.layout, lib.evo_step_state(step), step, may_change)
        try:
            return self._run(visit, method, *arguments)
        except BaseException as exception:
            if isinstance(exception, ValueError) and "read-only" in str(exception):
                exception.add_note(_READ_ONLY)
            postpone(exception)
            # A command that is refused before it has changed anything leaves a sound world.
            status = lib.EVO_CALLBACK if visit.has_changed else lib.EVO_INVALID
            lib.evo_step_fail(step, status, b"the model raised an exception")
            return None

    def _check(self, model: Model) -> None:
        for name in self.layout.params:
            getattr(model, name)  # which refuses a list whose items are of the wrong type
        model.check()

    def _lay_out(self, model: Model) -> None:
        visit = model._call
        if self._base.layout:
            visit.engine(self._base.layout)
        for table, index in self.layout.indices.items():
            if table in self.layout.given:
                continue
            if isinstance(table, Grid):
                visit.engine(lib.evo_step_size_grid, index, *visit.sides(table))
            for column in self.layout.columns_of(table):
                if column.length is not None:
                    size = encode(column.name), visit.size(column.length)
                    visit.engine(lib.evo_step_size_column, index, *size)

    def _start(self, model: Model) -> None:
        layout = self.layout
        cells: list[Stored] = [
            each for each in layout.columns.values() if isinstance(each.table, Grid)
        ]
        stored: Stored
        if self._base.start:
            model._call.engine(self._base.start)
        for stored in [*cells, *layout.values]:
            if stored not in layout.given:
                model._call.write(stored, stored.initial or 0)
        model._call.founding_after = 0
        if type(model).start is not Model.start:
            model.start()
        model._call.give_genomes()

    def _step(self, model: Model) -> None:
        model.step()

    def _phase(self, model: Model, index: int) -> None:
        assert self.translation
        getattr(model, self.translation.methods[index])()

    def _print(self, model: Model, records: CData, count: int) -> None:
        assert self.translation
        remarks.show(self.translation.remarks, copy_array(records, count, (np.int64, 2)))

    def _fault(self, model: Model, check: int, who: int, number: float) -> None:
        assert self.translation
        failed = self.translation.remarks[check]
        assert isinstance(failed, remarks.Check)
        raise failed.exception(who, number, model.time)

    def _spawn(self, model: Model, count: int, text: CData) -> None:
        group, columns = _spawning.read(decode(text) if text else None)
        last_id = model._call.founding_after = int(model.id.max(initial=0))
        if self._base.spawn and type(model).spawn is Model.spawn:
            model._call.engine(self._base.spawn, count, encode_optional(group))
        else:
            model.spawn(count, group)
        is_new = model.id > last_id
        if columns and is_new.sum() != count:
            raise InvalidError(f"`spawn` added {is_new.sum()} agents where {count} were given")
        for name, values in columns.items():
            column = getattr(model, name)
            given = self.layout.columns[name]._convert(values)
            column[is_new] = given.reshape(count, *column.shape[1:])
        model._call.give_genomes()

    def _group(self, model: Model, row: int) -> CData:
        assert self.layout.group
        return self._groups[int(model._call.storage(self.layout.group)[row])]

    def _measure(self, model: Model) -> None:
        if self._base.measure:
            model._call.engine(self._base.measure)
        for name, value in self.layout.statistics.items():
            result = getattr(model, name)()
            model._call.storage(value)[...] = (
                bool(result) if name in self.layout.endings else float(result)
            )

    def _draw(self, model: Model) -> None:
        model.draw(Canvas(model._call, self._legend))

    def _commands(self, role: str, after: CData) -> CData:
        methods = self.layout.methods(role).items()
        return self.array("evo_command", (self._command(role, *each) for each in methods), after)

    def _command(self, role: str, name: str, params: dict[str, Param[Any]]) -> Fields:
        struct = Struct(params.values())

        def run(model: Model, given: CData) -> None:
            arguments = {key: struct.value(given, param) for key, param in params.items()}
            result = getattr(model, name)(**arguments)
            if role == "report":
                text = encode(result)
                lib.evo_buffer_append(model._call.engine(lib.evo_step_output), text, len(text))

        if len(self._methods) == lib.EVOPY_MOST_COMMANDS:
            raise InvalidError(
                f"a model may have {len(self._methods)} commands and reports at most"
            )
        self._methods.append((run, role == "command"))
        return {
            "name": name,
            "run": lib.evopy_command(len(self._methods) - 1),
            "arguments": self.params(params.values(), struct),
            "arguments_size": struct.size,
            "help": summary_of(self.layout.members[name]),
        }


def _check_declarations(model: type[Model]) -> None:
    if model.__init__ is not Model.__init__:
        raise InvalidError(f"{model.__name__}.__init__ would never run; use `start` instead")
    for name, member in members_of(model).items():
        if isinstance(member, Param) and member.required:
            raise InvalidError(f"{name} cannot be required; only an argument can")
        is_declaration = isinstance(member, Param | Declaration)
        is_step = name == "step" and getattr(member, "_evosim", "?")[0] in ("rule", "phase")
        if (is_declaration or hasattr(member, "_evosim")) and hasattr(Model, name) and not is_step:
            raise InvalidError(f"{model.__name__}.{name} hides Model.{name}; rename it")
        if is_declaration and member.name != name:
            raise InvalidError(f"{model.__name__}.{name} needs a declaration of its own")


def _check_sizes(layout: Layout) -> None:
    for member in layout.members.values():
        for size in (getattr(member, key, None) for key in ("width", "height", "length")):
            if isinstance(member, Declaration) and isinstance(size, Param):
                param = layout.params.get(size.name)
                if param is None or param.live or param.type != "integer":
                    raise InvalidError(
                        f"{size.name} sizes {member.name}, so it must be a whole-number"
                        " parameter with live=False"
                    )


def _on_call(
    method: Callable[..., object], may_change: bool, step: CData, *given: object
) -> object:
    host = ffi.from_handle(lib.evo_step_user(step))
    return host._visit(step, partial(method, host), may_change, *given)


def _on_group(step: CData, row: int) -> CData:
    return _on_call(Host._group, False, step, row) or ffi.NULL


def _on_command(step: CData, arguments: CData, index: int) -> None:
    host = ffi.from_handle(lib.evo_step_user(step))
    host._visit(step, *host._methods[index], arguments)


def _on_check(state: CData, error: CData) -> int:
    host = subject.get()[0]
    if host._base.check and (status := host._base.check(state, error)):
        return int(status)
    host._run(Call(host.layout, state, None, may_change=False), host._check)
    return 0


extern("on_check", _on_check, lib.EVO_CALLBACK)
extern("on_layout", partial(_on_call, Host._lay_out, False))
extern("on_start", partial(_on_call, Host._start, True))
extern("on_step", partial(_on_call, Host._step, True))
extern("on_phase", partial(_on_call, Host._phase, True))
extern("on_print", partial(_on_call, Host._print, False))
extern("on_fault", partial(_on_call, Host._fault, False))
extern("on_spawn", partial(_on_call, Host._spawn, True))
extern("on_measure", partial(_on_call, Host._measure, False))
extern("on_draw", partial(_on_call, Host._draw, False))
extern("on_group", _on_group)
extern("evopy_on_command", _on_command)


class _Installer:
    """Gives every registry a model's rules as they were first translated, in any process."""

    def __init__(self, pickled: bytes | None = None) -> None:
        self.translation: Translation | None = cloudpickle.loads(pickled) if pickled else None

    def __call__(self, target: CData, name: str, model: type[Model]) -> Host:
        _check_declarations(model)
        if self.translation is None and world.needs_compiling(model):
            self.translation = world.translate(model, name)
        return Host(target, name, model, self.translation)

    def __reduce__(self) -> tuple[Any, ...]:
        # The globals that the rules took may have changed since, so the C itself travels.
        sent = self.translation and replace(self.translation, names=None)
        return _Installer, (cloudpickle.dumps(sent),)


def _is_stale(extension: _registry.Extension) -> bool:
    translation = (
        extension.install.translation if isinstance(extension.install, _Installer) else None
    )
    return translation is not None and translation.is_stale()


_extensions: weakref.WeakValueDictionary[type, _registry.Extension] = weakref.WeakValueDictionary()


def extension_for(model: type[Model]) -> _registry.Extension:
    """The class's entry for a registry. The first use of a class also registers it."""
    if not (isinstance(model, type) and issubclass(model, Model)):
        raise TypeError(f"expected a subclass of evosim.Model, not {model!r}")
    extension = _extensions.get(model)
    if extension is None or _is_stale(extension):
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", model.__name__).lower()
        name = vars(model).get("name", words)
        extension = _registry.Extension("model", name, model, _Installer())
        _registry.add(extension)
        _extensions[model] = extension
    return extension


def register_model(model: ModelClass) -> ModelClass:
    """Lets `World` and `load` know a `Model` by its name, as any use of the class does too."""
    _extensions.pop(model, None)
    extension_for(model)
    return model
