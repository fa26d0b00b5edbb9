"""The converters that hard inputs are put through, and the Paddle operators that they are asked about."""

from driver.environment import Environment

PADDLE_RELEASE = "3.3.1"

ENVIRONMENT = Environment(
    "converters",
    PADDLE_RELEASE,
    python="3.10",
    pip=[
        f"paddlepaddle=={PADDLE_RELEASE}",
        "paddle2onnx==2.1.0",
        "onnx==1.17.0",
        "onnxruntime==1.23.2",
        "openvino==2026.4.0",
        "numpy==1.26.4",
        "packaging",
    ],
    variables={"CI": "true"},  # Otherwise importing openvino sends a usage event to its makers.
)

CONVERTERS = ("openvino", "paddle2onnx")

FLOAT = ("float32",)
NUMBERS = ("float32", "int32", "int64")

_POOL = "kernel_size=3,stride=2,padding=1"
_RESIZE = "paddle.nn.functional.interpolate(size=[5,7],mode="

# Each operator, as opsem names it, with the types to try.
QUESTIONS = [
    *((f"paddle.elementwise_{name}", NUMBERS) for name in ("floordiv", "div", "mod", "pow", "max", "min")),
    *((f"paddle.elementwise_{name}(axis={axis})", FLOAT) for name in ("sub", "floordiv") for axis in (0, 1)),
    *((f"paddle.{name}", NUMBERS) for name in ("floor_divide", "remainder", "maximum", "abs", "less_than")),
    *((f"paddle.{name}", FLOAT) for name in ("round", "floor", "ceil", "trunc", "sign")),
    *((f"paddle.cast(dtype={dtype})", FLOAT) for dtype in ("int32", "bool")),
    *((f"paddle.nn.functional.{name}", FLOAT) for name in ("relu", "relu6", "leaky_relu", "softmax")),
    *((f"paddle.{name}(axis=-1)", FLOAT) for name in ("argmax", "max")),
    ("paddle.quantize_linear(quant_axis=-1,round_type=0)", FLOAT),
    ("paddle.quantize_linear(quant_axis=-1,round_type=1)", FLOAT),
    ("paddle.quantize_linear(quant_axis=-1,bit_length=4)", FLOAT),
    ("paddle.dequantize_linear(quant_axis=-1)", FLOAT),
    (f"paddle.nn.functional.max_pool2d({_POOL},ceil_mode=true)", FLOAT),
    (f"paddle.nn.functional.avg_pool2d({_POOL},ceil_mode=true)", FLOAT),
    (f"paddle.nn.functional.avg_pool2d({_POOL},ceil_mode=true,exclusive=false)", FLOAT),
    ("paddle.nn.functional.adaptive_avg_pool2d(output_size=3)", FLOAT),
    (f"{_RESIZE}nearest)", FLOAT),
    (f"{_RESIZE}bilinear)", FLOAT),
    (f"{_RESIZE}bilinear,align_mode=1)", FLOAT),
    (f"{_RESIZE}bilinear,align_corners=true)", FLOAT),
    (f"{_RESIZE}bicubic)", FLOAT),
    ("paddle.nn.functional.interpolate(scale_factor=1.5,mode=bilinear)", FLOAT),
]
