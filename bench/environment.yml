# The peers that are not Debian's packages.
channels: [conda-forge]
dependencies:
  - python=3.12
  - numpy=2.5.4
  - onednn=3.13.4=omp*
  - pytorch-cpu=2.10.0=cpu_generic*
  - pip
  - pip: [ai-edge-litert==2.4.1, onnx==1.21.0, onnxruntime==1.24.2]
