"""Asking the processor for memory ahead of its use."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from spsa_kernels.vectors import intrinsic


@intrinsic
def prefetch(typing: Any, array: Any, position: Any) -> Any:
    """Start loading the item at a flat position. A position outside the array does no harm."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(array)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        for_reading, into_every_cache, as_data = map(cgutils.int32_t, (0, 3, 1))
        shape = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], shape)
        builder.call(function, [address, for_reading, into_every_cache, as_data])

    return types.void(array, types.intp), lower
