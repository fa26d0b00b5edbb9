# Most of a file's compile time goes to the headers, so opsem's own programs compile related files as one.

# opsem_add_unit(TARGET NAME LEVEL SOURCE...): LEVEL is an optimisation flag, or "" for the build's own.
function(opsem_add_unit target name level)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ REGEX "^[^/]" OUTPUT_VARIABLE sources)
  if(OPSEM_UNITY)
    list(TRANSFORM sources REPLACE ".+" "#include \"\\0\"  // NOLINT(bugprone-suspicious-include)\n")
    string(JOIN "" text ${sources})
    # clang's analyzer looks into included sources only from a file with this word in its name.
    set(sources ${CMAKE_CURRENT_BINARY_DIR}/UnifiedSource_${name}.cpp)
    file(CONFIGURE OUTPUT ${sources} CONTENT "${text}")
  endif()
  target_sources(${target} PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${level}")
endfunction()
