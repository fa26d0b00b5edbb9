"""A recorded case for each surprise."""

from collections.abc import Iterator, Sequence
from math import inf, nan

import numpy as np

from driver.suite import Case
from generators.dtypes import FLOATS, is_float, rounded
from generators.elementwise import Operator
from runners.protocol import Tensor
from suites.jax import operators as ops
from suites.jax.operators import BY_NAME

Values = int | float | Sequence[int | float] | Sequence[Sequence[int | float]]
# A Python scalar, or a type and its values.
Spec = bool | int | float | tuple[str, Values]
Rows = Sequence[Sequence[Spec]]

ALL_FLOATS = (*FLOATS, "bfloat16")
SMALL = 2.0**-130  # Subnormal in float32 and bfloat16.
TINY = 2.0**-126

# Quotients that a product with the reciprocal misses, and a divisor whose reciprocal is flushed.
DIVIDENDS = [5, 7, 10, 49, 399, 1157, 2**24 - 3, 2**53 - 3]
RECIPROCALS: Rows = [
    *(((dtype, DIVIDENDS), (dtype, divisor)) for dtype in ALL_FLOATS for divisor in (0.3, [0.3])),
    (("float32", [5]), ("float32", 3)),
    (("float32", [5, 5]), 3),
    (("int32", [[5], [7]]), ("int32", [3, 3])),
    (("float32", [3e38, inf]), ("float32", [3e38])),
]

