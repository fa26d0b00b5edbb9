"""Division, broadcasting, and the float operators."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from compare import peers
from compare.arrays import SIZES, aligned, empty, floats, integers
from compare.contest import Contest, Runner
from compare.native import LIBRARY, as_limit, c_kernel, opsem


def _a_tenth_ten_times(inputs: list[NDArray[Any]], out: NDArray[Any]) -> Runner:
    count = out.size // 10
    tenth = opsem("numpy.floor_divide", [each[:count] for each in inputs], out[:count])
    return Runner("opsem, 1.6 million ten times", lambda repeats: tenth.run(10 * repeats), None)


def division() -> Iterator[Contest]:
    for count, size in SIZES.items():
        inputs, out = [integers(count, 2**31 - 1), integers(count, 1000)], empty(count, np.int32)
        work, ours = f"int32 floor division, {size}", opsem("numpy.floor_divide", inputs, out)
        yield Contest(work, ours, peers.numpy(np.floor_divide, inputs, out), {16: 2, 65_536: 15}.get(count))
        if count == 16:
            each_time = opsem("numpy.floor_divide", inputs, out, prepares=True)
            yield Contest(f"{work}, with a new plan", each_time, peers.numpy(np.floor_divide, inputs, out))
        if count == 16_000_000:
            yield Contest(work, ours, as_limit(c_kernel("a plain add", LIBRARY.plain_add, inputs, out)), 0.8)
            yield Contest(work, ours, _a_tenth_ten_times(inputs, out))
        if count != 65_536:
            continue
        yield Contest(work, ours, peers.pytorch(partial(torch.div, rounding_mode="floor"), inputs, out))
        ours = opsem("numpy.remainder", inputs, out)
        yield Contest(f"int32 remainder, {size}", ours, peers.numpy(np.remainder, inputs, out), 15)
        ours = opsem("onnxruntime.Div", inputs, out)
        yield Contest(f"int32 truncating division, {size}", ours, peers.onnx_runtime("Div", inputs, out), 2)


def other_division() -> Iterator[Contest]:
    count = 65_536
    inputs, out = [integers(count, 2**31 - 1), np.array(7, np.int32)], empty(count, np.int32)
    ours = opsem("numpy.floor_divide", inputs, out)
    yield Contest("int32 floor division by 7, 65,536", ours, peers.numpy(np.floor_divide, inputs, out), 1)
    peer = c_kernel("libdivide", LIBRARY.libdivide_divide, inputs, out)
    yield Contest("int32 truncating division by 7, 65,536", opsem("onnxruntime.Div", inputs, out), peer, 1)
    for bits in (40, 63):
        inputs = [integers(count, 2**bits - 1, np.int64), integers(count, 2 ** (bits // 2), np.int64)]
        out = empty(count, np.int64)
        ours, peer = opsem("numpy.floor_divide", inputs, out), peers.numpy(np.floor_divide, inputs, out)
        yield Contest(f"int64 floor division of {bits} bits, 65,536", ours, peer, 3)


def broadcast() -> Iterator[Contest]:
    for shape in ((32, 64, 56, 56), (21_845, 3), (256, 256)):
        x, y, out = floats(shape), floats(shape[1]), empty(shape, np.float32)
        placed = y.reshape(-1, *[1] * (len(shape) - 2))
        work = f"float32 add, [{','.join(map(str, shape))}] with [{shape[1]}]"
        ours = opsem("paddle.elementwise_add(axis=1)", [x, y], out)
        whole = opsem("paddle.elementwise_add", [x, aligned(np.broadcast_to(placed, shape), np.float32)], out)
        yield Contest(work, ours, replace(whole, name="opsem, same shapes"), 0.8)
        yield Contest(work, ours, peers.numpy(np.add, [x, placed], out))
    out = empty((256, 256), np.float32)
    for layout, x in (
        ("every other element", floats((256, 512))[:, ::2]),
        ("transposed", floats((256, 256)).T),
    ):
        inputs = [x, floats(out.shape)]
        ours, peer = opsem("numpy.add", inputs, out), peers.numpy(np.add, inputs, out)
        yield Contest(f"float32 add, 65,536, {layout}", ours, peer)


def arithmetic() -> Iterator[Contest]:
    x, y = floats(65_536), floats(65_536)
    calls: list[tuple[Any, list[NDArray[Any]]]] = [
        (np.add, [x, y]),
        (np.add, [aligned(x, np.float16), aligned(y, np.float16)]),
        (np.less, [x, y]),
        (np.clip, [x, np.array(-1, np.float32), np.array(1, np.float32)]),
        (np.rint, [x]),
    ]
    for function, inputs in calls:
        out = empty(x.shape, bool if function is np.less else inputs[0].dtype)
        ours = opsem(f"numpy.{function.__name__}", inputs, out)
        yield Contest(
            f"{inputs[0].dtype} {function.__name__}, 65,536", ours, peers.numpy(function, inputs, out)
        )
