"""Inner loops compiled by Numba, which is imported only when one of them is first called."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

Loop = TypeVar("Loop", bound=Callable[..., Any])


class _Compiled:
    # With `__call__` as a slot, a call goes straight to Numba's dispatcher once there is one.
    __slots__ = ("__call__", "_dispatcher", "py_func")

    def __init__(self, function: Callable[..., Any]) -> None:
        self.py_func = function
        self._dispatcher: Any = None
        self.__call__ = lambda *arguments: self._compile()(*arguments)

    def _compile(self) -> Any:
        if self._dispatcher is None:
            import numba

            try:
                self._dispatcher = numba.njit(self.py_func, cache=True, error_model="numpy")
            except RuntimeError:  # There is nowhere to write the cache.
                self._dispatcher = numba.njit(self.py_func, error_model="numpy")
            self.__call__ = self._dispatcher
        return self._dispatcher

    @property
    def _numba_type_(self) -> Any:
        """Lets one compiled loop call another."""
        return self._compile()._numba_type_


def compiled(function: Loop) -> Loop:
    """Compile a function of numbers and arrays, to be called with positional arguments.

    Keep a loop in the same file as the loops that it calls: Numba's cache does not notice
    changes in other files.
    """
    return cast(Loop, _Compiled(function))
