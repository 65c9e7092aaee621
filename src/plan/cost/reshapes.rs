//! Where the changes of `legality::reshape` pay.

use super::model::Model;
use crate::analysis::pressure::Pressure;
use crate::llvm::Value;

/// The words that a copy keeps live: two vectors, a third to cut them from, and two cursors.
const REALIGNING_WORDS: i64 = 16;

/// Whether the registers at an instruction leave room for more words, at stock's occupancy.
fn has_room(model: &Model, pressure: &Pressure, at: Value, words: i64) -> bool {
    let needed = i64::from(pressure.after(at)) + words;
    needed <= (model.free_registers - model.overhead_words).max(pressure.peak().into())
}

/// Whether a copy moves two vectors at a time, and realigns its source. Else it moves one, if aligned.
pub(crate) fn realigns(model: &Model, pressure: &Pressure, call: Value) -> bool {
    model.has_full_effort() && has_room(model, pressure, call, REALIGNING_WORDS)
}
