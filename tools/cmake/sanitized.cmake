# Builds with clang under AddressSanitizer and UBSan, with loops for this CPU alone.
set(CMAKE_CXX_COMPILER clang++-16)
set(CMAKE_CXX_FLAGS_INIT "-fsanitize=address,undefined -fno-sanitize-recover=all")
set(CMAKE_BUILD_TYPE Sanitized CACHE STRING "")
set(CMAKE_CXX_FLAGS_SANITIZED -O1 CACHE STRING "")  # at -O0 the tests run ten times as long
set(OPSEM_NATIVE ON CACHE BOOL "")
