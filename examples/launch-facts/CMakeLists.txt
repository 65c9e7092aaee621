cmake_minimum_required(VERSION 3.20)
project(vectors LANGUAGES CUDA)

add_executable(vectors main.cu kernels.cu)

include(PtxLaunchFacts.cmake)
ptx_launch_facts(vectors)
