"""Paddle's elementwise operators and quantization: a saved program's operators, and the Python functions."""

from driver.suite import Suite
from suites.paddle.environments import ENVIRONMENTS
from suites.paddle.live import live
from suites.paddle.recorded import recorded

SUITE = Suite(ENVIRONMENTS, recorded, live)
