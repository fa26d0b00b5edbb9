"""The last patch of each minor release of Paddle, and what it takes to import it."""

from driver.environment import Environment

OLD_GLIBC = "{prefix}/x86_64-conda-linux-gnu/sysroot/lib64"


def python_37_pins(release: str) -> list[str]:
    """2.4 requires a protobuf of at most 3.20.0, and 2.5 one of at least 3.20.2."""
    return ["numpy==1.21.6", "protobuf==3.20.3" if release.startswith("2.5") else "protobuf==3.20.0"]


def cpu_build(release: str) -> Environment:
    pins = [f"paddlepaddle=={release}", "numpy==1.26.4", "protobuf==4.25.8"]
    return Environment("paddle", release, python="3.10", pip=pins)


def gpu_build(release: str, *, old_glibc: bool = False, cuda_runtime: bool = False) -> Environment:
    """PyPI has only the GPU wheels of 2.0 to 2.5. They hold the CPU kernels too, and need no GPU."""
    conda, launcher = [], []
    if old_glibc:  # The wheel calls _dl_sym, which glibc 2.34 removed.
        conda.append("sysroot_linux-64=2.28")
        launcher = [f"{OLD_GLIBC}/ld-linux-x86-64.so.2", "--library-path", OLD_GLIBC + ":{prefix}/lib"]
    if cuda_runtime:
        conda.append("cudatoolkit=10.2")
    return Environment(
        "paddle",
        release,
        python="3.7",
        pip=[f"paddlepaddle-gpu=={release}", *python_37_pins(release)],
        conda=conda,
        variables={"CUDA_VISIBLE_DEVICES": "", "LD_LIBRARY_PATH": "{prefix}/lib"},
        launcher=launcher,
    )


ENVIRONMENTS = (
    Environment("paddle", "1.8.5", python="3.7", pip=["paddlepaddle==1.8.5", *python_37_pins("1.8.5")]),
    *(gpu_build(release, old_glibc=True) for release in ("2.0.2", "2.1.3", "2.2.2", "2.3.2")),
    gpu_build("2.4.2", cuda_runtime=True),
    gpu_build("2.5.2"),
    *(cpu_build(release) for release in ("2.6.2", "3.0.0", "3.1.1", "3.2.2", "3.3.1")),
)
