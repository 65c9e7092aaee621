"""
Passes each CUDA kernel through `ptx-load-opt` on its way to GPUCompiler.jl's back end, from version 2.7 on.

    include("PtxLoadOpt.jl")
    using CUDA

The order matters: CUDA.jl compiles kernels with the methods that existed when it was loaded.
The plugin's options, such as `plan=FILE`, go into the variable `PTX_LOAD_OPT`.
"""
module PtxLoadOpt

using Base: PkgId, UUID

# Before 1.12, GPUCompiler.jl holds a lock under which no task may wait for a process.
VERSION >= v"1.12" || error("PtxLoadOpt.jl needs Julia 1.12 or later")

if any(package -> package.name in ("CUDA", "CUDACore"), keys(Base.loaded_modules))
    error("include PtxLoadOpt.jl before `using CUDA`, which would never see it otherwise")
end

# By its id, since a project rarely names it.
const GPUCompiler = Base.require(PkgId(UUID("61eb1bfa-7361-4325-ad38-22787b887f55"), "GPUCompiler"))

isdefined(GPUCompiler, :external_compile) ||
    error("this GPUCompiler.jl is older than 2.7, and runs llc; use the llc beside $(@__FILE__)")

"The command that is installed with this file, or else the one on PATH."
const COMMAND::String = let installed = normpath(dirname(realpath(@__FILE__)), "../../../bin/ptx-load-opt")
    found = isfile(installed) ? installed : Sys.which("ptx-load-opt")
    found === nothing ? error("ptx-load-opt is not on PATH") : found
end

"How `NVPTXCompileOptions` starts, in the back end's C header."
struct Target
    gpu::Cstring
    ptx_major::Cuint
    ptx_minor::Cuint
end

function target_flags(options::Base.RefValue)::Vector{String}
    GC.@preserve options begin
        target = unsafe_load(Ptr{Target}(Base.unsafe_convert(Ptr{Cvoid}, options)))
        version = target.ptx_major == 0 ? String[] : ["--ptx-version=$(target.ptx_major).$(target.ptx_minor)"]
        ["--arch=$(unsafe_string(target.gpu))"; version]
    end
end

"A module that the command refuses stays as it is, with a warning."
function optimize(bitcode::Vector{UInt8}, flags::Vector{String})::Vector{UInt8}
    # Another LLVM generates the code, so what ptxas says of ours would not hold. Bounds do.
    command = `$COMMAND compile - --emit=bc --options=ptxas=off $flags`
    optimized, messages = IOBuffer(), IOBuffer()
    # A file, since writing to a pipe would throw if the command ended early.
    succeeded = mktemp() do path, file
        write(file, bitcode)
        close(file)
        success(pipeline(command; stdin=path, stdout=optimized, stderr=messages))
    end
    text = strip(String(take!(messages)))
    isempty(text) || @warn (succeeded ? "ptx-load-opt: " : "ptx-load-opt skips a kernel: ") * text
    succeeded ? take!(optimized) : bitcode
end

const Backend = GPUCompiler.ExternalBackend

# More specific than GPUCompiler.jl's own method, which takes any `Ref`, and to which it leads.
function GPUCompiler.external_compile(backend::Backend, bitcode::Vector{UInt8}, options::Base.RefValue,
                                      failure::String; keywords...)
    input = backend.prefix == "NVPTX" ? optimize(bitcode, target_flags(options)) : bitcode
    invoke(GPUCompiler.external_compile, Tuple{Backend,Vector{UInt8},Ref,String},
           backend, input, options, failure; keywords...)
end

end
