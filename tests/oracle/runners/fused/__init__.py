"""TPU-MLIR's convolutions, matrix products and pools."""
