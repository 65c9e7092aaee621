//! Invents launches for a file that describes none.

use crate::launch::{BUFFERS, Base, Fill, Launch, Preset, Scalar};
use crate::llvm::{Module, Opcode};
use crate::machine;
use crate::program::{Kernel, Program};
use fastrand::Rng;

const SIZES: [i64; 16] = [-1, 0, 1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 37, 64, 100, 160];
const SHAPES: [(u32, u32); 8] = [
    (1, 1),
    (1, 1),
    (1, 1),
    (1, 1),
    (1, 2),
    (1, 4),
    (2, 4),
    (1, 32),
];

/// Whether the module makes aliasing promises that the machine cannot check, so that its buffers
/// must be kept apart: alias scopes, or `noalias` parameters of device functions.
pub fn has_unchecked_promises(module: &Module) -> bool {
    let scoped = module
        .instructions()
        .into_iter()
        .any(|i| i.opcode() != Some(Opcode::LLVMCall) && i.metadata("alias.scope").is_some());
    let callees = module
        .functions()
        .into_iter()
        .filter(|function| function.has_body() && !function.is_kernel());
    scoped
        || callees
            .flat_map(|callee| callee.parameters())
            .any(|parameter| parameter.has_attribute("noalias"))
}

/// A launch with disjoint buffers, and those of them that are not declared `noalias`.
pub fn launch(program: &Program, kernel: &Kernel, rng: &mut Rng) -> (Launch, Vec<u8>) {
    let (grid, block) = SHAPES[rng.usize(..SHAPES.len())];
    let mut launch = Launch {
        kernel: Some(kernel.name.clone()),
        grid,
        block,
        seed: rng.u64(..1000),
        ..Launch::default()
    };
    let size = SIZES[rng.usize(..SIZES.len())];
    let misalignment = [0, 0, 0, 0, 8, 4, 4, 1][rng.usize(..8)];
    let (mut buffers, mut free) = (0, vec![]);
    for slot in &kernel.slots {
        launch.arguments.push(if slot.is_pointer {
            let buffer = buffers % BUFFERS;
            buffers = buffer + 1;
            if !slot.noalias {
                free.push(buffer);
            }
            if rng.u8(..6) == 0 {
                launch.fills.push((
                    buffer,
                    if rng.bool() {
                        Fill::Ramp32(12)
                    } else {
                        Fill::Index32(24)
                    },
                ));
            }
            let unit = if misalignment == 0 {
                0
            } else {
                slot.alignment.max(misalignment) as i64
            };
            Scalar::Pointer(Base::Buffer(buffer), unit * rng.i64(0..4))
        } else if slot.float_bytes.is_some() {
            Scalar::Float(f64::from(rng.i8(..)) / 32.0)
        } else {
            Scalar::Int(
                [
                    size,
                    size,
                    size,
                    size,
                    1,
                    1,
                    4,
                    SIZES[rng.usize(..SIZES.len())],
                ][rng.usize(..8)],
            )
        });
    }
    // Wherever the kernel looks for a pointer, as in a descriptor, give it one and try again.
    while buffers < BUFFERS {
        let run = machine::observe(program, &launch);
        let (Some(_), Some(place)) = (run.fault, run.unset_pointer) else {
            break;
        };
        if let Scalar::Pointer(Base::Buffer(holder), _) = place {
            launch.fills.insert(0, (holder, Fill::Extents));
            free.retain(|&buffer| buffer != holder);
        } else if let Scalar::Pointer(variable, offset) = &place {
            // Sizes that are stored beside it would be zero otherwise.
            let sizes = (0..8).map(|word| Preset {
                place: Scalar::Pointer(variable.clone(), offset + 8 + word * 4),
                bytes: 4,
                value: Scalar::Int(size),
            });
            let earlier = std::mem::take(&mut launch.presets);
            launch.presets = sizes.chain(earlier).collect();
        }
        launch.presets.push(Preset {
            place,
            bytes: 8,
            value: Scalar::Pointer(Base::Buffer(buffers), 0),
        });
        free.push(buffers);
        buffers += 1;
    }
    (launch, free)
}
