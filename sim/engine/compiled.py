"""Inner loops compiled by Numba, which is imported only when one of them is first called."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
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

            self._dispatcher = numba.njit(self.py_func, error_model="numpy")
            with suppress(RuntimeError, OSError):  # There is nowhere to write the cache.
                self._dispatcher._cache = _cache_type()(self.py_func)
            self.__call__ = self._dispatcher
        return self._dispatcher

    @property
    def _numba_type_(self) -> Any:
        """Lets one compiled loop call another."""
        return self._compile()._numba_type_


@cache
def _cache_type() -> Any:
    """Numba's cache, but a damaged entry is compiled again, and a failure to save costs nothing."""
    from numba.core import caching, serialize

    class Checksummed(caching.CompileResultCacheImpl):  # type: ignore[misc]
        """Damaged machine code would crash the process, or compute something else."""

        def reduce(self, result: Any) -> bytes:
            return zlib.compress(serialize.dumps(super().reduce(result)), 1)

        def rebuild(self, context: Any, stored: bytes) -> Any:
            return super().rebuild(context, pickle.loads(zlib.decompress(stored)))

    class Cache(caching.FunctionCache):  # type: ignore[misc]
        _impl_class = Checksummed

        def load_overload(self, signature: Any, context: Any) -> Any:
            try:
                return super().load_overload(signature, context)
            except Exception:
                with suppress(OSError):
                    self.flush()
                return None

        def save_overload(self, signature: Any, result: Any) -> None:
            with suppress(Exception):
                super().save_overload(signature, result)

    return Cache


def compiled(function: Loop) -> Loop:
    """Compile a function of numbers and arrays, to be called with positional arguments.

    Keep a loop in the same file as the loops that it calls: Numba's cache does not notice
    changes in other files.
    """
    return cast(Loop, _Compiled(function))
