"""`@kernel`: a function compiled by numba that frees the GIL, is cached on disk, and loads quickly from there."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])


class _QuickCache(FunctionCache):
    """Before it reads its cache, numba imports all that it would need to compile, which is a fifth of a whole `detect`
    command. Compiled code needs only the runtime, and on a miss the compiler still loads the rest."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def kernel_with(**options: Any) -> Callable[[Function], Function]:
    """Takes further options of `njit`, such as `fastmath`."""

    def compile_lazily(function: Function) -> Function:
        dispatcher: Any = njit(nogil=True, **options)(function)
        dispatcher._cache = _QuickCache(function)
        return cast(Function, dispatcher)

    return compile_lazily


kernel = kernel_with()
