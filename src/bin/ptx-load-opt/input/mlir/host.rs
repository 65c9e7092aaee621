//! Lowered MLIR host code, restated as clang would compile the same launches, so that one analysis
//! of launch sites serves both.
//!
//! Each `gpu.launch_func` becomes a call of a stub, and each `gpu.binary` is left out. So a use of a
//! binary that is not understood here is left dangling, and MLIR refuses the result: no launch can
//! go unseen.

use std::fmt::Write;

use indexmap::IndexMap;

use super::{PRIVATE, symbol};

/// What the restated code calls, to be linked with its LLVM IR.
pub const RUNTIME: &[u8] = include_bytes!("runtime.ll");

const DECLARATIONS: &str = "
llvm.func @ptx_load_opt_configure(i64, i64, i64, i64, i64, i64, !llvm.ptr)
llvm.func @__cudaPopCallConfiguration(!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> i32
llvm.func @cudaLaunchKernel(!llvm.ptr, !llvm.array<3 x i32>, !llvm.array<3 x i32>, !llvm.ptr, i64, !llvm.ptr) -> i32
";

/// What a binary is to the compilation.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Nothing outside this file can name it.
    Closed,
    Open,
    /// It is not being compiled.
    Other,
}

struct Launch<'l> {
    binary: &'l str,
    kernel: &'l str,
    stream: Option<&'l str>,
    grid: &'l str,
    block: &'l str,
    /// Each value, without its `%`, and its type.
    arguments: Vec<(&'l str, &'l str)>,
}

fn between<'t>(text: &'t str, start: &str, end: &str) -> Option<&'t str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

impl<'l> Launch<'l> {
    /// MLIR prints an operation on one line.
    fn parse(line: &'l str) -> Option<Launch<'l>> {
        let (head, rest) = line
            .trim()
            .strip_prefix("gpu.launch_func")?
            .split_once('@')?;
        let (binary, rest) = symbol(rest)?;
        let (kernel, rest) = symbol(rest.strip_prefix("::@")?)?;
        let arguments = match rest.split_once(" args(%") {
            Some((_, list)) => {
                let list = list
                    .split_once(") {")
                    .map_or(list.strip_suffix(')'), |(it, _)| Some(it))?;
                list.split(", %")
                    .map(|each| each.split_once(" : "))
                    .collect::<Option<_>>()?
            }
            None => Vec::new(),
        };
        let stream = match head.trim() {
            "" => None,
            stream => Some(stream.strip_prefix('<')?.strip_suffix(" : !llvm.ptr>")?),
        };
        // The analysis takes what follows a dot in a stub's name for a linker's suffix.
        (!kernel.contains('.')).then_some(Launch {
            binary,
            kernel,
            stream,
            grid: between(rest, " blocks in (", ")")?,
            block: between(rest, " threads in (", ")")?,
            arguments,
        })
    }

    fn types(&self) -> String {
        Vec::from_iter(self.arguments.iter().map(|(_, ty)| *ty)).join(", ")
    }

    /// `number` keeps its values apart from those of other launches.
    fn call(&self, stub: &str, number: usize) -> String {
        let Launch { grid, block, .. } = self;
        let none = format!("%no_stream_{number}");
        let stream = self.stream.unwrap_or(&none);
        let values = Vec::from_iter(self.arguments.iter().map(|(value, _)| format!("%{value}")));
        let (values, types) = (values.join(", "), self.types());
        format!(
            "{none} = llvm.mlir.zero : !llvm.ptr
             llvm.call @ptx_load_opt_configure({grid}, {block}, {stream}) : (i64, i64, i64, i64, i64, i64, !llvm.ptr) -> ()
             llvm.call @\"{stub}\"({values}) : ({types}) -> ()\n"
        )
    }

    fn stub(&self, name: &str, role: Role) -> String {
        let (mut parameters, mut stores) = (Vec::new(), String::new());
        for (index, (_, ty)) in self.arguments.iter().enumerate() {
            parameters.push(format!("%value{index}: {ty}"));
            writeln!(
                stores,
                "%slot{index} = llvm.alloca %one x {ty} : (i32) -> !llvm.ptr
                 llvm.store %value{index}, %slot{index} : {ty}, !llvm.ptr
                 %entry{index} = llvm.getelementptr %array[{index}] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
                 llvm.store %slot{index}, %entry{index} : !llvm.ptr, !llvm.ptr"
            )
            .expect("a string takes any text");
        }
        let linkage = if role == Role::Closed { "internal" } else { "" };
        let (count, parameters) = (parameters.len(), parameters.join(", "));
        format!(
            "llvm.func {linkage} @\"{name}\"({parameters}) {{
               %one = llvm.mlir.constant(1 : i32) : i32
               %array = llvm.alloca %one x !llvm.array<{count} x ptr> : (i32) -> !llvm.ptr
               {stores}
               %grid_slot = llvm.alloca %one x !llvm.array<3 x i32> : (i32) -> !llvm.ptr
               %block_slot = llvm.alloca %one x !llvm.array<3 x i32> : (i32) -> !llvm.ptr
               %bytes_slot = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
               %stream_slot = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
               %popped = llvm.call @__cudaPopCallConfiguration(%grid_slot, %block_slot, %bytes_slot, %stream_slot)
                 : (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> i32
               %grid = llvm.load %grid_slot : !llvm.ptr -> !llvm.array<3 x i32>
               %block = llvm.load %block_slot : !llvm.ptr -> !llvm.array<3 x i32>
               %bytes = llvm.load %bytes_slot : !llvm.ptr -> i64
               %stream = llvm.load %stream_slot : !llvm.ptr -> !llvm.ptr
               %kernel = llvm.mlir.addressof @\"{name}\" : !llvm.ptr
               %launched = llvm.call @cudaLaunchKernel(%kernel, %grid, %block, %array, %bytes, %stream)
                 : (!llvm.ptr, !llvm.array<3 x i32>, !llvm.array<3 x i32>, !llvm.ptr, i64, !llvm.ptr) -> i32
               llvm.return
             }}\n"
        )
    }
}

/// `lowered` is one module, as `gpu-lower-to-nvvm-pipeline` prints it.
pub fn restate(lowered: &str, role: impl Fn(&str) -> Role) -> String {
    let (mut text, mut stubs) = (String::new(), IndexMap::new());
    for (number, line) in lowered.lines().enumerate() {
        if let Some(launch) = Launch::parse(line) {
            let (role, next) = (role(launch.binary), stubs.len());
            let (name, _) = stubs
                .entry((launch.binary, launch.kernel))
                .or_insert_with(|| {
                    // Outlining gives the kernels of different binaries one name.
                    let name = match role {
                        Role::Other => format!("__device_stub__{} of binary {next}", launch.kernel),
                        _ => format!("__device_stub__{}", launch.kernel),
                    };
                    let stub = launch.stub(&name, role);
                    (name, stub)
                });
            text += &launch.call(name, number);
        } else if line == "}" {
            text.extend(stubs.values().map(|(_, stub)| stub.as_str()));
            text.extend([DECLARATIONS, "}\n"]);
        } else if line.contains(PRIVATE)
            && line.ends_with('{')
            && !line.contains("emit_c_interface")
        {
            // Lowering gives a private function external linkage. One with a C interface is meant to have that.
            text.extend([
                &line.replacen("llvm.func @", "llvm.func internal @", 1),
                "\n",
            ]);
        } else if !line.trim_start().starts_with("gpu.binary ") {
            text.extend([line, "\n"]);
        }
    }
    text
}
