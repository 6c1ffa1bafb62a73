"""The C library, whose signatures and constants are read from the tsp.h that ships beside it."""

from __future__ import annotations

import ctypes
import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from ._errors import BY_STATUS, Error, InvalidInputError

if TYPE_CHECKING:
    from numpy.typing import NDArray

FOLDER = Path(__file__).resolve().parent
HEADER = re.sub(r"//.*", "", (FOLDER / "tsp.h").read_text(encoding="utf-8"))
CONSTANTS = {name: int(value) for name, value in re.findall(r"(TSP_\w+) (?:= )?(\d+)", HEADER)}

_SCALARS: dict[str, Any] = {
    "void": None,
    "bool": ctypes.c_bool,
    "int": ctypes.c_int,
    "size_t": ctypes.c_size_t,
    "uint64_t": ctypes.c_uint64,
    "double": ctypes.c_double,
    **dict.fromkeys(re.findall(r"typedef \w[^(;]*\(\*(\w+)\)", HEADER), ctypes.c_void_p),
    **dict.fromkeys(re.findall(r"typedef enum \{[^}]*\} (\w+);", HEADER), ctypes.c_int),
}
# The other calls keep the GIL: they are over at once, and to win it back from a busy thread takes milliseconds.
_RELEASES_GIL = re.compile(
    r"solve$|tsp_solver_(solve_batch|heat_map|inventory)|_from_|_landscapes|problem_\w*(length|points|wind)"
)


class _Functions:
    """Binds each function at its first use. One that returns a status raises it."""

    def __init__(self, path: Path) -> None:
        self._holding, self._releasing = ctypes.PyDLL(str(path)), ctypes.CDLL(str(path))

    def __getattr__(self, name: str) -> Any:
        declaration = re.search(rf"^([\w ]+[ *]){name}\(([^)]*)\);", HEADER, re.MULTILINE)
        if declaration is None:
            raise AttributeError(f"tsp.h declares no {name}")
        result, parameters = declaration.groups()
        function = (self._releasing if _RELEASES_GIL.search(name) else self._holding)[name]
        function.restype = _c_type(result)
        function.argtypes = [_c_type(parameter) for parameter in parameters.split(",") if parameter != "void"]
        if result == "tsp_status ":
            function.errcheck = _check
        setattr(self, name, function)
        return function


def _c_type(declaration: str) -> Any:
    if "*" in declaration:
        return ctypes.c_char_p if "char *" in declaration else ctypes.c_void_p
    return _SCALARS[declaration.split()[0]]


def last_error(status: int) -> Error:
    """The exception for the `status` that this thread has just been given."""
    kind = next(kind for name, kind in BY_STATUS.items() if CONSTANTS[name] == status)
    error, count = kind(c.tsp_last_error().decode()), ctypes.c_size_t()
    error.stops = tuple(copied(c.tsp_last_error_stops(ctypes.byref(count)), count.value, np.uintp).tolist())
    error.needed = known(c.tsp_last_error_needed())
    return error


def _check(status: Any, _function: object, _arguments: object) -> Any:
    if status:
        raise last_error(status)


c = _Functions(FOLDER / "libtourloom.so")


class Handle(ctypes.c_void_p):
    """Owns what `make(*arguments, &out)` gives, and passes it to `free` in the end."""

    def __init__(self, free: Any, make: Any, *arguments: object) -> None:
        self._free = free
        make(*arguments, ctypes.byref(self))

    @classmethod
    def adopt(cls, free: Any, address: int | None) -> Handle:
        """Owns a handle that the library has already made."""
        handle = cls(free, lambda _out: None)
        handle.value = address
        return handle

    def __del__(self) -> None:
        self._free(self)


def number_from(function: Any, *arguments: object) -> float:
    """What `function(*arguments, &out)` gives."""
    out = ctypes.c_double()
    function(*arguments, ctypes.byref(out))
    return out.value


def copied(address: int | None, count: int, dtype: Any) -> NDArray[Any]:
    """The C array at `address`."""
    array = np.empty(count, dtype)
    if address and count:
        ctypes.memmove(array.ctypes.data, address, array.nbytes)
    return array


def known(value: float) -> float | None:
    """None in place of the NaN or the infinity by which C says that there is no value."""
    return value if math.isfinite(value) else None


_Name = TypeVar("_Name", bound=str)


class Enumeration(Generic[_Name]):
    """A C enumeration, with each constant named by one of the strings of a `Literal`."""

    def __init__(self, prefix: str, literal: Any) -> None:
        self.prefix = prefix
        self.values: dict[_Name, int] = {
            name: CONSTANTS[prefix + name.upper().replace("-", "_")] for name in literal.__args__
        }
        self.names = {value: name for name, value in self.values.items()}

    def value(self, name: Any, what: str) -> int:
        if not isinstance(name, str) or name not in self.values:
            raise InvalidInputError(f"{what} must be one of {', '.join(map(repr, self.values))}, not {name!r}")
        return self.values[name]
