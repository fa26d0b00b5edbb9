cmake_minimum_required(VERSION 3.20)
project(opsem VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "The exact operator semantics of deep-learning frameworks")

string(COMPARE EQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" opsem_is_top_level)
option(OPSEM_BUILD_CLI "Build the command line" ${opsem_is_top_level})
option(OPSEM_BUILD_TESTS "Build the tests" ${opsem_is_top_level})
option(OPSEM_BUILD_BENCH "Build the benchmarks" OFF)
option(OPSEM_INSTALL "Generate the install rules" ${opsem_is_top_level})
option(OPSEM_INSTALL_COMPILED "Install opsem::compiled too" ${OPSEM_BUILD_CLI})
option(OPSEM_WARNINGS_AS_ERRORS "Fail on a warning in opsem's own programs" OFF)

if(opsem_is_top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2" CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(tools/cmake/dependencies.cmake)
include(tools/cmake/flags.cmake)

# Header-only. It adds no optimisation or instruction-set flag: those are the consumer's choice.
add_library(opsem INTERFACE)
add_library(opsem::opsem ALIAS opsem)
target_compile_features(opsem INTERFACE cxx_std_17)
target_include_directories(opsem INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
opsem_require(xsimd xtensor)
target_link_libraries(opsem INTERFACE $<BUILD_INTERFACE:xsimd> $<BUILD_INTERFACE:xtensor>)

add_subdirectory(tools/compiled)
if(OPSEM_BUILD_CLI OR OPSEM_BUILD_TESTS)
  add_subdirectory(tools/cli)
endif()
if(OPSEM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(OPSEM_BUILD_BENCH)
  add_subdirectory(bench)
endif()
if(OPSEM_INSTALL)
  include(tools/cmake/install.cmake)
endif()
