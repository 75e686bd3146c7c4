"""What running rules print, or fail at. Their C knows each such place only by a number.

So a model whose lines have only moved is not compiled again.
"""

import struct
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .._bridge import Array
from .marks import Source
from .values import Type


@dataclass(frozen=True)
class Check:
    source: Source
    line: int
    #: What the rule runs for: "agent", "cell" or "child of agent".
    subject: str
    error: type[Exception]
    #: `{}` stands for the number at fault.
    message: str

    def exception(self, who: int, number: float, time: int) -> Exception:
        shown = int(number) if number.is_integer() and abs(number) < 1e18 else number
        message = self.message.replace("{}", str(shown), 1)
        circumstances = f"for {self.subject} {who}, at time {time}"
        return self.error(self.source.locate(self.line, f"{message} ({circumstances})"))


@dataclass(frozen=True)
class Piece:
    """A value within a line, with the conversion and the format of an f-string."""

    type: Type
    conversion: str = ""
    format: str = ""

    def show(self, words: Iterator[int]) -> str:
        return self.text(_read(self.type, words))

    def text(self, value: object) -> str:
        converted = {"r": repr, "a": ascii, "s": str}.get(self.conversion, lambda same: same)(value)
        return format(converted, self.format)


#: One call of `print`.
Line = tuple[str | Piece, ...]
Remark = Check | Line


@dataclass(frozen=True)
class _Named:
    text: str

    def __repr__(self) -> str:
        return self.text


def _read(type: Type, words: Iterator[int]) -> object:
    if type.item:
        return [_read(type.item, words) for _ in range(type.length)]
    if type.members:
        return {name: _read(each, words) for name, _, each in type.members}
    word = next(words)
    match type.kind:
        case "bool":
            return bool(word)
        case "float" | "float32":
            real = struct.unpack("d", struct.pack("q", word))[0]
            return real if type.kind == "float" else float(str(np.float32(real)))
        case "label":
            return type.labels[word]
        case "agent":
            return _Named(f"<agent {word}>" if word else "<nobody>")
        case "place":
            return _Named(f"<cell {word}>" if word >= 0 else "<outside>")
    return word


def show(remarks: Sequence[Remark], records: Array) -> None:
    """Prints what a phase said, in the order of ids. A record is who said it, and one word."""
    words = iter(records[np.argsort(records[:, 0], kind="stable"), 1].tolist())
    for number in words:
        line = remarks[number]
        assert isinstance(line, tuple)
        sys.stdout.write("".join(x if isinstance(x, str) else x.show(words) for x in line))
