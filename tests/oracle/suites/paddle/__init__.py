"""Paddle's division and remainder: the operators of a saved program, and the Python functions."""

from driver.suite import Suite
from suites.paddle.environments import ENVIRONMENTS
from suites.paddle.live import live
from suites.paddle.recorded import recorded

SUITE = Suite(ENVIRONMENTS, recorded, live)
