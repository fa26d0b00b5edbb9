# The flags of opsem's own programs, and of each instruction set.

set(opsem_isas base)
set(opsem_flags_base "")
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  set(opsem_warnings -Wall -Wextra -Wconversion -Wshadow -Wpedantic)
  if(OPSEM_WARNINGS_AS_ERRORS)
    list(APPEND opsem_warnings -Werror)
  endif()
  # Below -O2, the standard library's small functions stay out of line and are shared between instruction sets.
  set(opsem_loop_flags -O2)
  set(opsem_unoptimised -O0)  # for code that would take longer to optimise than to run
  set(opsem_lightly_optimised -Og)  # with g++, that takes little longer

  if(OPSEM_NATIVE)
    set(opsem_loop_flags -march=native)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    list(APPEND opsem_isas sse4 avx2 avx512)
    # Each starts by undoing what CMAKE_CXX_FLAGS may have switched on.
    set(opsem_flags_base -march=x86-64 -mno-sse3)
    set(opsem_flags_sse4 ${opsem_flags_base} -msse4.1)
    set(opsem_flags_avx2 -march=x86-64 -mno-avx512f -mavx2 -mfma -mf16c)
    set(opsem_flags_avx512 -march=x86-64 -mfma -mf16c -mavx512f -mavx512cd -mavx512bw -mavx512dq -mavx512vl)
    set(opsem_dot_isa avx512vnni)
    set(opsem_flags_avx512vnni ${opsem_flags_avx512} -mavx512vnni)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(opsem_flags_base -march=armv8-a)
    if(CMAKE_SYSTEM_NAME STREQUAL Linux)
      set(opsem_dot_isa dotprod)
      set(opsem_flags_dotprod -march=armv8.2-a+dotprod)
    endif()
  endif()
endif()

function(opsem_own_target target)
  target_compile_options(${target} PRIVATE ${opsem_warnings})
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(NOT CMAKE_CXX_STANDARD)
    # Spelt out, since a tool that reads the compile commands may have another default.
    set_target_properties(${target} PROPERTIES CXX_STANDARD 17)
  endif()
endfunction()
