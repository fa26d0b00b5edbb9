# Builds with clang under AddressSanitizer and UBSan, with loops for this CPU alone.
set(CMAKE_CXX_COMPILER clang++-16)
set(CMAKE_CXX_FLAGS_INIT "-fsanitize=address,undefined -fno-sanitize-recover=all")
set(OPSEM_NATIVE ON CACHE BOOL "")
