"""RESHAPE, TRANSPOSE and PADV2."""

from functools import partial

from runners import litert_runner
from runners.layout.tflite_calls import run_keeping_scale

VERSION = litert_runner.VERSION
run = partial(run_keeping_scale, litert_runner.RUNTIME)
