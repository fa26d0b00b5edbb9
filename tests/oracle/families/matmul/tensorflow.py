"""TensorFlow's MatMul and its batched forms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from driver.environment import Environment
from driver.suite import Case
from families.matmul.products import (
    FLOAT_TYPES,
    Product,
    Rng,
    all_cases,
    filled,
    integer_cases,
    random_cases,
    type_cases,
)
from generators.dtypes import short_name
from generators.values import small_values

TYPES = (*FLOAT_TYPES, "int32", "int64")

MATMUL = Product(
    "tensorflow.MatMul", TYPES, ranks=[2], transposes=("transpose_a", "transpose_b"), zero_signs_vary=True
)
V2 = replace(
    MATMUL,
    op="tensorflow.BatchMatMulV2",
    dtypes=(*TYPES, "int16"),
    ranks=(2, 3, 3, 4),
    transposes=("adj_x", "adj_y"),
)
V1 = replace(V2, op="tensorflow.BatchMatMul", dtypes=TYPES, equal_batches=True)


def v3(result: str) -> Product:
    return replace(V2, op="tensorflow.BatchMatMulV3", dtypes=[result], attrs={"Tout": result})


def mixed_cases(rng: Rng, dtypes: Sequence[str], results: Sequence[str]) -> Iterator[Case]:
    for result in results:
        for a in dtypes:
            for b in dtypes:
                tensors = [small_values(rng, a, (2, 1, 2)), small_values(rng, b, (2, 2))]
                product = replace(v3(result), precision=lambda _call: "bfloat16")
                yield product.case(
                    f"{short_name(a)}-{short_name(b)}", tensors, a != b and result == "bfloat16"
                )


def recorded(rng: Rng, _environment: Environment) -> Iterator[Case]:
    for product in (MATMUL, V1, V2):
        yield from all_cases(rng, product, 4)
    for dtype in V2.dtypes:
        yield from type_cases(rng, v3(dtype), refused=())
    yield from mixed_cases(rng, ("int8", "uint8", "bfloat16"), ("int32", "bfloat16", "int8"))
    yield from integer_cases(MATMUL, ("int32", "int64"))
    yield MATMUL.drawn(rng, "gradient", "float32", MATMUL.plain_shapes(), grad_a=True, grad_b=True)
    yield V2.drawn(rng, "gradient", "float32", V2.plain_shapes(), grad_x=True, grad_y=True)
    yield MATMUL.case(
        "subnormal", [filled((1, 1), 2.0**-127, "float32"), filled((1, 1), 4, "float32")], bounded=True
    )


def live(rng: Rng, _environment: Environment) -> Iterator[Case]:
    for product in (MATMUL, V1, V2):
        yield from random_cases(rng, product, 250)
    for dtype in V2.dtypes:
        yield from random_cases(rng, v3(dtype), 25)
    dtypes = ("int8", "uint8", "int32", "bfloat16", "float16", "float32")
    yield from mixed_cases(rng, dtypes, dtypes)
