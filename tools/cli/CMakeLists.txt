opsem_require(CLI11 nlohmann_json)
find_package(OpenMP QUIET COMPONENTS CXX)

add_executable(opsem_cli)
set_target_properties(opsem_cli PROPERTIES OUTPUT_NAME opsem RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(opsem_cli PRIVATE opsem::compiled CLI11::CLI11 nlohmann_json::nlohmann_json
                                        $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
opsem_own_target(opsem_cli)

# The linker keeps the first copy of an inline function, so what is timed comes first. The others' hot code is the
# catalog's, and optimising them fully would be much of the first run's wait.
opsem_add_unit(opsem_cli timed "" bench.cpp replay.cpp)
opsem_add_unit(opsem_cli commands "${opsem_lightly_optimised}"
               cases.cpp describe.cpp diff.cpp identify.cpp lower.cpp main.cpp map.cpp operator_from.cpp)
