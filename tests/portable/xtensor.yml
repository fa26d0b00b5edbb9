# It takes an older xsimd than xsimd.yml does.
channels: [conda-forge]
dependencies: [xtensor=0.27.1, xsimd=13.2.0]
