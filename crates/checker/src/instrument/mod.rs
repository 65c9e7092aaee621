//! Turns an NVPTX module into host code that asks the machine about everything it does.
//!
//! Device pointers are addresses in the machine's own sparse memory, never host addresses. Each
//! access calls a hook, which checks it and returns the host bytes to use, so a wrong address is
//! reported instead of followed. Only a thread's stack is real memory.

mod calls;
mod entry;
mod poison;
mod sites;
mod type_tags;

use crate::fault::Kind;
use crate::llvm::{Block, Builder, Code, Module, Opcode, Predicate, Type, Value};
use crate::machine::{hooks::Hook, layout};
use crate::program::{Kernel, MAX_ACCESS, Program, Site, Variable};
use crate::techniques::Technique;
use poison::Poison;
use sites::Sites;
use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};

/// Consumes the module. `track_poison` about doubles the code.
pub fn compile(module: Module, track_poison: bool) -> Result<Program, String> {
    static PROGRAMS: AtomicU64 = AtomicU64::new(0);
    let prefix = format!("checker.{}", PROGRAMS.fetch_add(1, Ordering::Relaxed));
    if module
        .functions()
        .iter()
        .any(|function| function.name().starts_with("llvm.masked."))
    {
        module.run_generic_passes("function(scalarize-masked-mem-intrin)")?;
    }
    calls::reveal_hidden_values(&module);
    let kernels = module.kernels();
    let slots: Vec<_> = kernels.iter().map(|&kernel| entry::slots(kernel)).collect();
    let instructions = module.instructions();
    let has_vectors = instructions
        .iter()
        .any(|instruction| instruction.ty().is_vector());
    let builder = Builder::new(&module);

    // Both analyses read the code as it was written, so they finish before any of it is replaced.
    let sites = Sites::new(&module, &instructions);
    let accesses: Vec<_> = instructions
        .iter()
        .map(|&instruction| sites.describe(instruction))
        .collect();
    let mut poison = Poison::new(&builder, if track_poison { &instructions } else { &[] });
    let poisoned: Vec<_> = instructions
        .iter()
        .map(|&instruction| poison.misuse(instruction))
        .collect();

    let mut rewriter = Rewriter {
        builder: &builder,
        sites: vec![],
        requirements: vec![],
        meetings: 0,
    };
    for ((instruction, accesses), poisoned) in instructions.into_iter().zip(accesses).zip(poisoned)
    {
        rewriter.rewrite(instruction, accesses, poisoned);
    }
    for function in module.functions() {
        rewriter.watch_parameters(function);
        rewriter.watch_blocks(function);
    }
    module.make_portable();
    let mut variables = relocate_variables(&module, &prefix);
    for (index, &kernel) in kernels.iter().enumerate() {
        entry::build(&builder, kernel, &format!("{prefix}.entry.{index}"));
    }
    if has_vectors {
        // The host's fast instruction selector gives up on a block that takes vectors apart.
        module.run_generic_passes("function(scalarizer<load-store>)")?;
    }
    // Where the fast selector still gives up, the other takes minutes for a batch of some thousand values.
    module.split_blocks(256);
    if cfg!(debug_assertions) {
        module.verify()?;
    }

    let code = Code::compile(&module)?;
    for (index, (variable, initialised)) in variables.iter_mut().enumerate() {
        if *initialised {
            variable.contents = code.bytes(&format!("{prefix}.data.{index}"), variable.bytes)?;
        }
    }
    let kernels = kernels
        .iter()
        .zip(slots)
        .enumerate()
        .map(|(index, (kernel, slots))| {
            Ok(Kernel {
                name: kernel.name(),
                slots,
                entry: code.address(&format!("{prefix}.entry.{index}"))?,
            })
        });
    Ok(Program {
        kernels: kernels.collect::<Result<_, String>>()?,
        variables: variables
            .into_iter()
            .map(|(variable, _)| variable)
            .collect(),
        sites: rewriter.sites,
        requirements: rewriter.requirements,
        _code: code,
    })
}

/// Gives each variable a device address, and exports its initial contents if it has any.
/// The address comes from the name, because passes add, remove and reorder variables.
fn relocate_variables(module: &Module, prefix: &str) -> Vec<(Variable, bool)> {
    let mut variables = vec![];
    for global in module.globals() {
        let name = global.name();
        if !name.starts_with("llvm.") {
            let address_space = global.ty().address_space();
            global.replace_with(global.ty().constant(layout::variable_address(&name)));
            let contents = global
                .initializer()
                .filter(|contents| !contents.is_undefined());
            if let Some(contents) = contents {
                module.add_global(&format!("{prefix}.data.{}", variables.len()), contents);
            }
            let bytes = module.store_size(global.value_type());
            variables.push((
                Variable {
                    name,
                    address_space,
                    bytes,
                    contents: vec![],
                },
                contents.is_some(),
            ));
        }
        global.erase_global();
    }
    variables
}

/// Names a block for a report.
fn place(block: Block) -> String {
    format!("@{} %{}", block.function().name(), block.name())
}

struct Rewriter<'b> {
    builder: &'b Builder<'b>,
    sites: Vec<Site>,
    requirements: Vec<(Kind, String)>,
    /// How many barriers and warp operations have been numbered.
    meetings: u64,
}

