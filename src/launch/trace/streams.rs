//! Follows streams, events and graphs, to learn which launches unseen code could edit.
//!
//! Code that knows a stream can capture its launches into a graph, read a kernel from a node, and
//! run it with other arguments. So each stream and event is an object, a captured graph and its
//! nodes stand for their stream, and handles that may share a capture escape together. The legacy
//! default stream cannot be captured, and has no object.

use std::rc::Rc;

use super::bytes::{Bytes, WORD};
use super::library::Sharing;
use super::number::Number;
use super::objects::Kind;
use super::state::State;
use super::word::{Cause, Word};
use super::{Tracer, work};
use crate::llvm::Value;

/// The values of `cudaStreamLegacy` and `cudaStreamPerThread`.
const LEGACY: i64 = 1;
const PER_THREAD: i64 = 2;

/// The streams that `<<<…>>>` has pushed and no stub has popped yet. There are several when a
/// kernel's argument makes a launch of its own. Null is left out.
#[derive(Clone, Default, PartialEq)]
pub struct PendingStreams {
    last: Word,
    earlier: Word,
}

impl PendingStreams {
    pub fn join(self, other: &PendingStreams) -> PendingStreams {
        PendingStreams {
            last: self.last.join(&other.last),
            earlier: self.earlier.join(&other.earlier),
        }
    }
}

impl Tracer<'_> {
    pub(super) fn push_stream(&mut self, state: &mut State, stream: &Word) {
        let mut last = stream.clone();
        last.number = last.number.filter(|&number| number != Number::ZERO);
        let pending = &state.memory.streams;
        let earlier = pending.earlier.clone().join(&pending.last);
        set_pending(state, PendingStreams { last, earlier });
    }

    pub(super) fn pop_stream(&mut self, state: &mut State, output: &Word) {
        let PendingStreams { last, earlier } = state.memory.streams.clone();
        let stream = match last.number {
            Some(_) => last,
            None => last.join(&Word::number(Number::ZERO)),
        };
        self.write(state, output, &Bytes::filled(WORD, stream), WORD);
        let last = earlier.clone();
        set_pending(state, PendingStreams { last, earlier });
    }

    /// The handles that an argument of the CUDA function `name` may be. It is untraced if it may
    /// be one that unseen code made or knows.
    pub(super) fn handles(&mut self, call: Value, name: &str, argument: &Word) -> Word {
        let mut word = argument.clone();
        word.targets
            .retain(|&(id, _)| self.objects[id].kind == Kind::Handle);
        let is_per_thread = match word.number.map(Number::exact) {
            None => false,
            // A pending stream that is `LEGACY` may be null too.
            Some(Some(0 | LEGACY)) => name.ends_with("_ptsz"),
            Some(Some(PER_THREAD)) => true,
            Some(_) => return word,
        };
        word.number = None;
        match is_per_thread {
            true => word.join(&Word::address(self.objects.per_thread_stream(call))),
            false => word,
        }
    }

    /// Whoever knows one of `known` can reach the launches behind `reached`.
    pub(super) fn reveal(&mut self, known: &Word, reached: &Word) {
        if known.is_untraced() {
            self.objects.escape(reached.objects(), known.cause);
        }
        let contents = Bytes::filled(WORD, reached.clone());
        for id in work::while_left(known.objects()) {
            match self.objects[id].escaped {
                Some(cause) => self.objects.escape(reached.objects(), cause),
                None => _ = Rc::make_mut(&mut self.objects[id].ever).absorb(&contents),
            }
        }
    }

    /// `None` if the call has a pointer argument that the model does not cover.
    pub(super) fn share_capture(
        &mut self,
        state: &mut State,
        (call, name): (Value, &str),
        arguments: &[Word],
        sharing: Sharing,
    ) -> Option<()> {
        let outputs = || sharing.handles.iter().chain(sharing.numbers);
        let is_covered = |(index, value): (usize, &Value)| {
            sharing.inputs.contains(&index)
                || outputs().any(|output| output.0 == index)
                || !value.ty().is_pointer()
                || arguments[index].as_number() == Number::ZERO
        };
        let values = call.call_arguments();
        values.iter().enumerate().all(is_covered).then_some(())?;
        let mut all = Word::default();
        for &input in sharing.inputs {
            all = all.join(&self.handles(call, name, arguments.get(input)?));
        }
        self.reveal(&all, &all);
        self.fill_outputs(state, arguments, sharing.handles, &all)?;
        let unknown = Word::unknown(Cause::Call(call));
        self.fill_outputs(state, arguments, sharing.numbers, &unknown)
    }

    /// Like a call of unseen code, but the handles among the arguments stay private.
    pub(super) fn escape_all_but_handles(&mut self, state: &State, call: Value) {
        for operand in call.operands() {
            let word = self.value(state, operand).scrambled();
            let others = (word.objects()).filter(|&id| self.objects[id].kind != Kind::Handle);
            let others: Vec<_> = others.collect();
            self.objects.escape(others, Cause::Call(call));
        }
    }
}

fn set_pending(state: &mut State, streams: PendingStreams) {
    if state.memory.streams != streams {
        Rc::make_mut(&mut state.memory).streams = streams;
    }
}
