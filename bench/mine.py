"""Times a kernel of your own beside opsem's: bench/run --only --mine bench/mine.py."""

import ctypes
from collections.abc import Iterator

from compare.arrays import empty, integers
from compare.contest import Contest
from compare.native import c_kernel, opsem


def contests() -> Iterator[Contest]:
    inputs, out = [integers(65536, 10**9), integers(65536, 1000)], empty(65536, "int32")
    mine = c_kernel("mine", ctypes.CDLL("./libmine.so").my_divide, inputs, out)
    yield Contest("int32 division", opsem("onnx.Div", inputs, out), mine)
