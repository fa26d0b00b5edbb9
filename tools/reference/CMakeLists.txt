add_executable(opsem_reference main.cpp)
target_link_libraries(opsem_reference PRIVATE opsem::compiled)
opsem_own_target(opsem_reference)
target_compile_options(opsem_reference PRIVATE ${opsem_unoptimised})

add_custom_target(reference COMMAND opsem_reference ${PROJECT_SOURCE_DIR}/docs/operators COMMENT "Writing docs/operators")
