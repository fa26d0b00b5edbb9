"""The part of oneDNN's C API that builds and runs one primitive, through ctypes."""

from __future__ import annotations

import ctypes
import shutil
import sys
import tempfile
from contextlib import ExitStack
from ctypes import byref, c_char_p, c_int, c_int64, c_void_p
from functools import lru_cache
from typing import Any, Callable, Iterator, Mapping, Sequence

from runners.protocol import Tensor

LIBRARY_PATH = f"{sys.prefix}/lib/libdnnl.so.3"

# Constants of the C API.
SRC, DST, WEIGHTS, BIAS = 1, 17, 33, 41
SCALES, ZERO_POINTS = 4096, 8192
DATA_TYPES = {"float32": 3, "int32": 4, "int8": 5, "uint8": 6}
ISA_LEVELS = {"avx2": 0x7, "avx512_core_vnni": 0x67}
STATUSES = {2: "invalid_arguments", 3: "unimplemented"}
CPU_ENGINE = IN_ORDER_STREAM = ANY_FORMAT = 1
IMPLEMENTATION_QUERY, ARGUMENT_QUERY = 8, 255
ALLOCATE = c_void_p(-1)
MAX_RANK = 12

Step = Callable[[], None]


class StatusError(Exception):
    """A function did not return success."""


class Argument(ctypes.Structure):
    _fields_ = (("number", c_int), ("memory", c_void_p))


def version() -> str:
    """Also loads the library's dependencies, which a copy in another folder would not find."""
    function = ctypes.CDLL(LIBRARY_PATH).dnnl_version
    function.restype = ctypes.POINTER(c_int)
    return ".".join(map(str, function()[:3]))


@lru_cache(maxsize=None)
def load(isa: str | None) -> ctypes.CDLL:
    """A loaded library takes a limit on its instruction set only once, so each limit has its own copy."""
    with tempfile.TemporaryDirectory() as folder:
        library = ctypes.CDLL(shutil.copy(LIBRARY_PATH, f"{folder}/libdnnl-{isa}.so"))
    library.dnnl_primitive_desc_query_md.restype = c_void_p
    if isa:
        library.dnnl_set_max_cpu_isa(ISA_LEVELS[isa])
        if library.dnnl_get_effective_cpu_isa() != ISA_LEVELS[isa]:
            raise RuntimeError(f"this backend needs a CPU with {isa}")
    return library


def dims(values: Sequence[int]) -> Any:
    return (c_int64 * MAX_RANK)(*values)


class Context(ExitStack):
    """An engine and a stream. Leaving the `with` statement destroys all that was made in it."""

    def __init__(self, isa: str | None) -> None:
        super().__init__()
        self._library = load(isa)
        self.engine = self.create("engine", "engine_create", CPU_ENGINE, ctypes.c_size_t(0))
        self._stream = self.create("stream", "stream_create", self.engine, IN_ORDER_STREAM)

    def invoke(self, function: str, *arguments: Any) -> None:
        status = getattr(self._library, f"dnnl_{function}")(*arguments)
        if status:
            raise StatusError(f"{function}: {STATUSES.get(status, status)}")

    def create(self, kind: str, function: str, *arguments: Any) -> c_void_p:
        handle = c_void_p()
        self.invoke(function, byref(handle), *arguments)
        self.callback(self.invoke, f"{kind}_destroy", handle)
        return handle

    def layout(self, tensor: Tensor, plain: bool = True) -> c_void_p:
        """Row-major, or left for the primitive to choose."""
        described = len(tensor.shape), dims(tensor.shape), DATA_TYPES[tensor.dtype]
        if plain:
            return self.create("memory_desc", "memory_desc_create_with_strides", *described, None)
        return self.create("memory_desc", "memory_desc_create_with_tag", *described, ANY_FORMAT)

    def implementations(self, descriptor: c_void_p) -> Iterator[str]:
        """Steps a descriptor through the implementations that accept it, the preferred one first."""
        while True:
            name = c_char_p()
            self.invoke("primitive_desc_query", descriptor, IMPLEMENTATION_QUERY, 0, byref(name))
            yield (name.value or b"").decode()
            if self._library.dnnl_primitive_desc_next_impl(descriptor):
                return

    def prepare(self, descriptor: c_void_p, tensors: Mapping[int, Tensor]) -> tuple[Step, Step]:
        """Reorders the operands. One step runs the primitive, and the other fills `tensors[DST]`."""
        plain = {number: self._view(tensor) for number, tensor in tensors.items()}
        memories, layouts = dict(plain), {}
        for number in (SRC, WEIGHTS, DST):
            address = self._library.dnnl_primitive_desc_query_md(descriptor, ARGUMENT_QUERY, number)
            layouts[number] = c_void_p(address)
            memories[number] = self.create("memory", "memory_create", layouts[number], self.engine, ALLOCATE)
            self._reorder(self.layout(tensors[number]), plain[number], layouts[number], memories[number])()
        fetch = self._reorder(layouts[DST], memories[DST], self.layout(tensors[DST]), plain[DST])
        return self._bound(descriptor, memories), fetch

    def _view(self, tensor: Tensor) -> c_void_p:
        data = c_void_p(tensor.array.ctypes.data)
        return self.create("memory", "memory_create", self.layout(tensor), self.engine, data)

    def _reorder(self, layout: c_void_p, source: c_void_p, new_layout: c_void_p, target: c_void_p) -> Step:
        arguments = layout, self.engine, new_layout, self.engine, None
        descriptor = self.create("primitive_desc", "reorder_primitive_desc_create", *arguments)
        return self._bound(descriptor, {SRC: source, DST: target})

    def _bound(self, descriptor: c_void_p, memories: Mapping[int, c_void_p]) -> Step:
        primitive = self.create("primitive", "primitive_create", descriptor)
        arguments = (Argument * len(memories))(*(Argument(*item) for item in memories.items()))

        def run() -> None:
            self.invoke("primitive_execute", primitive, self._stream, len(memories), arguments)
            self.invoke("stream_wait", self._stream)

        return run
