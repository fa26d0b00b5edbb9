add_test(NAME layering COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layering.sh ${PROJECT_SOURCE_DIR}/include/opsem)
add_test(NAME docs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs.sh ${PROJECT_SOURCE_DIR} $<TARGET_FILE:opsem_cli>)
add_test(NAME reference COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/reference.sh ${PROJECT_SOURCE_DIR}/docs/operators
                                $<TARGET_FILE:opsem_reference>)

# Each header compiles alone. That takes minutes, so it is left to .ci/run.
file(GLOB_RECURSE headers RELATIVE ${PROJECT_SOURCE_DIR}/include
     ${PROJECT_SOURCE_DIR}/include/*.hpp)
find_package(OpenMP QUIET COMPONENTS CXX)
if(NOT TARGET OpenMP::OpenMP_CXX)
  list(REMOVE_ITEM headers opsem/adapters/openmp.hpp)
endif()
if(NOT OPSEM_DNNL)
  list(REMOVE_ITEM headers opsem/adapters/onednn.hpp)
endif()
if(NOT TARGET GTest::gtest)
  list(REMOVE_ITEM headers opsem/adapters/gtest.hpp)
endif()
add_library(opsem_headers_alone OBJECT EXCLUDE_FROM_ALL)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include \"${header}\"\n")
  target_sources(opsem_headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
endforeach()
# And all compile together, with the declarations last, where any name that clashes with their words shows.
list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE includes)
set(declarations ${includes})
list(FILTER includes INCLUDE REGEX "opsem/(core|rules|simd|kernels|op|graph|check|io|adapters)/")
string(JOIN "" everything ${includes} ${declarations})
file(CONFIGURE OUTPUT all_headers.cpp CONTENT "${everything}")
target_sources(opsem_headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/all_headers.cpp)
# This spares each header that uses the catalog from parsing all the declarations.
target_compile_definitions(opsem_headers_alone PRIVATE OPSEM_COMPILED)
target_link_libraries(opsem_headers_alone PRIVATE opsem::opsem nlohmann_json::nlohmann_json doctest::doctest
                                                  $<TARGET_NAME_IF_EXISTS:GTest::gtest>)
if(TARGET OpenMP::OpenMP_CXX)
  target_link_libraries(opsem_headers_alone PRIVATE OpenMP::OpenMP_CXX)
endif()
opsem_own_target(opsem_headers_alone)
target_compile_options(opsem_headers_alone PRIVATE ${opsem_unoptimised})
