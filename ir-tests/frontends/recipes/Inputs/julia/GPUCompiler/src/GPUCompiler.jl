# A stand-in with the signatures of GPUCompiler.jl 2.7. llc takes the place of its library.
module GPUCompiler

struct ExternalBackend
    library::String
    prefix::String
end

struct Options
    gpu::Cstring
    ptx_major::Cuint
    ptx_minor::Cuint
    is_64_bit::Cint
end

function external_compile(::ExternalBackend, input::Vector{UInt8}, ::Ref, ::String; warn=nothing)
    read(pipeline(`llc -mcpu=sm_90 -mattr=+ptx80 -nvptx-fma-level=1`; stdin=IOBuffer(input)))
end

function mcgen(prefix, gpu, bitcode)
    GC.@preserve gpu begin
        options = Ref(Options(pointer(gpu), 8, 0, 1))
        String(external_compile(ExternalBackend("", prefix), bitcode, options, "failed"; warn=println))
    end
end

end
