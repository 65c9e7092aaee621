version 1
# A memref is its allocated pointer (unused), aligned pointer, offset, sizes, and strides in elements.
rowsum: 32, 256, [0, f32(8192*8192), 0, 8192, 8192, 8192, 1, 0, f32(8192), 0, 8192, 1]
matvec: 32, 256, [0, f32(8192*8192), 0, 8192, 8192, 8192, 1, 0, f32(8192), 0, 8192, 1, 0, f32(8192), 0, 8192, 1]
rowsum_strided: 32, 256, [0, f32(8192*8192), 0, 8192, 8192, 8192, 1, 0, f32(8192), 0, 8192, 1]
