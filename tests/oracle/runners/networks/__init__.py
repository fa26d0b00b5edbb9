"""Whole graphs, lowered by TPU-MLIR."""
