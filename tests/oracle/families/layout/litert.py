"""LiteRT is asked the same questions as TFLite."""

from families.layout.tflite import live, recorded

__all__ = ["live", "recorded"]
