add_test(NAME layering COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layering.sh ${PROJECT_SOURCE_DIR}/include/opsem)
add_test(NAME docs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs.sh ${PROJECT_SOURCE_DIR} $<TARGET_FILE:opsem_cli>
                           $<TARGET_FILE:opsem_tests>)
add_test(NAME reference COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/reference.sh ${PROJECT_SOURCE_DIR}/docs/operators
                                $<TARGET_FILE:opsem_reference>)
