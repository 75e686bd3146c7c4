"""Where the runs of an experiment start, in a form that travels to workers."""

import hashlib
import pickle
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from .._bridge import decode, listed
from .._config import Config, Source
from .._native import lib
from .._registry import Registry
from .._selection import Selector
from .._world import World
from .fingerprint import fingerprint, plain

_INERT = ("threads", "memory_limit")


class Origin:
    """A model, a file or a world as it is now, with the parameters that all runs share."""

    def __init__(self, source: Source | World, params: Mapping[str, Any]) -> None:
        # Every run reads them again, which would find an iterator empty.
        self._params = {k: list(v) if isinstance(v, Iterator) else v for k, v in params.items()}
        self._withheld: set[str] = set()
        self._named: set[str] = set()
        self._source: Source | World
        self._content: str | None
        if isinstance(source, World):
            self.model, self._source, self._content = source.model, source.copy(), source.hash
            return
        config = Config(source, params.get("parts"))
        self.model = config.describe()
        files = [Path(decode(file)) for file in listed(lib.evo_config_input, config._pointer)]
        if isinstance(source, bytes):
            self._source, self._content = source, _digest([source])
        elif files:
            contents = [file.read_bytes() for file in files if file.is_file()]
            whole = len(files) == 1 and files[0].is_file() and files[0].samefile(str(source))
            # Workers need not see a lone file, and it may change under them.
            self._source = contents[0] if whole else Path(str(source)).absolute()
            self._content = _digest(contents)
        else:
            self._source, self._content = self.model, None

    def withhold(self, names: Iterable[str]) -> None:
        """Keeps settings that are meant for someone else from the world, unless it has them too."""
        self._withheld = set(names) - set(self.model.params)

    def check(self, params: Mapping[str, Any]) -> None:
        """Refuses an unknown name or a value out of range before any run is spent on it."""
        self._named |= self._python([params]).keys()
        if isinstance(self._source, World):
            self.create(0, params)
            return
        settings = self._with(params)
        config = Config(self._source, settings.pop("parts", None))
        texts = {key: value for key, value in settings.items() if not _is_code(value)}
        config.update({k: v for k, v in texts.items() if v is not None and k != "founder_genomes"})

    def create(self, seed: int, params: Mapping[str, Any], lineage: bool = True) -> World:
        """Without `lineage`, a new world is spared a family tree that nobody would see."""
        settings = {"threads": 1, **self._with(params)}
        if not isinstance(self._source, World):
            if not lineage and not self._content and "lineage_traits" not in settings:
                settings.setdefault("lineage", "off")
            return World(self._source, seed=seed, **settings)
        world = self._source.copy()
        world.reseed(seed)
        world.set(**settings)
        return world

    def restore(self, snapshot: bytes, params: Mapping[str, Any]) -> World:
        """A world that a run saved, with the settings that a snapshot does not hold."""
        settings = {"threads": 1, **self._inherited(), **self._with(params)}
        kept = {key: settings.get(key) for key in ("threads", "memory_limit", "lineage")}
        selection = settings.get("selection")
        return World(snapshot, selection=selection if _is_code(selection) else None, **kept)

    def runs_python(self, varied: Iterable[Mapping[str, Any]]) -> bool:
        """Whether steps call Python, which would hold threads to one core."""
        given = [self._inherited(), self._params, *varied]
        return bool(self._python(given)) or any(_is_code(each.get("selection")) for each in given)

    def settings(self, varied: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
        """All about it that decides results."""
        shared = {**self._inherited(), **self._params}
        return {
            "world": self.model.name,
            "rules_version": self.model.rules_version,
            "source": self._content,
            "params": plain({key: shared[key] for key in shared if key not in _INERT}),
            **{f"code of {name}": fingerprint(code) for name, code in self._python(varied).items()},
        }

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

    def _python(self, varied: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
        """The model, selectors and races in Python that some run uses."""
        given = [self._params, *varied]
        if isinstance(self._source, World):
            given.append(self._source.params)
        values = (plain(value) for params in given for value in params.values())
        texts = (str(item) for v in values for item in (v if isinstance(v, list) else [v]))
        words = {word.partition(":")[0] for text in texts for word in text.split(",")}
        needed = self.model._registry.needed_by(self.model.name, words)
        return {each.name: each.definition for each in needed if each.kind != "plugin"}


def describe_run(world: World, seed: int, params: Mapping[str, Any]) -> dict[str, Any]:
    """What is kept with a run's tables: how it began, with `params`, and how it ended."""
    return {
        "evosim": decode(lib.evo_version()),
        "world": world.model.name,
        "rules_version": world.model.rules_version,
        "seed": seed,
        "params": plain(params),
        "step": world.time,
        "hash": world.hash,
        "extinct": world.population == 0,
    }


def _is_code(value: Any) -> bool:
    return callable(value) or isinstance(value, Selector)


def _digest(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:16]
