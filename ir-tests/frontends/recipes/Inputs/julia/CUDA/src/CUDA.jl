# A stand-in that, like CUDA.jl, precompiles its way to the back end and runs it in the world of its loading.
module CUDA

using GPUCompiler

const world = Ref{UInt}()
__init__() = world[] = Base.get_world_counter()

generate(prefix, gpu, path) = GPUCompiler.mcgen(prefix, gpu, read(path))
precompile(generate, (String, String, String))

compile(arguments...) = print(Base.invoke_in_world(world[], generate, arguments...))

end
