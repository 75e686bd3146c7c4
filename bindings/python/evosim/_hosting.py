"""Giving the engine a Python model: its definition, and the callbacks that run its methods."""

import re
import weakref
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from . import _registry, _spawning
from ._bridge import CData, call, decode, encode, extern, postpone, subject
from ._call import Call
from ._canvas import Canvas
from ._declarations import Declaration, Grid, Stored
from ._descriptors import Descriptors, Fields
from ._errors import InvalidError
from ._layout import Layout, Struct, summary_of
from ._model import Model
from ._native import ffi, lib
from ._params import Param

ModelClass = TypeVar("ModelClass", bound=type[Model])

_READ_ONLY = (
    "A column's array is read-only once the column has been assigned, or rows added or removed:"
    " read the column again. Only `start`, `step`, `spawn` and commands may write."
)


class Host(Descriptors):
    def __init__(self, name: str, model: type[Model]) -> None:
        super().__init__()
        self._model, self.layout = model, Layout(model)
        self._check_declarations()
        self.has_own_spawn = model.spawn is not Model.spawn
        #: What runs each command and report, and whether it may change the world.
        self._methods: list[tuple[Callable[..., object], bool]] = []
        layout = self.layout
        fields = {
            "size": ffi.sizeof("evo_model_def"),
            "name": name,
            "help": summary_of(model),
            "rules_version": model.rules_version,
            "state_size": layout.state.size,
            "user": self.keep(ffi.new_handle(self)),
            "rollback": True,
            "params": self.params(layout.params.values(), layout.state),
            "presets": self.presets(model.presets),
            "tables": self.tables(layout),
            "commands": self._commands("command"),
            "reports": self._commands("report"),
            "legend": self.legend(model.legend),
            "causes": self.texts(model.causes),
            "encounters": self.texts(model.encounters),
            "milestones": self.texts(model.milestones),
            "check": lib.on_check,
            "layout": lib.on_layout,
            "start": lib.on_start,
            "step": lib.on_step,
            "spawn": lib.on_spawn,
            "measure": lib.on_measure if layout.statistics else ffi.NULL,
            "draw": lib.on_draw,
            "group": lib.on_group if layout.group else ffi.NULL,
        }
        self._groups = self.texts(layout.group.labels if layout.group else ())
        self.definition = ffi.new("evo_model_def *", self.fields(fields))

    def _check_declarations(self) -> None:
        model, layout = self._model, self.layout
        if model.start is Model.start or model.step is Model.step:
            raise InvalidError(f"{model.__name__} needs a `start` and a `step`")
        if model.__init__ is not Model.__init__:
            raise InvalidError(f"{model.__name__}.__init__ would never run; use `start` instead")
        for each in layout.params.values():
            if each.required:
                raise InvalidError(f"{each.name} cannot be required; only an argument can")
        for name, member in layout.members.items():
            is_declaration = isinstance(member, Param | Declaration)
            if (is_declaration or hasattr(member, "_evosim")) and hasattr(Model, name):
                raise InvalidError(f"{model.__name__}.{name} hides Model.{name}; rename it")
            if is_declaration and member.name != name:
                raise InvalidError(f"{model.__name__}.{name} needs a declaration of its own")
        for member in layout.members.values():
            for size in (getattr(member, key, None) for key in ("width", "height", "length")):
                if isinstance(member, Declaration) and isinstance(size, Param):
                    param = layout.params.get(size.name)
                    if param is None or param.live or param.type != "integer":
                        raise InvalidError(
                            f"{size.name} sizes {member.name}, so it must be a whole-number"
                            " parameter with live=False"
                        )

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
        for index, table in enumerate(self.layout.tables):
            if isinstance(table, Grid):
                sides = visit.size(table.width), visit.size(table.height)
                visit.engine(lib.evo_step_size_grid, index, *sides)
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
        for stored in [*cells, *layout.values]:
            model._call.write(stored, stored.initial or 0)
        model._call.founding_after = 0
        model.start()
        model._call.give_genomes()

    def _step(self, model: Model) -> None:
        model.step()

    def _spawn(self, model: Model, count: int, text: CData) -> None:
        group, columns = _spawning.read(decode(text) if text else None)
        last_id = model._call.founding_after = int(model.id.max(initial=0))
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
        for name, value in self.layout.statistics.items():
            number = float(getattr(model, name)())
            model._call.storage(value)[...] = number

    def _draw(self, model: Model) -> None:
        model.draw(Canvas(model._call, dict(model.legend)))

    def _commands(self, role: str) -> CData:
        methods = self.layout.methods(role).items()
        return self.array("evo_command", (self._command(role, *each) for each in methods))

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
    host._run(Call(host.layout, state, None, may_change=False), host._check)
    return 0


extern("on_check", _on_check, lib.EVO_CALLBACK)
extern("on_layout", partial(_on_call, Host._lay_out, False))
extern("on_start", partial(_on_call, Host._start, True))
extern("on_step", partial(_on_call, Host._step, True))
extern("on_spawn", partial(_on_call, Host._spawn, True))
extern("on_measure", partial(_on_call, Host._measure, False))
extern("on_draw", partial(_on_call, Host._draw, False))
extern("on_group", _on_group)
extern("evopy_on_command", _on_command)


def _install(target: CData, name: str, model: type[Model]) -> Host:
    host = Host(name, model)
    call(lib.evo_registry_add_model, target, host.definition)
    return host


_extensions: weakref.WeakValueDictionary[type, _registry.Extension] = weakref.WeakValueDictionary()


def extension_for(model: type[Model]) -> _registry.Extension:
    """The class's entry for a registry. The first use of a class also registers it."""
    if not (isinstance(model, type) and issubclass(model, Model)):
        raise TypeError(f"expected a subclass of evosim.Model, not {model!r}")
    extension = _extensions.get(model)
    if extension is None:
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", model.__name__).lower()
        extension = _registry.Extension("model", vars(model).get("name", words), model, _install)
        _registry.add(extension)
        _extensions[model] = extension
    return extension


def register_model(model: ModelClass) -> ModelClass:
    """Lets `World` and `load` know a `Model` by its name, as any use of the class does too."""
    _extensions.pop(model, None)
    extension_for(model)
    return model
