"""Fixed-width vectors as a Numba type, so that vector code reads like scalar code.

They are plain LLVM vectors, which LLVM splits to fit any processor's registers. Operators work lane
by lane, and a scalar operand takes the vector's type. Arrays are addressed by flat position.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import binding, ir
from numba import config, extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

Vector = Any  # for annotations
intrinsic: Callable[..., Any] = extending.intrinsic  # Callers leave out the first parameter.
_INT32 = ir.IntType(32)


def _register_lanes() -> int:
    """How many 32-bit numbers fit in a register of the processor that Numba compiles for."""
    chosen = getattr(config, "CPU_FEATURES", None)
    features = (binding.get_host_cpu_features().flatten() if chosen is None else chosen).split(",")
    return 16 if "+avx512f" in features else 8 if "+avx2" in features else 4


# A loop that keeps many vectors at hand uses this width. Wider ones would spill out of registers.
LANES = _register_lanes()


class VectorType(types.Type):
    def __init__(self, dtype: types.Type, width: int) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"vector({dtype} x {width})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: VectorType) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.width))


def _lanes(indices: Iterable[int]) -> ir.Constant:
    constants = [_INT32(index) for index in indices]
    return ir.Constant(ir.VectorType(_INT32, len(constants)), constants)


def _spread(context: Any, builder: Any, value: Any, given: types.Type, wanted: VectorType) -> Any:
    if isinstance(given, VectorType):
        return value
    blank = context.get_value_type(wanted)(ir.Undefined)
    scalar = context.cast(builder, value, given, wanted.dtype)
    first = builder.insert_element(blank, scalar, _INT32(0))
    return builder.shuffle_vector(first, blank, _lanes([0] * wanted.width))


def _pinned(builder: Any, vector: Any) -> Any:
    """The same vector, hidden from the optimiser so that it is built once, outside any loop.

    In code compiled just in time, LLVM would otherwise spend two instructions on a constant at
    each use.
    """
    if vector.type.element not in (_INT32, ir.FloatType()):
        return vector
    floats = ir.VectorType(ir.FloatType(), vector.type.count)
    name = f"llvm.arithmetic.fence.v{floats.count}f32"
    fence = cgutils.get_or_insert_function(builder.module, ir.FunctionType(floats, [floats]), name)
    return builder.bitcast(builder.call(fence, [builder.bitcast(vector, floats)]), vector.type)


def _common(*kinds: types.Type) -> VectorType | None:
    vectors = {kind for kind in kinds if isinstance(kind, VectorType)}
    return vectors.pop() if len(vectors) == 1 else None


def _define(functions: Iterable[Callable[..., Any]], on_floats: str, on_integers: str) -> None:
    """Give operators their instructions; a symbol such as `<` stands for that comparison."""
    compares = on_floats in ("<", ">")

    def typer(left: types.Type, right: types.Type) -> VectorType | None:
        kind = _common(left, right)
        return VectorType(types.boolean, kind.width) if kind and compares else kind

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind: Any = _common(*signature.args)
        pairs = zip(arguments, signature.args, strict=True)
        left, right = (_spread(context, builder, value, given, kind) for value, given in pairs)
        if not isinstance(signature.args[1], VectorType) and on_integers not in ("shl", "lshr"):
            right = _pinned(builder, right)
        if not isinstance(signature.args[0], VectorType):
            left = _pinned(builder, left)
        floats = isinstance(kind.dtype, types.Float)
        if compares:
            compare = builder.fcmp_ordered if floats else builder.icmp_signed
            return compare(on_floats, left, right)
        if floats:
            return getattr(builder, on_floats)(left, right, flags=["contract"])
        return getattr(builder, on_integers)(left, right)

    for function in functions:
        type_callable(function)(lambda context: typer)
        for operands in (VectorType,) * 2, (VectorType, types.Number), (types.Number, VectorType):
            lower_builtin(function, *operands)(lower)


_define([operator.add, operator.iadd], "fadd", "add")
_define([operator.sub, operator.isub], "fsub", "sub")
_define([operator.mul, operator.imul], "fmul", "mul")
_define([operator.truediv], "fdiv", "")
_define([operator.and_], "", "and_")
_define([operator.or_], "", "or_")
_define([operator.xor, operator.ixor], "", "xor")
_define([operator.lshift], "", "shl")
_define([operator.rshift], "", "lshr")  # Zeros come in from the left, whatever the sign.
_define([operator.lt], "<", "<")
_define([operator.gt], ">", ">")


def _splatter(width: int) -> Any:
    """A function that makes this many copies of a scalar."""

    @intrinsic
    def splat(typing: Any, value: Any, dtype: Any) -> Any:
        kind = VectorType(dtype.dtype, width)
        return kind(value, dtype), lambda c, b, _, args: _spread(c, b, args[0], value, kind)

    return splat


splat, splat8, splat_register = map(_splatter, (16, 8, LANES))


@intrinsic
def where(typing: Any, mask: Any, chosen: Any, other: Any) -> Any:
    kind: Any = _common(chosen, other)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = (_spread(context, builder, args[i], signature.args[i], kind) for i in (1, 2))
        return builder.select(args[0], *values)

    return kind(mask, chosen, other), lower


@intrinsic
def convert(typing: Any, vector: Any, dtype: Any) -> Any:
    """The same numbers in a float type, or in an integer type towards zero. True becomes 1."""
    kind = VectorType(dtype.dtype, vector.width)
    from_float, to_float = (isinstance(k.dtype, types.Float) for k in (vector, kind))
    if from_float:
        name = "fpext" if to_float else "fptosi"
    else:
        name = "sitofp" if to_float else "zext" if vector.dtype == types.boolean else "sext"

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, name)(args[0], context.get_value_type(kind))

    return kind(vector, dtype), lower


@intrinsic
def all_ones(typing: Any, mask: Any) -> Any:
    """-1 where a mask is true and 0 elsewhere, which is how the processor holds a mask."""
    kind = VectorType(types.int32, mask.width)
    return kind(mask), lambda c, builder, _, args: builder.sext(args[0], c.get_value_type(kind))


@intrinsic
def view(typing: Any, vector: Any, dtype: Any) -> Any:
    """The same bits as another type."""
    kind = VectorType(dtype.dtype, vector.width)
    return kind(vector, dtype), lambda c, b, _, args: b.bitcast(args[0], c.get_value_type(kind))


@intrinsic
def mask_bits(typing: Any, mask: Any) -> Any:
    """A mask as one integer, lane 0 lowest."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], ir.IntType(mask.width)), ir.IntType(64))

    return types.uint64(mask), lower


