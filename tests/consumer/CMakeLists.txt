# Outside builds: each way of depending on opsem, and a program whose units differ in their -m flags.
# They belong to the ctest configuration Outside, which tests/consumer/run builds and runs.
add_custom_target(opsem_outside DEPENDS opsem_cli)

foreach(way IN ITEMS find_package cpack add_subdirectory FetchContent pkg-config include_path compiled)
  add_test(NAME consumer_${way} CONFIGURATIONS Outside
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build.sh ${way} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(consumer_${way} PROPERTIES ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endforeach()

if(NOT avx512 IN_LIST opsem_isas OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

foreach(isa IN ITEMS base avx512)
  add_library(mixed_${isa} OBJECT EXCLUDE_FROM_ALL mixed_unit.cpp)
  target_link_libraries(mixed_${isa} PRIVATE opsem::opsem)
  target_compile_definitions(mixed_${isa} PRIVATE UNIT=unit_${isa})
  target_compile_options(mixed_${isa} PRIVATE ${opsem_flags_${isa}} ${opsem_loop_flags})
  opsem_own_target(mixed_${isa})
endforeach()

function(opsem_mixed_program first second)
  set(name mixed_${first}_first)
  add_executable(${name} EXCLUDE_FROM_ALL mixed_main.cpp)
  add_dependencies(opsem_outside ${name})
  target_link_libraries(${name} PRIVATE $<TARGET_OBJECTS:mixed_${first}> $<TARGET_OBJECTS:mixed_${second}>)
  add_dependencies(${name} mixed_${first} mixed_${second})
  target_compile_options(${name} PRIVATE ${opsem_flags_base})
  opsem_own_target(${name})
  add_test(NAME ${name} CONFIGURATIONS Outside COMMAND ${name})
  add_test(NAME ${name}_nehalem CONFIGURATIONS Outside COMMAND qemu-x86_64 -cpu Nehalem $<TARGET_FILE:${name}>)
endfunction()
opsem_mixed_program(base avx512)
opsem_mixed_program(avx512 base)

add_test(NAME shared_symbols CONFIGURATIONS Outside COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/shared_symbols.sh
         $<TARGET_OBJECTS:mixed_avx512> $<TARGET_OBJECTS:opsem_loops_avx2> $<TARGET_OBJECTS:opsem_loops_avx512>
         $<TARGET_OBJECTS:opsem_loops_avx512vnni>)

file(GLOB recorded ${PROJECT_SOURCE_DIR}/tests/cases/*/*.jsonl)
add_test(NAME compiled_nehalem CONFIGURATIONS Outside COMMAND qemu-x86_64 -cpu Nehalem $<TARGET_FILE:opsem_cli> check ${recorded})
