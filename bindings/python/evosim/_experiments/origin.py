"""Where the runs of an experiment start, in a form that travels to workers."""

import hashlib
import os
import pickle
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from .._bridge import decode, listed
from .._config import Config, Source
from .._errors import InvalidError
from .._native import ffi, lib
from .._params import as_text
from .._registry import Registry
from .._selection import Selector
from .._world import World
from .fingerprint import fingerprints
from .inputs import files_read, plugin_digest
from .values import plain_each

_INERT = ("threads", "memory_limit")
_BUILT_IN = Registry()


class Origin:
    """A model, a file or a world as it is now, with the parameters that all runs share."""

    def __init__(self, source: Source | World, params: Mapping[str, Any]) -> None:
        self._params = params
        self._withheld: set[str] = set()
        self._named: set[str] = set()
        self._source: Source | World
        self._content: str | None = None
        #: What a scenario says, if anything.
        self.seed: int | None = None
        self.steps: int | None = None
        self._schedule_end: int | None = None
        if isinstance(source, World):
            self.model, self._source = source.model, source.copy()
            return
        config = Config(source, params.get("parts"))
        self.model = config.describe()
        self.seed = _number(lib.evo_config_seed, config)
        self.steps = _number(lib.evo_config_steps, config)
        self._schedule_end = _number(lib.evo_config_schedule_end, config)
        files = _inputs(config)
        if len(files) == 1 and files[0].is_file() and files[0].samefile(str(source)):
            source = files[0].read_bytes()  # Workers need not see it, and it may change under them.
        if isinstance(source, bytes):
            self._source, self._content = source, _digest([source])
        elif files:
            self._source = Path(str(source)).absolute()
            self._content = _digest_of(config, self._source)
        else:
            self._source = self.model

    def withhold(self, names: Iterable[str]) -> None:
        """Keeps settings that are meant for someone else from the world, unless it has them too."""
        self._withheld = set(names) - set(self.model.params)

    def check(self, params: Mapping[str, Any]) -> None:
        """Refuses an unknown name or a value out of range before any run is spent on it."""
        self._named |= self._python([params])
        if isinstance(self._source, World):
            self.create(0, params)
            return
        settings = self._with(params)
        config = Config(self._source, settings.pop("parts", None))
        texts = {key: value for key, value in settings.items() if not _is_code(value)}
        config.update({k: v for k, v in texts.items() if v is not None and k != "founder_genomes"})

    def check_length(self, steps: int, world: Callable[[], World]) -> None:
        """Refuses to run a world for too few steps to finish its schedule."""
        if self._schedule_end is not None:
            end = world().time + steps
            if end < self._schedule_end:
                raise InvalidError(
                    f"the schedule has an entry for step {self._schedule_end}, but the runs would "
                    f"end at step {end}; give more steps, or remove the entry"
                )

    def create(self, seed: int, params: Mapping[str, Any], lineage: bool = True) -> World:
        """Without `lineage`, a new world is spared a family tree that nobody would see."""
        settings = {"threads": 1, **self._with(params)}
        if not isinstance(self._source, World):
            if not lineage and not self._content and "lineage_traits" not in settings:
                settings.setdefault("lineage", "off")
            world = World(self._source, seed=seed, **settings)
            if isinstance(self._source, Path):
                self._check_files(self._source, settings.get("parts"))
            return world
        world = self._source.copy()
        world.reseed(seed)
        world.set(**settings)
        return world

    def _check_files(self, source: Path, parts: Any) -> None:
        with files_read(False):  # They count as the source, wherever it is moved.
            if _digest_of(Config(source, parts), source) != self._content:
                raise InvalidError(f"the files of {source} are not as they were at the start")

    def restore(self, snapshot: bytes, params: Mapping[str, Any]) -> World:
        """A world that a run saved, with the settings that a snapshot does not hold."""
        settings = {"threads": 1, **self._inherited(), **self._with(params)}
        kept = {key: settings.get(key) for key in ("threads", "memory_limit", "lineage")}
        selection = settings.get("selection")
        return World(snapshot, selection=selection if _is_code(selection) else None, **kept)

    def runs_python(self, varied: Iterable[Mapping[str, Any]]) -> bool:
        """Whether steps call Python, which would hold threads to one core."""
        given = [self._inherited(), self._params, *varied]
        names, host = self._python(given), self.model._host
        if host and not (host.steps_in_python or host.layout.statistics):
            names.discard(self.model.name)
        return bool(names) or any(_is_code(each.get("selection")) for each in given)

    def settings(self, varied: Iterable[Mapping[str, Any]], has_protocol: bool) -> dict[str, Any]:
        """All about it that decides results."""
        shared, content = {**self._inherited(), **self._params}, self._content
        if isinstance(self._source, World):  # Its hash leaves out its schedule and family tree.
            content = _digest([self._source.to_bytes()])
        extensions = self.model._registry.needed_by(self.model.name)
        if not (has_protocol or content or self._may_name_code([shared, *varied])):
            extensions = []
        rules = self.model.rules_version
        plugins = {
            Path(e.name).name: plugin_digest(e.name) for e in extensions if e.kind == "plugin"
        }
        code = {x.name: fingerprints(x.definition) for x in extensions if x.kind != "plugin"}
        translation = self.model._host.translation if self.model._host else None
        if translation and translation.is_stale():  # Its rules are not what the globals say.
            code[self.model.name]["its rules"] = _digest([translation.text.encode()])
        return {
            "world": self.model.name,
            "rules_version": {"the model": rules, **plugins} if plugins else rules,
            "source": content,
            "params": plain_each({key: shared[key] for key in shared if key not in _INERT}),
            **{f"code of {name}": digests for name, digests in code.items()},
        }

    def _may_name_code(self, given: Iterable[Mapping[str, Any]]) -> bool:
        """Whether its model, or a selector or race that a setting names, may not be built in."""
        texts = {name for name, each in self.model.params.items() if each.type in ("text", "list")}
        # A model may hide a built-in one, so names are compared by their addresses.
        built_in, known = (
            set(map(lib.evo_model_name, listed(lib.evo_registry_model, each.handle.pointer)))
            for each in (_BUILT_IN, self.model._registry)
        )
        is_built_in = self.model.name in map(decode, built_in & known)
        return not is_built_in or any(each.keys() & {"selection", *texts} for each in given)

    def __getstate__(self) -> tuple[dict[str, Any], list[bytes]]:
        """Selectors and races that no setting names travel if they can, for a protocol to use.

        One that cannot be pickled, or imported by a worker, must not fail runs that never use it.
        """
        known = self.model._registry
        needed, spares = known.needed_by(self.model.name, self._named), []
        for extension in known.needed_by(self.model.name):
            if extension not in needed:
                with suppress(Exception):
                    spares.append(pickle.dumps(extension))
        model = replace(self.model, _registry=Registry(needed))
        source = model if self._source is self.model else self._source
        return vars(self) | {"model": model, "_source": source}, spares

    def __setstate__(self, state: tuple[dict[str, Any], list[bytes]]) -> None:
        vars(self).update(state[0])
        for spare in state[1]:
            with suppress(Exception):
                pickle.loads(spare)

    def _inherited(self) -> dict[str, Any]:
        selector = self._source._selector if isinstance(self._source, World) else None
        return {"selection": selector} if selector else {}

    def _with(self, params: Mapping[str, Any]) -> dict[str, Any]:
        merged = {**self._params, **params}
        names = sorted(merged, key=lambda name: name != "preset")
        return {name: merged[name] for name in names if name not in self._withheld}

    def _python(self, varied: Iterable[Mapping[str, Any]]) -> set[str]:
        """The names of the model, selectors and races in Python that some run uses."""
        given = [self._params, *varied]
        if isinstance(self._source, World):
            given.append(self._source.params)
        texts = (as_text(each[key]) for each in given for key in each if key in self.model.params)
        words = {word.partition(":")[0] for text in texts for word in text.split(",")}
        needed = self.model._registry.needed_by(self.model.name, words)
        return {each.name for each in needed if each.kind != "plugin"}


