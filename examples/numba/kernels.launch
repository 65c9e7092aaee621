version 1
# An array is two unused pointers, its size, item size, data, shape, and strides in bytes.
rowsum: 32, 256, [0, 0, 8192*8192, 4, f32(8192*8192), 8192, 8192, 8192*4, 4, 0, 0, 8192, 4, f32(8192), 8192, 4]
matvec: 32, 256, [0, 0, 8192*8192, 4, f32(8192*8192), 8192, 8192, 8192*4, 4, 0, 0, 8192, 4, f32(8192), 8192, 4, 0, 0, 8192, 4, f32(8192), 8192, 4]