impl Rewriter<'_> {
    fn hook(&self, hook: Hook, result: Type, arguments: &[Value]) -> Value {
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        let callee = self.builder.pointer().constant(hook.address());
        self.builder
            .call(result.function(&types), callee, arguments)
    }

    /// Stops the launch if `broken` is true at run time.
    fn forbid(&mut self, broken: Value, kind: Kind, what: &str, instruction: Value) {
        let b = self.builder;
        self.hook(
            Hook::Require,
            b.void(),
            &[b.to_word(broken), b.word(self.requirements.len() as u64)],
        );
        self.requirements
            .push((kind, format!("{what} in {}", place(instruction.block()))));
    }

    fn register(&mut self, site: Site) -> Value {
        self.sites.push(site);
        self.builder.word(self.sites.len() as u64 - 1)
    }

    /// Returns the host address to access in place of `pointer`.
    fn translate(&mut self, pointer: Value, site: Site, poisoned: Option<Value>) -> Value {
        let b = self.builder;
        let arguments = [
            pointer,
            self.register(site),
            poisoned.map_or(b.word(0), |flag| b.to_word(flag)),
        ];
        self.hook(Hook::Access, b.pointer(), &arguments)
    }

    fn rewrite(&mut self, instruction: Value, mut accesses: Vec<Site>, poisoned: Option<Value>) {
        use Opcode::*;
        let b = self.builder;
        let always = b.int(1).constant(1);
        b.before(instruction);
        if let Some(index) = sites::pointer_operand(instruction) {
            let site = accesses.remove(0);
            if site.bytes as usize > MAX_ACCESS {
                self.forbid(always, Kind::Unsupported, "a very wide access", instruction);
            }
            instruction.set_operand(
                index,
                self.translate(instruction.operand(index), site, poisoned),
            );
            instruction.clear_metadata("invariant.load");
            if !instruction.is_atomic() {
                instruction.set_alignment(1);
            }
            return;
        }
        if let Some(poisoned) = poisoned {
            self.forbid(poisoned, Kind::Undefined, "poison is used", instruction);
        }
        match instruction.opcode() {
            Some(LLVMCall) => self.rewrite_call(instruction, accesses),
            Some(LLVMUnreachable) => self.forbid(
                always,
                Kind::Undefined,
                "`unreachable` is reached",
                instruction,
            ),
            Some(LLVMUDiv | LLVMURem) => self.check_division(instruction, false),
            Some(LLVMSDiv | LLVMSRem) => self.check_division(instruction, true),
            Some(LLVMAddrSpaceCast) if instruction.ty().is_pointer() => {
                instruction
                    .replace_with(b.word_as(b.to_word(instruction.operand(0)), instruction.ty()));
                instruction.erase();
            }
            _ => {}
        }
    }

    fn check_division(&mut self, division: Value, signed: bool) {
        let (b, ty, divisor) = (self.builder, division.ty(), division.operand(1));
        if !ty.is_int() || ty.bits() > 64 || divisor.as_int().is_some_and(|value| value > 0) {
            return;
        }
        let equals = |value, bits| b.compare(Predicate::LLVMIntEQ, value, ty.constant(bits));
        let mut broken = equals(divisor, 0);
        if signed {
            let lowest = equals(division.operand(0), 1 << (ty.bits() - 1));
            let overflows = b.binary(Opcode::LLVMAnd, lowest, equals(divisor, u64::MAX));
            broken = b.binary(Opcode::LLVMOr, broken, overflows);
        }
        self.forbid(
            broken,
            Kind::Undefined,
            "division by zero or with overflow",
            division,
        );
    }

    /// Checks the alignment that a device function claims for the pointers that it uses.
    fn watch_parameters(&mut self, function: Value) {
        if !function.has_body() || function.is_kernel() {
            return;
        }
        let (b, first) = (self.builder, function.blocks()[0].first_after_phis());
        for parameter in function.parameters() {
            if let Some(bytes) = parameter.attribute_value("align")
                && parameter.byval_type().is_none()
                && !parameter.users().is_empty()
            {
                b.before(first);
                let low = b.binary(Opcode::LLVMAnd, b.to_word(parameter), b.word(bytes - 1));
                self.forbid(low, Kind::Misaligned, "an argument is misaligned", first);
            }
        }
    }

    /// Counts steps on every cycle of blocks or calls, and notes which techniques are entered.
    fn watch_blocks(&self, function: Value) {
        let blocks = function.blocks();
        let mut seen = HashSet::new();
        let mut counted: HashSet<Block> = blocks.first().copied().into_iter().collect();
        for &block in &blocks {
            seen.insert(block);
            counted.extend(
                block
                    .successors()
                    .into_iter()
                    .filter(|target| seen.contains(target)),
            );
        }
        let b = self.builder;
        for block in blocks {
            b.before(block.first_after_phis());
            if counted.contains(&block) {
                self.hook(Hook::Step, b.void(), &[]);
            }
            if let techniques @ 1.. = Technique::of_block(&block.name()) {
                self.hook(Hook::Enter, b.void(), &[b.word(techniques)]);
            }
        }
    }
}
