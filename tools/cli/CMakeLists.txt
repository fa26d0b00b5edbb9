opsem_require(CLI11 nlohmann_json)

file(GLOB cli_sources *.cpp)
add_executable(opsem_cli ${cli_sources})
set_target_properties(opsem_cli PROPERTIES OUTPUT_NAME opsem RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(opsem_cli PRIVATE opsem::compiled CLI11::CLI11 nlohmann_json::nlohmann_json)
opsem_own_target(opsem_cli)
if(opsem_inlining)
  # Nothing in these is hot, and optimising them would be much of the first run's wait.
  set_source_files_properties(main.cpp describe.cpp operator_from.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

find_package(OpenMP QUIET COMPONENTS CXX)
if(TARGET OpenMP::OpenMP_CXX)
  target_link_libraries(opsem_cli PRIVATE OpenMP::OpenMP_CXX)
endif()
