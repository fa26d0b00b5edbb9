channels: [conda-forge]
dependencies: [xsimd=14.2.0]
