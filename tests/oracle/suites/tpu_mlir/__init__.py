"""TPU-MLIR's interpreter, on the elementwise operators of its Top and Tpu dialects."""

from driver.environment import Environment
from driver.suite import Suite

# The two programs need only NumPy; the wheel's other requirements serve its model importers.
TPU_MLIR = Environment(
    "tpu_mlir", "1.30.2", python="3.10", pip=["--no-deps", "tpu-mlir==1.30.2", "numpy==1.24.3"]
)
SUITE = Suite([TPU_MLIR], lambda *_: [], lambda *_: [])
