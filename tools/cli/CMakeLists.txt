opsem_require(CLI11 nlohmann_json)
find_package(OpenMP QUIET COMPONENTS CXX)
set(libraries opsem::compiled CLI11::CLI11 nlohmann_json::nlohmann_json $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)

# Their hot code is the catalog's, and optimising them would be much of the first run's wait.
add_library(opsem_cli_cold STATIC main.cpp describe.cpp operator_from.cpp cases.cpp diff.cpp map.cpp lower.cpp)
target_link_libraries(opsem_cli_cold PRIVATE ${libraries})
target_compile_options(opsem_cli_cold PRIVATE ${opsem_unoptimised})
opsem_own_target(opsem_cli_cold)

add_executable(opsem_cli bench.cpp replay.cpp identify.cpp)
set_target_properties(opsem_cli PROPERTIES OUTPUT_NAME opsem RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The linker keeps the first copy of an inline function, so the unoptimised ones come last.
target_link_libraries(opsem_cli PRIVATE ${libraries} opsem_cli_cold)
opsem_own_target(opsem_cli)
if(opsem_inlining)
  set_source_files_properties(identify.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()
