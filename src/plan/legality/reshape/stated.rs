//! When an access may state more alignment than it does. llc cuts one that states less than its size,
//! as a small `memcpy` does, into parts of that alignment.
//!
//! An access that is sure to run has the alignment that it states. That fixes the low bits of every
//! address whose polynomial differs from its own by multiples of that alignment.

use std::collections::HashMap;

use crate::analysis::aliasing::Memory;
use crate::analysis::alignment::Alignment;
use crate::analysis::atoms::Atoms;
use crate::analysis::given::Source;
use crate::analysis::linear::{Linear, Scope};
use crate::analysis::poly::Poly;
use crate::analysis::streams::is_packable;
use crate::llvm::Value;

/// How many accesses through the same pointer are asked.
const MAX_WITNESSES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Raise {
    pub access: Value,
    pub bytes: i64,
    pub source: Source,
}

/// The size of a plain access that states less alignment than that.
pub(crate) fn understated_size(access: Value) -> Option<i64> {
    let (module, ty) = (access.function().module(), access.accessed_type());
    (access.is_plain_access() && is_packable(module, ty)).then_some(())?;
    let size = module.store_size(ty)?;
    (access.alignment() < size).then_some(size as i64)
}

pub(crate) fn find(memory: &Memory<'_>) -> Vec<Raise> {
    let (mut atoms, mut linear) = (Atoms::default(), Linear::new(memory, Scope::Proved));
    let mut witnesses: HashMap<Option<Value>, Vec<(Value, Poly)>> = HashMap::new();
    let mut understated = Vec::new();
    for access in memory.flow.instructions() {
        let pointer = access.address().filter(|&at| memory.may_be_global(at));
        let Some(form) = pointer.and_then(|pointer| linear.address(&mut atoms, pointer)) else {
            continue;
        };
        let known = witnesses.entry(form.base).or_default();
        if access.alignment() > 1 && known.len() < MAX_WITNESSES {
            known.push((access, form.poly.clone()));
        }
        understated.extend(understated_size(access).map(|size| (access, size, form)));
    }
    let mut found = Vec::new();
    for (access, size, form) in understated {
        let mut alignment = Alignment::new(memory, &mut atoms, access);
        for (witness, address) in &witnesses[&form.base] {
            if memory.analyses.dominates(*witness, access)
                || witness.block() == access.block() && super::reaches(memory, access, *witness)
            {
                alignment.learn(address.clone(), witness.alignment());
            }
        }
        let bytes = alignment.of(&atoms, &form.poly).min(size);
        let source = alignment.source(&atoms, &form.poly, bytes);
        let gained = source.filter(|_| bytes as u64 > access.alignment());
        found.extend(gained.map(|source| Raise {
            access,
            bytes,
            source,
        }));
    }
    found
}
