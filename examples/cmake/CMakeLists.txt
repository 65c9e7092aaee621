cmake_minimum_required(VERSION 3.18)
project(matvec LANGUAGES CUDA)

add_executable(matvec matvec.cu)

# The whole integration. The plugin must be built for the LLVM version of CMAKE_CUDA_COMPILER.
find_library(PTX_LOAD_OPT_PLUGIN ptx_load_opt REQUIRED)
target_compile_options(matvec PRIVATE $<$<COMPILE_LANG_AND_ID:CUDA,Clang>:-fpass-plugin=${PTX_LOAD_OPT_PLUGIN}>)
set_source_files_properties(matvec.cu PROPERTIES OBJECT_DEPENDS ${PTX_LOAD_OPT_PLUGIN})
