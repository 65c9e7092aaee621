# The same for CMake: cmake -B build -DCMAKE_CUDA_COMPILER_LAUNCHER=ptx-load-opt
cmake_minimum_required(VERSION 3.18)
project(Power LANGUAGES CUDA)

add_executable(power main.cu kernels.cu)
