# A header-only program under AddressSanitizer, so that the kernels are instrumented too.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" OR CMAKE_CXX_FLAGS MATCHES "-fsanitize=(thread|memory)")
  return()
endif()

add_executable(sanitized_tiling tiling.cpp)
target_include_directories(sanitized_tiling PRIVATE ..)
target_link_libraries(sanitized_tiling PRIVATE opsem::opsem)
# The widest vectors are the likeliest to reach too far. Optimising would take longer than the run.
target_compile_options(sanitized_tiling PRIVATE -O0 -march=native -fsanitize=address)
target_link_options(sanitized_tiling PRIVATE -fsanitize=address)
opsem_own_target(sanitized_tiling)
add_test(NAME sanitized_tiling COMMAND sanitized_tiling)
