"""Models for TPU-MLIR to lower. Each module has `recorded(rng)` and `live(rng)`, which yield them."""
