"""TFLite's builtin operators, as LiteRT ships them."""

from importlib.metadata import version

from ai_edge_litert import interpreter, schema_py_generated

from runners.tflite_format import Format
from runners.tflite_runtime import Runtime

VERSION = version("ai-edge-litert")
RUNTIME = Runtime(Format(schema_py_generated), interpreter)
run = RUNTIME.run
