"""RESHAPE, TRANSPOSE and PADV2."""

from functools import partial

from runners import tflite_runner
from runners.layout.tflite_calls import run_keeping_scale

VERSION = tflite_runner.VERSION
run = partial(run_keeping_scale, tflite_runner.RUNTIME)
