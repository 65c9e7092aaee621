//! Replaces loads by phis of the values that they would get.

use super::addresses::load_again;
use crate::analysis::atoms::Atoms;
use crate::llvm::{Builder, Op, Value};
use crate::plan::legality::reshape::forwarding::{Forwarding, Supplier};
use crate::rewrite::seal::Sealer;

/// Makes the phis, and returns the one that stands for the load.
fn make_phis(forwarding: &Forwarding, atoms: &Atoms) -> Value {
    let Forwarding { load, merges } = forwarding;
    let phis = Vec::from_iter(merges.keys().map(|(block, _)| {
        let first = block.instructions().next().expect("it has a terminator");
        Builder::before(first).phi(load.ty())
    }));
    for (phi, suppliers) in phis.iter().zip(merges.values()) {
        for (from, supplier) in suppliers {
            let value = match *supplier {
                Supplier::Merge(index) => phis[index],
                Supplier::Access(store) if store.op() == Op::Store => store.operand(0),
                Supplier::Access(load) => load,
                Supplier::Entry(ref extent) => {
                    let builder = Builder::before(from.terminator());
                    builder.locate(*load);
                    load_again(&builder, atoms, extent, *load)
                }
            };
            phi.add_incoming(value, *from);
        }
    }
    phis[0]
}

/// A load may supply another, so none is replaced before all phis are made.
pub(crate) fn apply(all: &[Forwarding], atoms: &Atoms) {
    let Some(first) = all.first() else { return };
    let sealer = Sealer::new(first.load.function());
    let seals = all
        .iter()
        .flat_map(|each| (each.stores()).filter_map(|store| Some((store, each.seal(store)?))));
    for (store, strength) in indexmap::IndexMap::<_, _>::from_iter(seals) {
        let sealed = sealer.seal(&Builder::before(store), store.operand(0), strength);
        store.set_operand(0, sealed);
    }
    let phis = Vec::from_iter(all.iter().map(|each| make_phis(each, atoms)));
    for (each, phi) in all.iter().zip(phis) {
        each.load.replace_uses_with(phi);
        each.load.erase();
    }
}
