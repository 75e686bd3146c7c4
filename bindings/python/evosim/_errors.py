"""The exceptions that evosim raises."""


class Error(Exception):
    """The base of them all."""


class InvalidError(Error, ValueError):
    """An argument, name or parameter value is wrong. Nothing was changed."""


class BadFileError(Error, ValueError):
    """Input is cut off, inconsistent or of an unknown format."""


class FileError(Error, OSError):
    """The system could not read or write a file."""


class OutOfMemoryError(Error, MemoryError):
    """The machine's memory, or the world's `memory_limit`, is too small."""


class CallbackError(Error):
    """A model, selector or race broke its contract."""


class BusyError(Error):
    """The call came from inside one of the same object's callbacks."""


class FailedError(Error):
    """An earlier error left the object half changed. A world's tables can still be read."""
