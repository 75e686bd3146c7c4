"""From a name, a file or a class, and keywords, to a new world."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from typing import TypeAlias

from . import _registry
from ._bridge import (
    CData,
    PathLike,
    acting_on,
    call,
    create,
    decode,
    encode,
    encode_optional,
    encode_path,
    input_path,
    listed,
    seed_number,
    whole,
)
from ._description import Description, read_model
from ._errors import CallbackError, InvalidError
from ._genome import Genome, genome_array
from ._handle import Handle, LockedHandle
from ._hosting import extension_for
from ._model import Model
from ._native import ffi, lib
from ._params import as_text
from ._registry import Extension

Source: TypeAlias = PathLike | bytes | Description | type[Model]

_USUAL_STEPS = 1000


class Config:
    def __init__(
        self,
        source: Source,
        parts: Iterable[str] | None = None,
        extensions: Iterable[Extension] = (),
    ) -> None:
        self._described = source if isinstance(source, Description) else None
        if isinstance(source, Description):
            extensions, source = source._registry.needed_by(source.name), source.name
        elif isinstance(source, type) and "_parent" in vars(source):
            source = source.name  # It is one of `evosim.worlds`, unchanged.
        elif isinstance(source, type):
            own = extension_for(source)
            extensions, source = [own], own.name
        spare = self._described._registry if self._described else None
        self.registry = _registry.current().including(extensions, spare)
        taken = encode_optional(None if parts is None else as_text(parts))
        models = self.registry.handle.pointer
        if isinstance(source, bytes):
            contents = source, len(source), b"<bytes>"
            made = create("evo_config", lib.evo_config_parse, models, *contents, taken)
        else:
            made = create("evo_config", lib.evo_config_open, models, encode_path(source), taken)
        self._handle = Handle(made, lib.evo_config_destroy)
        for file in listed(lib.evo_config_input, made):
            input_path(decode(file))

    @property
    def _pointer(self) -> CData:
        return self._handle.pointer

    def describe(self) -> Description:
        if self._described and self._described._registry is self.registry:
            return self._described
        return read_model(lib.evo_config_model(self._pointer), self.registry)

    def get(self, key: str) -> str:
        return decode(lib.evo_config_get(self._pointer, encode(key)))

    def update(self, settings: Mapping[str, object]) -> None:
        for key, value in settings.items():
            call(lib.evo_config_set, self._pointer, encode(key), encode(as_text(value)))

    def set_founder_genomes(self, genomes: Iterable[Genome]) -> None:
        kept = list(genomes)
        if not kept:
            raise InvalidError("founder_genomes is empty; leave it out to have random founders")
        call(lib.evo_config_set_founder_genomes, self._pointer, genome_array(kept), len(kept))

    def _seed(self, seed: int | None) -> int:
        own = ffi.new("uint64_t *")
        has_own = seed is None and lib.evo_config_seed(self._pointer, own)
        return seed_number(own[0] if has_own else seed)

    def _acting(self) -> AbstractContextManager[None]:
        name = decode(lib.evo_model_name(lib.evo_config_model(self._pointer)))
        return acting_on(self.registry.installed.get(("model", name)))

    def start(self, seed: int | None) -> LockedHandle:
        with self._acting():
            made = create("evo_world", lib.evo_world_create, self._pointer, self._seed(seed))
        return LockedHandle(made, lib.evo_world_destroy)

    def check(self, seed: int | None, steps: int | None) -> None:
        count = ffi.new("uint64_t *", _USUAL_STEPS)
        lib.evo_config_steps(self._pointer, count)
        steps = count[0] if steps is None else whole("steps", steps)
        seed = self._seed(seed)
        try:
            with self._acting():
                call(lib.evo_config_check, self._pointer, seed, steps)
        except CallbackError as error:
            raise CallbackError(f"{error} (seed {seed})") from None

    def warnings(self) -> list[str]:
        return list(map(decode, listed(lib.evo_config_warning, self._pointer)))


def describe(source: Source) -> Description:
    """The model of anything that `World` takes: its parameters, commands and statistics."""
    return Config(source).describe()


def check(
    source: Source,
    /,
    *,
    steps: int | None = None,
    seed: int | None = None,
    preset: str | None = None,
    founder_genomes: Iterable[Genome] | None = None,
    parts: Iterable[str] | None = None,
    **params: object,
) -> None:
    """Tests that a seed gives one history, as the command `evosim check` does.

    It runs anything that `World` takes several ways side by side: with rows and neighbours
    shuffled, on several threads, without vector instructions, and saved and loaded as it goes.
    `steps` is by default a scenario's own, or else 1,000. Ctrl-C waits for a world in C to finish.

    Raises:
        CallbackError: The histories differ. The message names the first phase and field that do.
    """
    config = Config(source, parts)
    config.update(({} if preset is None else {"preset": preset}) | params)
    if founder_genomes is not None:
        config.set_founder_genomes(founder_genomes)
    config.check(seed, steps)
