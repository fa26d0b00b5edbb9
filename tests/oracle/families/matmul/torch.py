"""PyTorch's matrix products."""

from collections.abc import Iterator, Sequence

from driver.environment import Environment
from driver.suite import Case
from families.matmul.products import (
    FLOAT_TYPES,
    Product,
    Rng,
    all_cases,
    at_least_float32,
    filled,
    integer_cases,
    random_cases,
)
from generators.dtypes import NUMPY_TYPES, SIGNED, rounded, short_name
from generators.shapes import shape_name
from runners.protocol import Call

TYPES = (*FLOAT_TYPES, *SIGNED, "uint8")


def linear_precision(call: Call) -> str:
    """Unless the function goes to addmm, the product is rounded before the bias is added."""
    x, _weight, *bias = call.tensors
    is_fused = not bias or x.array.ndim == 2 or 1 in (bias[0].array.ndim, bias[0].array.squeeze().ndim)
    return at_least_float32(call) if is_fused else x.dtype


MATMUL = Product("torch.matmul", TYPES)
MM = Product("torch.mm", TYPES, ranks=[2])
BMM = Product("torch.bmm", TYPES, ranks=[3], equal_batches=True)
ADDMM = Product("torch.addmm", TYPES, ranks=[2], addend="first", scales=True)
LINEAR = Product(
    "torch.nn.functional.linear", TYPES, weight_rows=True, addend="optional", precision=linear_precision
)
PRODUCTS = (MATMUL, MM, BMM, ADDMM, LINEAR)

SCALARS = (2.7, -2.7, -1, -255, 255.5, 300, True, 2**62 + 1, 0.0, 70000, 1e300)


def scalar_cases(dtypes: Sequence[str]) -> Iterator[Case]:
    """How addmm converts alpha and beta."""
    for dtype in dtypes:
        for key, terms in (("alpha", 1), ("beta", 1), ("alpha", 0), ("beta", 0)):
            for value in SCALARS:
                a, addend = filled((1, terms), key == "alpha", dtype), filled((1,), key == "beta", dtype)
                tensors = [a, filled((terms, 1), 1, dtype), addend]
                yield ADDMM.case(f"{short_name(dtype)}-{key}{value}-{terms}", tensors, False, **{key: value})


def bias_cases(rng: Rng) -> Iterator[Case]:
    for x in ((2,), (2, 2, 2)):
        for bias in ((), (3,), (1, 3), (2, 3), (2, 1), (4, 1), (1, 1, 3), (2, 1, 3), (4, 3)):
            yield LINEAR.drawn(rng, f"{shape_name(x)}-plus-{shape_name(bias)}", "float32", (x, (2, 3), bias))
    for bias in ((), (1,)):
        yield LINEAR.drawn(rng, f"vector-plus-{shape_name(bias)}", "float32", ((2, 1, 2), (2,), bias))
        tensors = [
            rounded([[[2048, 1]]], "float16"),
            filled((1, 2), 1, "float16"),
            filled(bias, 1, "float16"),
        ]
        yield LINEAR.case(f"rounding-{shape_name(bias)}", tensors)


def empty_cases(rng: Rng, dtypes: Sequence[str]) -> Iterator[Case]:
    """An empty product often looks up no kernel, and so takes any type."""
    for dtype in dtypes:
        for product in PRODUCTS:
            for sizes in ((0, 2, 2), (2, 0, 2)):
                yield product.drawn(rng, f"{dtype}-{shape_name(sizes)}", dtype, product.plain_shapes(*sizes))
        yield LINEAR.drawn(rng, f"{dtype}-unfused", dtype, ((1, 2, 0), (0, 2), ()))
        for a, b in (
            ((0,), (0,)),
            ((2, 0), (0,)),
            ((0, 2), (2,)),
            ((0,), (0, 2)),
            ((2, 2, 0), (0,)),
            ((0,), (2, 0, 2)),
        ):
            yield MATMUL.drawn(rng, f"{dtype}-{shape_name(a)}-by-{shape_name(b)}", dtype, (a, b))


def recorded(rng: Rng, _environment: Environment) -> Iterator[Case]:
    for product in PRODUCTS:
        yield from all_cases(rng, product, 4)
    yield from integer_cases(MM, ("int8", "int32", "int64"))
    yield from scalar_cases(("uint8", "float16"))
    yield from bias_cases(rng)
    yield from empty_cases(rng, ["bool", "uint16"])


def live(rng: Rng, _environment: Environment) -> Iterator[Case]:
    for product in PRODUCTS:
        yield from random_cases(rng, product, 300)
    yield from scalar_cases((*TYPES, "bool"))
    yield from empty_cases(rng, NUMPY_TYPES)
