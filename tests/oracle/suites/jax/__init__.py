"""JAX's elementwise functions in jax.numpy, jax.lax and jax.nn, op by op on the CPU."""

from driver.environment import Environment
from driver.suite import Suite
from suites.jax.live import live
from suites.jax.recorded import recorded

ENVIRONMENT = Environment(
    "jax",
    "0.10.2",
    python="3.12",
    pip=["jax==0.10.2", "jaxlib==0.10.2", "ml_dtypes==0.6.0", "numpy==2.5.5", "scipy==1.18.1"],
    variables={"NPROC": "1"},  # The size of XLA's thread pools.
    # Held to SSE4.2, XLA cannot link its float16 kernels.
    isa_levels=[{"XLA_FLAGS": "--xla_cpu_max_isa=AVX2"}],
)

SUITE = Suite([ENVIRONMENT], recorded, live)
