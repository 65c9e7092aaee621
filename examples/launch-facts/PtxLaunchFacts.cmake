# ptx_launch_facts(<executable> [<library>...])
#
# Compiles the CUDA sources of these targets with ptx-load-opt and with facts about their launches,
# which are proved again whenever a source, a header or a flag changes. Together the targets must
# hold all code that names the program's kernels, functions or variables.
#
# Call it in the folder that defines the targets, after their sources are listed. Their C, C++ and
# CUDA compilers must be the clang that the plugin was built for. If the variable
# PTX_LAUNCH_FACTS_WORK_LIMIT is set, it replaces the analysis's limit on steps.

# Run as a script, this file writes a header that changes exactly when the facts do. Each CUDA
# source includes it, because neither the build tool nor ccache sees that the plugin reads FACTS.
if(CMAKE_SCRIPT_MODE_FILE)
  file(SHA256 "${FACTS}" hash)
  file(CONFIGURE OUTPUT "${FACTS}.h" CONTENT "static_assert(true, \"${hash}\");\n")
  return()
endif()

include_guard(GLOBAL)

# An object library that compiles a target's host code to IR, with the target's flags.
function(_ptx_add_host_ir name target)
  add_library(${name} OBJECT)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    if(source MATCHES "\\$<")
      message(FATAL_ERROR "ptx_launch_facts: cannot tell which sources ${source} stands for")
    endif()
    get_source_file_property(language "${source}" LANGUAGE)
    get_source_file_property(is_header "${source}" HEADER_FILE_ONLY)
    if(is_header OR NOT language MATCHES "^(C|CXX|CUDA)$")
      continue()
    endif()
    if(NOT CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
      message(FATAL_ERROR "ptx_launch_facts: ${source} needs CMAKE_${language}_COMPILER to be clang")
    endif()

    # The source itself will depend on the facts, so its IR comes from a file that includes it.
    get_source_file_property(path "${source}" LOCATION)
    get_filename_component(file_name "${path}" NAME)
    string(MD5 folder "${path}")
    set(twin "${CMAKE_CURRENT_BINARY_DIR}/${name}/${folder}/${file_name}")
    file(CONFIGURE OUTPUT "${twin}" CONTENT "#include \"@path@\"\n" @ONLY)
    target_sources(${name} PRIVATE "${twin}")
    foreach(property LANGUAGE COMPILE_DEFINITIONS COMPILE_FLAGS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
      get_source_file_property(value "${source}" ${property})
      if(NOT value STREQUAL "NOTFOUND")
        set_property(SOURCE "${twin}" PROPERTY ${property} "${value}")
      endif()
    endforeach()
  endforeach()

  foreach(property COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_OPTIONS INCLUDE_DIRECTORIES)
    set_property(TARGET ${name} PROPERTY ${property} "$<TARGET_PROPERTY:${target},${property}>")
  endforeach()
  foreach(property COMPILE_FLAGS CUDA_ARCHITECTURES POSITION_INDEPENDENT_CODE
      C_STANDARD C_EXTENSIONS CXX_STANDARD CXX_EXTENSIONS CUDA_STANDARD CUDA_EXTENSIONS)
    get_target_property(value ${target} ${property})
    if(NOT value STREQUAL "value-NOTFOUND")
      set_property(TARGET ${name} PROPERTY ${property} "${value}")
    endif()
  endforeach()
  target_compile_options(${name} PRIVATE -emit-llvm -gline-tables-only -w
    $<$<COMPILE_LANGUAGE:CUDA>:--cuda-host-only>)
endfunction()

function(ptx_launch_facts program)
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(is_multi_config)
    message(FATAL_ERROR "ptx_launch_facts: each configuration needs a build folder of its own")
  endif()
  find_library(PTX_LOAD_OPT_PLUGIN ptx_load_opt REQUIRED)
  get_filename_component(clang "${CMAKE_CUDA_COMPILER}" REALPATH)
  get_filename_component(llvm_bin "${clang}" DIRECTORY)
  find_program(PTX_LOAD_OPT_LLVM_LINK llvm-link HINTS "${llvm_bin}" REQUIRED)
  find_program(PTX_LOAD_OPT_OPT opt HINTS "${llvm_bin}" REQUIRED)
  set(facts "${CMAKE_CURRENT_BINARY_DIR}/${program}.facts")
  set(options "out=${program}.facts$<SEMICOLON>whole-program")
  if(DEFINED PTX_LAUNCH_FACTS_WORK_LIMIT)
    string(APPEND options "$<SEMICOLON>work-limit=${PTX_LAUNCH_FACTS_WORK_LIMIT}")
  endif()

  foreach(target IN LISTS ARGV)
    get_target_property(is_separable ${target} CUDA_SEPARABLE_COMPILATION)
    if(is_separable)
      message(FATAL_ERROR "ptx_launch_facts: ${target} has relocatable device code, "
        "in which one file can launch another's kernels unseen")
    endif()
    _ptx_add_host_ir(${target}_host_ir ${target})
    list(APPEND libraries ${target}_host_ir)
    list(APPEND modules "$<TARGET_OBJECTS:${target}_host_ir>")
  endforeach()

  add_custom_command(OUTPUT ${program}.host.bc
    COMMAND "${PTX_LOAD_OPT_LLVM_LINK}" ${modules} -o ${program}.host.bc
    DEPENDS ${libraries} ${modules}
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_command(OUTPUT "${facts}" BYPRODUCTS "${facts}.h"
    COMMAND "${PTX_LOAD_OPT_OPT}" "-load-pass-plugin=${PTX_LOAD_OPT_PLUGIN}" -disable-output
      "-passes=ptx-launch-facts<${options}>"
      -pass-remarks-output=${program}.facts.yaml ${program}.host.bc
    COMMAND "${CMAKE_COMMAND}" "-DFACTS=${facts}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/${program}.host.bc" "${PTX_LOAD_OPT_PLUGIN}"
    COMMENT "Proving launch facts for ${program}"
    VERBATIM)
  add_custom_target(${program}_launch_facts DEPENDS "${facts}")

  foreach(target IN LISTS ARGV)
    add_dependencies(${target} ${program}_launch_facts)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
      get_source_file_property(language "${source}" LANGUAGE)
      if(language STREQUAL "CUDA")
        # -fplugin loads the library early enough for -mllvm to know its option.
        set_property(SOURCE "${source}" APPEND PROPERTY COMPILE_OPTIONS
          "-fplugin=${PTX_LOAD_OPT_PLUGIN}" "-fpass-plugin=${PTX_LOAD_OPT_PLUGIN}"
          -mllvm "-ptx-load-opt=facts=${facts}" -include "${facts}.h")
        set_property(SOURCE "${source}" APPEND PROPERTY OBJECT_DEPENDS
          "${facts}.h" "${PTX_LOAD_OPT_PLUGIN}")
      endif()
    endforeach()
  endforeach()
endfunction()
