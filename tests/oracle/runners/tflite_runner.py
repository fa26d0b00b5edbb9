"""TFLite's builtin operators, as TensorFlow ships them."""

import tensorflow as tf  # type: ignore[import-untyped]
from tensorflow.lite.python import interpreter, schema_py_generated  # type: ignore[import-untyped]

from runners.tflite_format import Format
from runners.tflite_runtime import Runtime

VERSION = tf.__version__
RUNTIME = Runtime(Format(schema_py_generated), interpreter)
run = RUNTIME.run
