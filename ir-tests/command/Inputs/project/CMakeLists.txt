cmake_minimum_required(VERSION 3.18)
project(user LANGUAGES CUDA)

find_package(PtxLoadOpt 0.1 REQUIRED)
add_library(kernels OBJECT kernels.cu)
ptx_load_opt(kernels PLAN plan.toml OPTIONS guards=always hints=off)
