"""The one refusal, and the wording that its messages share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

Interface = Literal["python", "command", "cell"]
_interface: ContextVar[Interface] = ContextVar("interface", default="python")


class InputError(ValueError):
    """Says what is wrong with the input, where, and how to fix it."""


@contextmanager
def speaking_to(interface: Interface) -> Iterator[None]:
    """Spell the options in messages as the user of this interface types them."""
    token = _interface.set(interface)
    try:
        yield
    finally:
        _interface.reset(token)


def option(name: str, value: str | None = None) -> str:
    """An option, ready to paste."""
    interface = _interface.get()
    if interface == "python":
        return name if value is None else f"{name}={value!r}"
    if interface == "cell":
        doubled = (value or "").replace('"', '""')
        return f"the {name} argument" if value is None else f'"{doubled}" as the {name} argument'
    if value is None:
        return f"--{name}"
    if all(character.isalnum() or character in ".,-_/" for character in value):
        return f"--{name} {value}"
    # Every shell reads double quotes, but POSIX shells expand a few characters inside them.
    if not set(value) & set('"$`\\!'):
        return f'--{name} "{value}"'
    return f"--{name} '" + value.replace("'", "'\\''") + "'"


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def quoted(text: str, longest: int = 60) -> str:
    return '"' + printable(text if len(text) <= longest else text[: longest - 3] + "...") + '"'


def listing(items: Iterable[str], most: int = 20) -> str:
    names = list(items)
    shown = ", ".join(quoted(name)[1:-1] for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
