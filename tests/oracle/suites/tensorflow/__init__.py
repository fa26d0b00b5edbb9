"""TensorFlow's raw operators, in eager mode."""

from driver.environment import Environment
from driver.suite import Suite
from suites.tensorflow.live import live
from suites.tensorflow.recorded import recorded

TENSORFLOW = Environment(
    "tensorflow",
    "2.19.1",
    python="3.12",
    pip=["tensorflow-cpu==2.19.1"],
    variables={"TF_ENABLE_ONEDNN_OPTS": "0", "TF_CPP_MIN_LOG_LEVEL": "3"},
    # Eigen's instruction set is fixed when the wheel is built.
    isa_levels=[{"TF_ENABLE_ONEDNN_OPTS": "1"}],
)
SUITE = Suite([TENSORFLOW], recorded, live)