QUIRKS: Sequence[tuple[Operator, Rows]] = (
    (BY_NAME["numpy.true_divide"], [*RECIPROCALS, (300, ("int8", [1])), (("uint8", [1]), -1),
                                    (("bool", [1]), 2), (True, True)]),
    (BY_NAME["numpy.floor_divide"], [*RECIPROCALS, (("float32", [1.5 * TINY]), ("float32", [TINY])),
                                     (("float32", [1]), ("float32", SMALL)), (("int8", [7, 0]), 256)]),
    (BY_NAME["lax.div"], [*RECIPROCALS[2:4], RECIPROCALS[6], (("int32", [7]), 2), (("int64", [-7]), 2)]),
    (BY_NAME["numpy.remainder"], [(("int8", [7]), 256), (("float32", [-1.5 * TINY]), ("float32", [TINY]))]),
    (BY_NAME["numpy.fmod"], [(("int8", [7]), 256), (("int8", [7]), 0), (("bool", [1]), ("uint8", [0])),
                             (("uint64", [7]), ("int8", [0]))]),
    (BY_NAME["numpy.add"], [(("int8", [50]), 300), (("uint8", [1]), -1), (("uint64", [1]), 2**63),
                            (("float32", [0]), 2**60 + 2**36 + 1), (("float16", [0]), 1 + 2**-11 + 2**-40),
                            (("bfloat16", [0]), 1 + 2**-8 + 2**-40), (("float32", [1]), 2**63)]),
    (BY_NAME["numpy.multiply"], [*((("bool", [0, 0, 1]), (dtype, [-1, inf, SMALL])) for dtype in ALL_FLOATS),
                                 (("float32", [-1, inf]), False), (("bool", [0]), ("float32", [[inf]])),
                                 (-2.5, ("bool", [0, 1])), (("bool", 0), nan),
                                 (("float32", [TINY, TINY]), ("float32", [1 - 2**-24, 1]))]),
    (BY_NAME["numpy.power"], [(("int32", [2, 0, 3]), 65), (("int32", [1]), -1),
                              (("uint8", [1]), ("int8", -1)),
                              (("int32", [0, 0, 1, -1, 3]), ("int32", [64, -1, -1, -1, -63])),
                              (("bool", [1]), 2), (("int8", [3]), ("int64", 5)), (("int8", [3]), True),
                              (("bool", [1]), ("bool", 1)), (("uint8", [3]), ("bool", 1)),
                              (("uint64", [3]), 2**63 + 1), (("uint64", [3]), ("int8", [2])),
                              (("float32", [-0.0, -inf]), 0.5), (("float32", [nan, SMALL]), 0),
                              (("float32", [1.001, -1]), 30001), (("float32", [1e20, 3, -0.0]), -3),
                              (("float16", [-1, 2]), ("int32", [2049, -2])),
                              (("float32", [0, -1, inf, 2]), ("float32", [SMALL] * 4))]),
    (BY_NAME["lax.pow"], [(("float16", [-1, 2]), ("int32", [2049, -2])), (("float32", [-2]), 3),
                          (("float32", [2]), 2.0), (("float32", [2]), ("bool", [1]))]),
    (BY_NAME["numpy.fmax"], [(("float32", [SMALL, -1, 1]), -1),
                             (("float32", [SMALL, -1]), ("int8", [-1, 1]))]),
    (BY_NAME["numpy.less"], [(("int8", [50]), 300), (("uint8", [1]), -1),
                             (("int64", [2**53]), ("uint64", [2**53 + 1]))]),
    (BY_NAME["numpy.equal"], [(("float32", [0.1]), 0.1), (("bfloat16", [256]), ("int32", [257]))]),
    (BY_NAME["numpy.logical_and"], [(("int8", [1]), 256), (("float16", [1]), 1e-30),
                                    *((("bfloat16", [SMALL, 1]), (dtype, [1, 0])) for dtype in ALL_FLOATS)]),
    (BY_NAME["numpy.left_shift"], [(("int64", [1]), ("uint64", [1])), (("int8", [1]), 257)]),
    (BY_NAME["numpy.negative"], [(3,), (2.5,), (True,), (2**63,)]),
    (BY_NAME["lax.add"], [(("int32", [1]), 2), (("int64", [1]), 2), (("float32", [1]), 2.0), (1.5, 2.0),
                          (("int64", [1]), 2**63), (("int8", [1]), ("int16", [1]))]),
    (ops.ANY_WHERE, [*(((dtype, [nan, -0.0, SMALL]), 1, 2.5) for dtype in ("float32", "bfloat16")),
                     (False, ("int8", [1]), 300), (("int8", [0, 2]), ("uint8", [1]), ("int8", [-1]))]),
    (ops.ANY_SELECT, [(("int32", [0, 1, 2, -1]), ("int8", [1] * 4), ("int8", [0] * 4)),
                      (True, ("int8", [1, 2]), ("int8", [3, 4])), (("float32", [1]),) * 3,
                      (("bool", [1, 0]), ("int8", 1), ("int8", 2)),
                      (("bool", [1]), ("int8", [1]), ("int16", [2])),
                      (("bool", [1]), ("int8", [1, 2]), ("int8", [3, 4]))]),
    (BY_NAME["lax.clamp"], [(("int64", [-1, 9]), 0, 5), (("int32", [1]), 0, 5), (1, ("int64", [0]), 5),
                            (("int8", [1, 2]), ("int8", [0]), ("int8", 5))]),
    (BY_NAME["numpy.clip"], [(("int8", [1]), -300, 300), (("int8", [1]), 300, ("int16", [400])),
                             (("int32", [9]), 0.5, ("float16", [5])), (("bool", [1]), 0, 1)]),
    (ops.CLIP_BELOW, [(("float32", [-0.0, nan, SMALL]), 0)]),
    (ops.CLIP_ABOVE, [(("float64", [0.0, nan, 1]), -0.0)]),
    (ops.CLIP_NOTHING, [(("bool", [1]),), (("float32", [-0.0, SMALL]),)]),
    (ops.astype("int8"), [(300,), (300.0,), (2**63,)]),
    (BY_NAME["numpy.logical_xor"], [(("bfloat16", [SMALL]), ("float64", [0])),
                                    (("float64", 1), ("bfloat16", SMALL)),
                                    (("bfloat16", SMALL), ("float64", [0, 1])),
                                    (("float32", [SMALL]), ("float64", [0]))]),
    (BY_NAME["numpy.true_divide"], [(("bool", [0, 1]), False), (("bool", [[0], [1]]), ("int8", [0, -2])),
                                    *((("bool", [[0] * 3, [1] * 3]), (dtype, [0, -3, nan]))
                                      for dtype in ALL_FLOATS)]),
    (ops.elu(alpha=-1000.0), [((dtype, [-SMALL, SMALL]),) for dtype in ("bfloat16", "float32")]),
)  # fmt: skip


def _operand(spec: Spec) -> Tensor:
    if not isinstance(spec, tuple):
        return Tensor.scalar(spec)
    dtype, values = spec
    return rounded(np.array(values, float), dtype) if is_float(dtype) else Tensor.of(values, dtype)


def quirk_cases() -> Iterator[Case]:
    for number, (op, row) in enumerate((op, row) for op, rows in QUIRKS for row in rows):
        yield op.case(f"quirk-{number}", *map(_operand, row))
