//! The ways in which front ends hand a kernel its pointers and sizes.

use super::{Generator, INPUTS};
use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Buffer(usize),
    /// Trips of an inner loop.
    Count,
    /// Trips of an outer loop.
    Repeats,
    Pitch,
    Start,
    Stride,
    /// From one record to the next.
    Spacing,
    /// What bounds checks compare with.
    Limit,
    FirstRow,
    Rows,
    /// A few elements, forwards or backwards.
    Offset,
    /// The one thread that differs from the others, if the launch has it.
    OddLane,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    /// One parameter each, which is also what a flattened descriptor is.
    Direct,
    /// Pointers arrive as integers.
    Integers,
    /// One first-class aggregate.
    Aggregate,
    ByValue,
    /// A struct in constant memory.
    Constant,
    /// A struct in global memory, read once or at every use.
    Descriptor {
        reloaded: bool,
    },
}

impl Passing {
    pub fn choose(rng: &mut Rng) -> Self {
        match rng.u8(..20) {
            0 => Self::Integers,
            1 | 2 => Self::Aggregate,
            3 | 4 => Self::ByValue,
            5 => Self::Constant,
            6 | 7 => Self::Descriptor {
                reloaded: rng.bool(),
            },
            _ => Self::Direct,
        }
    }
}

impl Generator {
    fn value_type(&self, role: Role) -> &'static str {
        if matches!(role, Role::Buffer(_)) {
            self.pointer
        } else {
            self.index.ty.name
        }
    }

    /// An argument's value. The first use adds it to the kernel's signature.
    pub(super) fn argument(&mut self, role: Role) -> String {
        if !self.roles.contains(&role) {
            self.roles.push(role);
        }
        let position = self
            .roles
            .iter()
            .take_while(|&&known| known != role)
            .count();
        let ty = self.value_type(role);
        let (holder, name) = match self.passing {
            Passing::Integers if matches!(role, Role::Buffer(_)) => {
                return self
                    .code
                    .early(format!("inttoptr i64 %a{position} to {ty}"));
            }
            Passing::Direct | Passing::Integers => return format!("%a{position}"),
            Passing::Aggregate => {
                return self
                    .code
                    .early(format!("extractvalue %Arguments %all, {position}"));
            }
            Passing::Constant => ("ptr addrspace(4)", "@all"),
            Passing::ByValue | Passing::Descriptor { .. } => ("ptr", "%all"),
        };
        let field = self.code.early(format!(
            "getelementptr inbounds %Arguments, {holder} {name}, i32 0, i32 {position}"
        ));
        let load = format!("load {ty}, {holder} {field}");
        if self.passing == (Passing::Descriptor { reloaded: true }) {
            self.code.value(load)
        } else {
            self.code.early(load)
        }
    }

    fn parameter(&self, position: usize, role: Role, promises: bool) -> String {
        let Role::Buffer(buffer) = role else {
            return format!("{} %a{position}", self.index.ty);
        };
        if self.passing == Passing::Integers {
            return format!("i64 %a{position}");
        }
        let declared = self.buffers[buffer];
        let attributes = [
            (declared.noalias, " noalias"),
            (declared.alignment == Some(8), " align 8"),
            (declared.alignment == Some(16), " align 16"),
            (self.tbaa && INPUTS.contains(&buffer), " readonly"),
        ];
        let attributes: String = attributes
            .iter()
            .filter(|entry| promises && entry.0)
            .map(|entry| entry.1)
            .collect();
        format!("{}{attributes} %a{position}", self.pointer)
    }

    fn parameters(&self, of_kernel: bool, promises: bool) -> String {
        match self.passing {
            Passing::Direct | Passing::Integers => {
                let all: Vec<_> = self
                    .roles
                    .iter()
                    .enumerate()
                    .map(|(position, &role)| self.parameter(position, role, promises))
                    .collect();
                all.join(", ")
            }
            Passing::Aggregate => "%Arguments %all".into(),
            Passing::ByValue if of_kernel => "ptr byval(%Arguments) align 8 %all".into(),
            Passing::ByValue | Passing::Descriptor { .. } => "ptr %all".into(),
            Passing::Constant => String::new(),
        }
    }

    /// The kernel around the code so far, or a kernel that only calls it.
    pub(super) fn functions(&mut self) -> String {
        let fields: Vec<_> = self
            .roles
            .iter()
            .map(|&role| self.value_type(role))
            .collect();
        let mut text = format!("%Arguments = type {{ {} }}\n", fields.join(", "));
        if self.passing == Passing::Constant {
            text += "@all = addrspace(4) externally_initialized global %Arguments zeroinitializer, align 8\n";
        }
        let code = std::mem::take(&mut self.code);
        if self.chance(85) {
            return text
                + &code.finish(&format!(
                    "define ptx_kernel void @kernel({}) #0",
                    self.parameters(true, true)
                ));
        }
        let (linkage, inlining) = (self.pick(&["internal", ""]), self.pick(&["noinline", ""]));
        let kernel_promises = self.chance(50);
        text += &code.finish(&format!(
            "define {linkage} void @body({}) {inlining} #0",
            self.parameters(false, !kernel_promises)
        ));
        let (declared, passed) = (
            self.parameters(true, kernel_promises),
            self.parameters(false, false),
        );
        text + &format!(
            "define ptx_kernel void @kernel({declared}) #0 {{\n  call void @body({passed})\n  ret void\n}}\n"
        )
    }
}
