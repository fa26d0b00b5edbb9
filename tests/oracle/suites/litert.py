"""LiteRT continues TFLite, so it is asked the same questions."""

from driver.environment import Environment
from driver.suite import Suite
from suites.tflite import ISA_LEVELS, live, recorded

LITERT = Environment("litert", "2.4.1", python="3.12", pip=["ai-edge-litert==2.4.1"], isa_levels=ISA_LEVELS)
SUITE = Suite([LITERT], recorded, live)
