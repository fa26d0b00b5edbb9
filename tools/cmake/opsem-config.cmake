# Read by find_package(opsem). Gives opsem::opsem and, if it was installed, opsem::compiled.
if(NOT TARGET opsem::opsem)
  include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
  opsem_require(xsimd xtensor)
  include(${CMAKE_CURRENT_LIST_DIR}/opsem-targets.cmake)
  target_link_libraries(opsem::opsem INTERFACE xsimd xtensor)
endif()
