"""What a model declares: its parameters, presets, tables, commands and statistics."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

import pandas as pd

from . import _registry
from ._bridge import CData, decode, listed
from ._native import lib
from ._params import Param, read_param
from ._registry import Registry

if TYPE_CHECKING:
    from ._hosting import Host


@dataclass(frozen=True)
class Command:
    """A command or a report."""

    help: str
    arguments: dict[str, Param[Any]]


@dataclass(frozen=True)
class Legend:
    """One entry of a picture's key. `colour` is written "#rrggbb"."""

    name: str
    glyph: str
    colour: str


@dataclass(frozen=True, eq=False, repr=False)
class Description:
    """A model, as `describe` and `World.model` give it. `World` takes one in place of a name.

    It pickles with the Python models, selectors, races and plug-ins that its worlds may need.
    """

    name: str
    help: str
    rules_version: int
    params: dict[str, Param[Any]]
    presets: dict[str, str]
    tables: dict[str, str]
    commands: dict[str, Command]
    reports: dict[str, Command]
    importers: dict[str, str]
    statistics: tuple[str, ...]
    legend: tuple[Legend, ...]
    _registry: Registry = field(repr=False)

    @property
    def _host(self) -> "Host | None":
        """What runs it, if it is written in Python."""
        return cast("Host | None", self._registry.installed.get(("model", self.name)))

    def to_frame(self) -> pd.DataFrame:
        """The parameters, one a row."""
        columns = ["name", "type", "default", "min", "max", "choices", "live", "help"]
        rows = [[getattr(param, column) for column in columns] for param in self.params.values()]
        return pd.DataFrame(rows, columns=columns, dtype=object).set_index("name")

    def __repr__(self) -> str:
        lines = [f"{self.name}: {self.help}"]
        lines += [f"  {name}={each.default!r}: {each.help}" for name, each in self.params.items()]
        for topic in ("presets", "tables", "commands", "reports", "statistics"):
            if entries := getattr(self, topic):
                lines.append(f"{topic}: {', '.join(entries)}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return self.to_frame().to_html(na_rep="")

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.name, self._registry.needed_by(self.name))


def _restore(name: str, extensions: list[_registry.Extension]) -> Description:
    source = _registry.current().including(extensions)
    known = listed(lib.evo_registry_model, source.handle.pointer)
    return read_model(next(m for m in known if decode(lib.evo_model_name(m)) == name), source)


def _read_params(function: Any, owner: CData) -> dict[str, Param[Any]]:
    return {param.name: param for param in map(read_param, listed(function, owner))}


def read_model(model: CData, source: Registry) -> Description:
    def helps(function: Any) -> dict[str, str]:
        return {decode(each.name): decode(each.help) for each in listed(function, model)}

    def commands(function: Any) -> dict[str, Command]:
        return {
            decode(each.name): Command(
                decode(each.help), _read_params(lib.evo_command_argument, each)
            )
            for each in listed(function, model)
        }

    described = Description(
        name=decode(lib.evo_model_name(model)),
        help=decode(lib.evo_model_help(model)),
        rules_version=lib.evo_model_rules_version(model),
        params=_read_params(lib.evo_model_param, model),
        presets=helps(lib.evo_model_preset),
        tables=helps(lib.evo_model_table),
        commands=commands(lib.evo_model_command),
        reports=commands(lib.evo_model_report),
        importers=helps(lib.evo_model_importer),
        statistics=tuple(map(decode, listed(lib.evo_model_statistic, model))),
        legend=tuple(
            Legend(
                decode(each.name), each.glyph.decode("latin-1").strip("\0"), f"#{each.colour:06x}"
            )
            for each in listed(lib.evo_model_legend, model)
        ),
        _registry=source,
    )
    # The library knows a list only as texts.
    for name, param in described._host.layout.params.items() if described._host else ():
        if param.type == "list":
            described.params[name].default = list(param.default)
    return described


def models() -> dict[str, Description]:
    """Every model that `World` knows by name."""
    source = _registry.current()
    known = listed(lib.evo_registry_model, source.handle.pointer)
    return {each.name: each for each in (read_model(model, source) for model in known)}
