//! Read-only, vector and batched loads for NVIDIA GPU kernels.
