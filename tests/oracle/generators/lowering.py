"""One-operator models for TPU-MLIR to lower."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from runners.protocol import Call

# The backend, model_deploy's mode, and whether it is asymmetric.
CONFIGURATIONS = (
    ("bm1684x", "F32", False),
    ("bm1684x", "F16", False),
    ("bm1684x", "BF16", False),
    ("bm1684x", "INT8", False),
    ("bm1684x", "INT8", True),
    ("cv18xx", "BF16", False),
    ("cv18xx", "INT8", False),
)

# The threshold, the minimum and the maximum.
Entry = tuple[float, float, float]


@dataclass(frozen=True)
class Model:
    """Every bit is compared, so a float sum needs values that add up exactly in any order."""

    id: str
    call: Call  # Of a Top operator. Its backend is the chip.
    mode: str
    asymmetric: bool = False
    weights: Sequence[int] = ()  # The inputs that are constants.
    # For INT8. The inputs are named x0, x1 and so on, and the result y.
    calibration: Mapping[str, Entry] = field(default_factory=dict)
    buffers: bool = True  # Whether to go on to the layer groups, for the buffer sizes.
    canonicalizes: bool = False  # Whether the Top module is canonicalized first, as model_transform does.

    @property
    def settings(self) -> dict[str, object]:
        entries = self.calibration.items() if self.mode == "INT8" else ()
        table = "".join(
            f"{name} {' '.join(f'{number:.7f}' for number in entry)}\n" for name, entry in entries
        )
        return {
            "mode": self.mode,
            "asymmetric": self.asymmetric,
            "weights": list(self.weights),
            "calibration": table,
        }

    @property
    def request(self) -> Call:
        """As runners/lowering/tpu_mlir_runner.py takes it."""
        return replace(
            self.call,
            attrs={
                **self.call.attrs,
                "lowering": self.settings | {"buffers": self.buffers, "canonicalizes": self.canonicalizes},
            },
        )