@intrinsic
def sqrt(typing: Any, vector: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        name = f"llvm.sqrt.v{vector.width}f{vector.dtype.bitwidth}"
        shape = ir.FunctionType(args[0].type, [args[0].type])
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), args)

    return vector(vector), lower


def shuffler(indices: Iterable[int]) -> Any:
    """A function that picks these lanes from two vectors laid end to end."""
    chosen = list(indices)

    @intrinsic
    def shuffle(typing: Any, left: Any, right: Any) -> Any:
        signature = VectorType(left.dtype, len(chosen))(left, left)
        return signature, lambda c, builder, _, args: builder.shuffle_vector(*args, _lanes(chosen))

    return shuffle


def quads(*numbers: int) -> Any:
    """A `shuffler` that picks runs of four lanes."""
    return shuffler(4 * number + lane for number in numbers for lane in range(4))


def _address(context: Any, builder: Any, array: Any, args: Any, kind: VectorType) -> Any:
    data = context.make_array(array)(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), context.get_value_type(kind).as_pointer())


def loader(width: int) -> Any:
    """A function that reads this many neighbours from an array."""

    @intrinsic
    def load(typing: Any, array: Any, position: Any) -> Any:
        kind = VectorType(array.dtype, width)

        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.load(_address(context, builder, array, args, kind), align=4)

        return (kind(array, types.intp), lower) if array.layout == "C" else None

    return load


load, load4, load8, load_register = map(loader, (16, 4, 8, LANES))


@intrinsic
def prefetch(typing: Any, array: Any, position: Any) -> Any:
    """Start to bring a value into the cache."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
        call = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        for_reading, to_keep, as_data = _INT32(0), _INT32(3), _INT32(1)
        address = builder.bitcast(address, cgutils.voidptr_t)
        builder.call(call, [address, for_reading, to_keep, as_data])

    return types.void(array, types.intp), lower


@intrinsic
def store(typing: Any, array: Any, position: Any, vector: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, array, args, vector), align=4)

    fits = array.layout == "C" and array.dtype == vector.dtype
    return (types.void(array, types.intp, vector), lower) if fits else None
