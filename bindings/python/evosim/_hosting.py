"""Giving the engine a Python model: its definition, and the callbacks that run its methods."""

import re
import weakref
from collections.abc import Callable
from types import TracebackType
from typing import Any, TypeVar

from . import _registry
from ._bridge import CData, call, callback, encode, postpone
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


class Host(Descriptors):
    def __init__(self, name: str, model: type[Model]) -> None:
        super().__init__()
        self._model, self._layout = model, Layout(model)
        self._check_declarations()
        layout = self._layout
        fields = {
            "size": ffi.sizeof("evo_model_def"),
            "name": name,
            "help": summary_of(model),
            "rules_version": model.rules_version,
            "state_size": layout.state.size,
            "params": self.params(layout.params.values(), layout.state),
            "presets": self.presets(model.presets),
            "tables": self.tables(layout),
            "commands": self._commands("command"),
            "reports": self._commands("report"),
            "legend": self.legend(model.legend),
            "causes": self.texts(model.causes),
            "encounters": self.texts(model.encounters),
            "milestones": self.texts(model.milestones),
            "check": self.keep(callback("evo_status(void *, evo_error *)", self._check)),
            "layout": self._callback(self._lay_out),
            "start": self._callback(self._start, may_change=True),
            "step": self._callback(lambda model: model.step(), may_change=True),
            "spawn": self._callback(self._spawn, "size_t", "char *", may_change=True),
            "measure": self._callback(self._measure) if layout.statistics else ffi.NULL,
            "draw": self._callback(self._draw),
        }
        self.definition = ffi.new("evo_model_def *", self.fields(fields))

    def _check_declarations(self) -> None:
        model, layout = self._model, self._layout
        if model.start is Model.start or model.step is Model.step:
            raise InvalidError(f"{model.__name__} needs a `start` and a `step`")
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

    def _run(self, visit: Call, method: Callable[..., object], *arguments: object) -> None:
        model = object.__new__(self._model)
        vars(model)["_call"] = visit
        try:
            method(model, *arguments)
            visit.finish()
        finally:
            visit.close()

    def _callback(
        self, method: Callable[..., object], *kinds: str, may_change: bool = False
    ) -> CData:
        def run(step: CData, *arguments: object) -> None:
            visit = Call(self._layout, lib.evo_step_state(step), step, may_change)
            try:
                self._run(visit, method, *arguments)
            except BaseException as exception:
                postpone(exception)
                # A command that is refused before it has changed anything leaves a sound world.
                status = lib.EVO_CALLBACK if visit.has_changed else lib.EVO_INVALID
                lib.evo_step_fail(step, status, b"the model raised an exception")

        def fail(_: type, exception: BaseException, traceback: TracebackType | None) -> None:
            postpone(exception.with_traceback(traceback))

        return self.keep(
            ffi.callback(f"void({', '.join(('evo_step *', *kinds))})", run, onerror=fail)
        )

    def _check(self, state: CData, error: CData) -> None:
        self._run(Call(self._layout, state, None, may_change=False), lambda model: model.check())

    def _lay_out(self, model: Model) -> None:
        visit = model._call
        for index, table in enumerate(self._layout.tables):
            if isinstance(table, Grid):
                sides = visit.size(table.width), visit.size(table.height)
                visit.engine(lib.evo_step_size_grid, index, *sides)
            for column in self._layout.columns_of(table):
                if column.length is not None:
                    size = encode(column.name), visit.size(column.length)
                    visit.engine(lib.evo_step_size_column, index, *size)

    def _start(self, model: Model) -> None:
        layout = self._layout
        cells: list[Stored] = [
            each for each in layout.columns.values() if isinstance(each.table, Grid)
        ]
        stored: Stored
        for stored in [*cells, *layout.values]:
            model._call.write(stored, stored.initial or 0)
        model.start()
        self._give_genomes(model, 0)

    def _spawn(self, model: Model, count: int, group: CData) -> None:
        last_id = model.id.max(initial=0)
        model.spawn(count, ffi.string(group).decode() if group else None)
        self._give_genomes(model, int((model.id <= last_id).sum()))

    def _give_genomes(self, model: Model, first: int) -> None:
        visit = model._call
        if visit.engine(lib.evo_step_founder_genome_count):
            visit.release(None)
            for index, row in enumerate(range(first, len(model))):
                genome = visit.engine(lib.evo_step_founder_genome, index)
                visit.engine(lib.evo_step_set_genome, row, genome)

    def _measure(self, model: Model) -> None:
        for name, value in self._layout.statistics.items():
            number = float(getattr(model, name)())
            model._call.storage(value)[...] = number

    def _draw(self, model: Model) -> None:
        model.draw(Canvas(model._call, dict(model.legend)))

    def _commands(self, role: str) -> CData:
        methods = self._layout.methods(role).items()
        return self.array("evo_command", (self._command(role, *each) for each in methods))

    def _command(self, role: str, name: str, params: dict[str, Param[Any]]) -> Fields:
        struct = Struct(params.values())

        def run(model: Model, given: CData) -> None:
            arguments = {key: struct.value(given, param) for key, param in params.items()}
            result = getattr(model, name)(**arguments)
            if role == "report":
                text = encode(result)
                lib.evo_buffer_append(model._call.engine(lib.evo_step_output), text, len(text))

        return {
            "name": name,
            "run": self._callback(run, "void *", may_change=role == "command"),
            "arguments": self.params(params.values(), struct),
            "arguments_size": struct.size,
            "help": summary_of(self._layout.members[name]),
        }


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
