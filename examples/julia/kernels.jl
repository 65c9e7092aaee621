# Plain Julia, no CUDA.jl: DevArray stands in for its device array, and kernel_ir for GPUCompiler.
# Writes one module for each kernel into the current folder.
using InteractiveUtils
const PLAIN = Base.CodegenParams(safepoint_on_entry=false, gcstack_arg=false, debug_info_level=Int32(0))
struct DevArray{T,N} <: DenseArray{T,N}
    base::Core.LLVMPtr{T,1}
    bytes::Int
    extent::NTuple{N,Int}
    count::Int
end
Base.size(a::DevArray) = a.extent
Base.length(a::DevArray) = a.count
Base.IndexStyle(::Type{<:DevArray}) = IndexLinear()
@inline peek(p, k) = Base.llvmcall("""
    %q = getelementptr inbounds float, ptr addrspace(1) %0, i64 %1
    %v = load float, ptr addrspace(1) %q, align 4
    ret float %v""", Float32, Tuple{Core.LLVMPtr{Float32,1},Int}, p, k)
@inline poke(p, k, v) = Base.llvmcall("""
    %q = getelementptr inbounds float, ptr addrspace(1) %0, i64 %1
    store float %2, ptr addrspace(1) %q, align 4
    ret void""", Cvoid, Tuple{Core.LLVMPtr{Float32,1},Int,Float32}, p, k, v)
@inline function Base.getindex(a::DevArray, i::Int)
    @boundscheck checkbounds(a, i)
    peek(a.base, i - 1)
end
@inline function Base.setindex!(a::DevArray, v, i::Int)
    @boundscheck checkbounds(a, i)
    poke(a.base, i - 1, v)
end
@inline tid() = ccall("llvm.nvvm.read.ptx.sreg.tid.x", llvmcall, Int32, ()) + Int32(1)
@inline bid() = ccall("llvm.nvvm.read.ptx.sreg.ctaid.x", llvmcall, Int32, ()) + Int32(1)
@inline bdim() = ccall("llvm.nvvm.read.ptx.sreg.ntid.x", llvmcall, Int32, ())
@inline gid() = tid() + (bid() - 1) * bdim()

function saxpy(s, x, y)
    i = gid()
    i <= length(y) && @inbounds y[i] = s * x[i] + y[i]
    nothing
end
function rowsum(a, out)
    i = gid()
    i <= length(out) || return
    s = 0f0
    for j in 1:size(a, 1)
        @inbounds s += a[j, i]
    end
    @inbounds out[i] = s
    nothing
end
function matvec(a, x, y)
    i = gid()
    i <= length(y) || return
    for j in 1:size(a, 1)
        @inbounds y[i] += a[j, i] * x[j]
    end
end
function adj4(a, out)
    i = gid()
    i <= length(out) && @inbounds out[i] = a[4i-3] + a[4i-2] + a[4i-1] + a[4i]
    nothing
end

# Julia's IR for the host, retargeted: the function becomes a kernel that takes its structs by value.
function kernel_ir(f, types)
    ir = sprint(io -> code_llvm(io, f, types; raw=true, dump_module=true, debuginfo=:none, params=PLAIN))
    by_value(line) = replace(line, r"dereferenceable\((\d+)\)" => s"byval([\1 x i8])")
    entry(line) = by_value(replace(line, r"void @julia_\w+" => "ptx_kernel void @$f"))
    replace(ir,
        r"^target datalayout.*\ntarget triple.*"m => "target triple = \"nvptx64-nvidia-cuda\"",
        r"^define void @julia_.*"m => entry,
        r"^define [^\n]*@jfptr_.*?^}"ms => "",
        " \"probe-stack\"=\"inline-asm\"" => "")
end

const V, M = DevArray{Float32,1}, DevArray{Float32,2}
for (f, types) in (saxpy => (Float32, V, V), rowsum => (M, V), matvec => (M, V, V), adj4 => (V, V))
    write("$f.ll", kernel_ir(f, types))
end