def describe_run(world: World, seed: int, params: Mapping[str, Any]) -> dict[str, Any]:
    """What is kept with a run's tables: how it began, with `params`, and how it ended."""
    return {
        "evosim": decode(lib.evo_version()),
        "world": world.model.name,
        "rules_version": world.model.rules_version,
        "seed": seed,
        "params": params,
        "step": world.time,
        "hash": world.hash,
        # A model in Python may have only cells.
        "extinct": world.extinct if world.model._host else world.population == 0,
    }


def _is_code(value: Any) -> bool:
    return callable(value) or isinstance(value, Selector)


def _number(function: Any, config: Config) -> int | None:
    number = ffi.new("uint64_t *")
    return int(number[0]) if function(config._pointer, number) else None


def _inputs(config: Config) -> list[Path]:
    return [Path(decode(file)) for file in listed(lib.evo_config_input, config._pointer)]


def _digest_of(config: Config, source: Path) -> str:
    """Of the files that were read. In a folder, names count too: kingdom, species and file."""
    parts: list[bytes] = []
    for path in filter(Path.is_file, _inputs(config)):
        if not (path.samefile(source) or lib.evo_config_resumes(config._pointer)):
            parts += map(os.fsencode, (path.parent.resolve() / path.name).parts[-3:])
        parts.append(path.read_bytes())
    return _digest(parts)


def _digest(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:16]
