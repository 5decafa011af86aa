"""Sixteen float32 lanes as a Numba type, on LLVM's portable vectors.

Numba does not vectorise gathers of rows, transposes or prefix sums by itself. LLVM lowers these to whatever the
processor has, and the order of every sum is fixed here, so the width of its registers changes no result.
Loads and stores take a flat index into a C-contiguous array, and check no bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)
_ZERO = ir.Constant(_VECTOR, [0.0] * LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: Any) -> None:
        super().__init__(manager, lanes_type, _VECTOR)


_lanes = _LanesType()


def aligned_zeros(*shape: int) -> np.ndarray:
    """A float32 array that starts on a cache line, so that no vector straddles two."""
    size = int(np.prod(shape))
    spare = np.zeros(size + LANES, np.float32)
    start = -spare.ctypes.data % 64 // 4
    return spare[start : start + size].reshape(shape)


def whole_lanes(size: int) -> int:
    """The least multiple of 16 that holds `size`."""
    return -(-size // LANES) * LANES


def padded_rows(values: np.ndarray) -> np.ndarray:
    """An aligned float32 copy, each row filled up with zeros to whole vectors."""
    padded = aligned_zeros(*values.shape[:-1], whole_lanes(values.shape[-1]))
    padded[..., : values.shape[-1]] = values
    return padded


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), _VECTOR.as_pointer())


def _shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INDEX, LANES), picks))


def _is_floats(array: Any) -> bool:
    return isinstance(array, types.Array) and array.dtype == types.float32 and array.layout == "C"


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The 16 values of a float32 array from the flat `index` on."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature.args[0], *arguments), align=4, typ=_VECTOR)

    return (_lanes(array, types.intp), emit) if _is_floats(array) else None


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Write the 16 lanes into a float32 array from the flat `index` on."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature.args[0], *arguments[:2]), align=4)

    return (types.none(array, types.intp, _lanes), emit) if _is_floats(array) else None


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading a cache line that will soon be written."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature.args[0], *arguments)
        function_type = ir.FunctionType(ir.VoidType(), [address.type, *[_INDEX] * 3])
        function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        builder.call(function, [address, _INDEX(1), _INDEX(3), _INDEX(1)])

    return (types.none(array, types.intp), emit) if _is_floats(array) else None


@intrinsic
def spread(_: Any, value: Any) -> Any:
    """One number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_ZERO, arguments[0], _INDEX(0))
        return _shuffle(builder, first, _ZERO, [0] * LANES)

    return _lanes(types.float32), emit


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c"""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        function_type = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        function = cgutils.get_or_insert_function(builder.module, function_type, f"llvm.fmuladd.v{LANES}f32")
        return builder.call(function, arguments)

    return _lanes(_lanes, _lanes, _lanes), emit


@intrinsic
def positive(_: Any, value: Any) -> Any:
    """max(value, 0)"""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", arguments[0], _ZERO), arguments[0], _ZERO)

    return _lanes(_lanes), emit


@intrinsic
def running_sum(_: Any, value: Any) -> Any:
    """Lane i gets the sum of lanes 0 to i."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums = arguments[0]
        for step in (1, 2, 4, 8):
            moved = _shuffle(builder, sums, _ZERO, [lane - step if lane >= step else LANES for lane in range(LANES)])
            sums = builder.fadd(sums, moved)
        return sums

    return _lanes(_lanes), emit


@intrinsic
def last(_: Any, value: Any) -> Any:
    """The number in the last lane. Of a `running_sum`, that is the total."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.extract_element(arguments[0], _INDEX(LANES - 1))

    return types.float32(_lanes), emit


@intrinsic
def count_below(_: Any, values: Any, limits: Any) -> Any:
    """In how many lanes the value is under the limit."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<", *arguments), ir.IntType(LANES))
        return builder.ctpop(builder.zext(bits, context.get_value_type(types.uintp)))

    return types.uintp(_lanes, _lanes), emit


@intrinsic
def transpose(_: Any, source: Any, start: Any, stride: Any, target: Any, target_start: Any, target_stride: Any) -> Any:
    """Copy a square of 16 vectors, `stride` apart, so that its rows become columns."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def address(first: int, row: int) -> Any:
            array, start, stride = arguments[first : first + 3]
            index = builder.add(start, builder.mul(stride, stride.type(row)))
            return _address(context, builder, signature.args[first], array, index)

        rows = [builder.load(address(0, row), align=4, typ=_VECTOR) for row in range(LANES)]
        half = LANES // 2
        zips = [[start + lane // 2 + LANES * (lane % 2) for lane in range(LANES)] for start in (0, half)]
        for _ in range(4):  # four perfect shuffles swap the four bits of the row with those of the lane
            rows = [_shuffle(builder, rows[row], rows[row + half], picks) for row in range(half) for picks in zips]
        for row in range(LANES):
            builder.store(rows[row], address(3, row), align=4)

    signature = types.none(source, types.intp, types.intp, target, types.intp, types.intp)
    return (signature, emit) if _is_floats(source) and _is_floats(target) else None


def _define(python_operator: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _lanes(_lanes, _lanes), lambda context, builder, _, pair: getattr(builder, instruction)(*pair)

    overload(python_operator, strict=False)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _lanes else None)


for _operator, _instruction in [(operator.add, "fadd"), (operator.sub, "fsub"), (operator.mul, "fmul")]:
    _define(_operator, _instruction)
