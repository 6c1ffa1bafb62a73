"""One exception for each status of the C interface."""

from __future__ import annotations


class Error(Exception):
    """A refusal or a failure. The message names the cause."""

    stops: tuple[int, ...] = ()
    """The stops that the message mentions."""
    needed: float | None = None
    """The range or the budget that the message says is needed."""


class InvalidInputError(Error, ValueError):
    """A value, an option or the content of a file is wrong."""


class FileError(Error, OSError):
    """A file could not be read."""


class TooLargeError(Error, ValueError):
    """The input is past a stated limit, or does not fit in memory."""


class UnsupportedError(Error, ValueError):
    """The input is sound, but the reader or the method asked for cannot serve it."""


class InfeasibleError(Error):
    """It is certain that no route obeys the constraints."""


class NoRouteFoundError(Error):
    """No route that obeys the constraints was found, though one may exist."""


class ModelError(Error):
    """The model is corrupt, or not one that this version runs."""


class RuntimeUnavailableError(Error, RuntimeError):
    """ONNX Runtime is missing or failed, or a thread could not be started."""


class DeviceError(Error, RuntimeError):
    """The device asked for cannot be used."""


class UnfinishedError(Error):
    """Work that has no partial result was cancelled, or ran out of time."""


class InternalError(Error, RuntimeError):
    """A fault in Tourloom itself."""


BY_STATUS: dict[str, type[Error]] = {
    "TSP_ERROR_INVALID_INPUT": InvalidInputError,
    "TSP_ERROR_IO": FileError,
    "TSP_ERROR_TOO_LARGE": TooLargeError,
    "TSP_ERROR_UNSUPPORTED": UnsupportedError,
    "TSP_ERROR_INFEASIBLE": InfeasibleError,
    "TSP_ERROR_NO_ROUTE_FOUND": NoRouteFoundError,
    "TSP_ERROR_MODEL": ModelError,
    "TSP_ERROR_RUNTIME": RuntimeUnavailableError,
    "TSP_ERROR_DEVICE": DeviceError,
    "TSP_ERROR_INTERNAL": InternalError,
    "TSP_ERROR_INTERRUPTED": UnfinishedError,
}
