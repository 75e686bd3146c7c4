"""From a name, a file or a class, and keywords, to a new world."""

from collections.abc import Iterable, Mapping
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
)
from ._description import Description, read_model
from ._errors import InvalidError
from ._genome import Genome, genome_array
from ._handle import Handle, LockedHandle
from ._hosting import extension_for
from ._model import Model
from ._native import ffi, lib
from ._params import as_text
from ._registry import Extension

Source: TypeAlias = PathLike | bytes | Description | type[Model]


class Config:
    def __init__(
        self,
        source: Source,
        parts: Iterable[str] | None = None,
        extensions: Iterable[Extension] = (),
    ) -> None:
        if isinstance(source, Description):
            extensions, source = source._registry.needed_by(source.name), source.name
        elif isinstance(source, type):
            own = extension_for(source)
            extensions, source = [own], own.name
        self.registry = _registry.current().including(extensions)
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

    def start(self, seed: int | None) -> LockedHandle:
        own = ffi.new("uint64_t *")
        if seed is None and lib.evo_config_seed(self._pointer, own):
            seed = own[0]
        name = decode(lib.evo_model_name(lib.evo_config_model(self._pointer)))
        with acting_on(self.registry.installed.get(("model", name))):
            made = create("evo_world", lib.evo_world_create, self._pointer, seed_number(seed))
        return LockedHandle(made, lib.evo_world_destroy)

    def warnings(self) -> list[str]:
        return list(map(decode, listed(lib.evo_config_warning, self._pointer)))


def describe(source: Source) -> Description:
    """The model of anything that `World` takes: its parameters, commands and statistics."""
    return Config(source).describe()
