add_executable(opsem_reference main.cpp)
target_link_libraries(opsem_reference PRIVATE opsem::compiled)
opsem_own_target(opsem_reference)
if(opsem_inlining)
  target_compile_options(opsem_reference PRIVATE -O0)
endif()

add_custom_target(reference COMMAND opsem_reference ${PROJECT_SOURCE_DIR}/docs/operators COMMENT "Writing docs/operators")
