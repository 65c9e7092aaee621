//! Calls: followed into a body, modelled from the library table, or treated as unseen code.

use std::collections::BTreeSet;

use super::bytes::{Bytes, END, WORD};
use super::flow::{Frame, Outcomes};
use super::library::{self, Effect, Output};
use super::number::Number;
use super::objects::Kind;
use super::state::State;
use super::word::{Cause, Word};
use super::{Stop, Tracer, work};
use crate::launch::api;
use crate::llvm::{Flag, Function, Op, Place, Value};

/// Calls nested deeper than this are not followed.
const MAX_DEPTH: usize = 48;

/// C calls an undeclared function through a type of its own, so only the arguments are compared.
fn passes_parameters_of(call: Value, callee: Function) -> bool {
    let (arguments, parameters) = (call.call_arguments(), callee.parameters());
    arguments.len() >= parameters.len()
        && (arguments.iter().zip(parameters)).all(|(given, wanted)| given.ty() == wanted.ty())
}

impl Tracer<'_> {
    /// Leaves the state's registers alone, and takes its memory.
    pub(super) fn call(&mut self, state: &mut State, call: Value) -> Result<Outcomes, Stop> {
        let called = call.operand(call.operand_count() - 1);
        let called = self.word(state, called);
        let function = |id| self.objects[id].site.as_function();
        let mut callees: Vec<Option<Function>> = called.objects().map(function).collect();
        if called.is_untraced() || callees.is_empty() {
            callees.push(None);
        }
        let mut outcomes = Outcomes::default();
        let memories = std::iter::repeat_n(std::mem::take(&mut state.memory), callees.len());
        for (callee, memory) in callees.into_iter().zip(memories) {
            work::spend(work::CELL + call.operand_count() * work::LOOK);
            work::check()?;
            state.memory = memory;
            if let Some(callee) = callee.filter(|&callee| self.follows(call, callee)) {
                let own = self.enter(state, call, callee)?;
                outcomes.returned.extend(own.returned);
                outcomes.thrown.extend(own.thrown);
                continue;
            }
            let result = self.call_outside(state, call, callee)?;
            let has =
                |name| callee.is_some_and(|callee| callee.has_attribute(Place::Function, name));
            let memory = std::mem::take(&mut state.memory);
            if call.op() == Op::Invoke || !has("nounwind") {
                outcomes.thrown.push(memory.clone());
            }
            outcomes.returned.push((memory, result));
        }
        Ok(outcomes)
    }

    fn follows(&self, call: Value, callee: Function) -> bool {
        callee.has_final_body()
            && passes_parameters_of(call, callee)
            && self.frames.len() < MAX_DEPTH
            && !self.savings.abandoned.contains(&callee)
    }

    fn enter(
        &mut self,
        state: &mut State,
        call: Value,
        callee: Function,
    ) -> Result<Outcomes, Stop> {
        let arguments = call.call_arguments().into_iter();
        let arguments: Vec<Bytes> = arguments.map(|value| self.value(state, value)).collect();
        for variadic in arguments.iter().skip(callee.parameters().len()) {
            self.objects.escape_contents(variadic, Cause::Call(call));
        }
        let mut outcomes = match self.frames.iter().position(|f| f.function == callee) {
            Some(head) => {
                self.call_again(head, call, std::mem::take(&mut state.memory), &arguments)
            }
            None => {
                let (frame, before) = (self.frame_for(state, call, callee), work::steps());
                let outcomes =
                    self.run_or_reuse(frame, std::mem::take(&mut state.memory), arguments);
                *self.costs.entry(callee).or_default() += work::steps() - before;
                outcomes?
            }
        };
        if call.ty() != callee.return_type() {
            for (_, result) in &mut outcomes.returned {
                *result = self.register(call, result.scrambled());
            }
        }
        Ok(outcomes)
    }

    fn frame_for(&mut self, state: &State, call: Value, callee: Function) -> Frame {
        Frame {
            function: callee,
            call: Some(call),
            context: self.context_at(state, call),
            is_guarded: call.op() == Op::Invoke || self.frames.last().is_some_and(|f| f.is_guarded),
            locals: BTreeSet::new(),
            recursion: None,
        }
    }

    fn call_outside(
        &mut self,
        state: &mut State,
        call: Value,
        callee: Option<Function>,
    ) -> Result<Bytes, Stop> {
        if let Some(callee) = callee.filter(|callee| callee.is_declaration()) {
            let name = callee.name();
            work::spend(name.len());
            let effect = library::effect(&name);
            if effect == Some(Effect::Reentry)
                || callee.has_attribute(Place::Function, "returns_twice")
            {
                return Err(Stop::Reentry(call));
            }
            if let Some(word) = effect.and_then(|effect| self.apply(state, call, &name, effect)) {
                return Ok(self.register(call, word));
            }
            if name.starts_with("llvm.") && !call.has(Flag::Reads) && !call.has(Flag::Writes) {
                return Ok(self.scramble(state, call));
            }
            if api::keeps_handles_private(&name) {
                self.escape_all_but_handles(state, call);
                return Ok(self.register(call, Word::unknown(Cause::Call(call))));
            }
        }
        // A callee with a body escapes here too, which makes it an entry point.
        self.escape_operands(state, call, Cause::Call(call));
        Ok(self.register(call, Word::unknown(Cause::Call(call))))
    }

    /// Returns the call's result, or `None` if the call does not fit the model.
    fn apply(
        &mut self,
        state: &mut State,
        call: Value,
        name: &str,
        effect: Effect,
    ) -> Option<Word> {
        let unknown = Word::unknown(Cause::Call(call));
        if effect == Effect::Harmless {
            return Some(unknown);
        }
        let values = call.call_arguments();
        let arguments: Vec<Word> = values
            .iter()
            .map(|&value| self.word(state, value))
            .collect();
        let first = arguments.first()?;
        let length = |index: usize| {
            let length = arguments.get(index)?.as_number().exact();
            length.filter(|length| (0..END).contains(length))
        };
        match effect {
            Effect::DeviceAllocation(outputs) => {
                self.fill_outputs(state, &arguments, outputs, &unknown)?;
                let allocation = self.allocate(state, call, Kind::Device);
                self.write(state, first, &Bytes::filled(WORD, allocation), WORD);
                self.note_access(values[0], first);
            }
            Effect::HostAllocation { is_zeroed } => {
                let address = self.allocate(state, call, Kind::Heap);
                let bytes = match name {
                    "aligned_alloc" => length(1),
                    _ if is_zeroed => length(0).zip(length(1)).and_then(|(a, b)| a.checked_mul(b)),
                    _ => length(0),
                };
                (address.objects()).for_each(|id| self.objects[id].heap_bytes = bytes);
                if is_zeroed {
                    self.write(
                        state,
                        &address,
                        &Bytes::filled(END, Word::number(Number::ZERO)),
                        0,
                    );
                }
                return Some(address);
            }
            Effect::HostRelease => self.release(state, first, Kind::Heap),
            Effect::EndOfLifetime => self.release(state, arguments.last()?, Kind::Stack),
            Effect::Copy {
                from,
                size,
                is_certain,
            } => {
                let (source, known) = (arguments.get(from)?, size.and_then(length));
                let mut bytes = self.read(state, source, known.unwrap_or(END));
                if size.is_none() {
                    bytes = Bytes::filled(END, bytes.scrambled());
                }
                self.write(
                    state,
                    first,
                    &bytes,
                    known.filter(|_| is_certain).unwrap_or(0),
                );
                self.note_access(values[0], first);
                self.note_access(values[from], source);
                if is_certain {
                    return Some(first.clone());
                }
            }
            Effect::DeferredCopy { from } => {
                let ends = first.objects().chain(arguments.get(from)?.objects());
                let on_host: Vec<_> = ends
                    .filter(|&id| self.objects[id].kind != Kind::Device)
                    .collect();
                self.objects.escape(on_host, Cause::Call(call));
            }
            Effect::Fill { is_certain } => {
                let (byte, known) = (arguments.get(1)?.fragment(), length(2));
                let bytes = Bytes::filled(known.unwrap_or(END), byte);
                self.write(
                    state,
                    first,
                    &bytes,
                    known.filter(|_| is_certain).unwrap_or(0),
                );
                if is_certain {
                    return Some(first.clone());
                }
            }
            Effect::Outputs(outputs) => self.fill_outputs(state, &arguments, outputs, &unknown)?,
            Effect::Scan { format } => {
                for output in arguments.get(format + 1..)? {
                    self.write(state, output, &Bytes::filled(END, unknown.clone()), 0);
                }
            }
            Effect::Print { format } => {
                let text = values
                    .get(format)
                    .filter(|text| text.is_constant_global())?;
                let text = text.initializer()?.as_text()?;
                work::spend(text.len());
                if library::uses_addresses(&text) {
                    return None;
                }
                for &number in values.iter().filter(|value| !value.ty().is_pointer()) {
                    let bytes = self.value(state, number);
                    self.objects.escape_contents(&bytes, Cause::Call(call));
                }
            }
            Effect::NewHandle => {
                let handle = self.allocate(state, call, Kind::Handle);
                self.write(state, first, &Bytes::filled(WORD, handle), WORD);
            }
            Effect::RecordEvent | Effect::LaunchGraph => {
                let [queued, stream] =
                    [first, arguments.get(1)?].map(|word| self.handles(call, name, word));
                self.reveal(&stream, &queued);
                // An event leads only into a capture; whoever else began one knows its stream.
                if effect == Effect::RecordEvent && self.program.begins_captures {
                    self.reveal(&queued, &stream);
                }
            }
            Effect::HostCallback => {
                let given = arguments[1..].iter().flat_map(Word::objects);
                self.objects.escape(given, Cause::Call(call));
            }
            Effect::ShareCapture(sharing) => {
                self.share_capture(state, (call, name), &arguments, sharing)?;
            }
            Effect::PushConfiguration => {
                let [sizes @ .., _shared_bytes, _stream] = &values[..] else {
                    return None;
                };
                self.push_extents(state, sizes);
                self.push_stream(state, arguments.last()?);
            }
            Effect::PopConfiguration => {
                self.fill_outputs(state, &arguments, &[(2, 0, 8)], &unknown)?;
                self.pop_extents(state, [first, &arguments[1]], call);
                self.pop_stream(state, arguments.get(3)?);
            }
            Effect::Launch => self.launch(state, call, name, &arguments)?,
            Effect::AtExit => {
                let function = self.objects[first.only_target()?.0].site.as_function()?;
                self.call_at_exit(function, arguments.get(1)?)?;
            }
            Effect::Harmless | Effect::Reentry => {}
        }
        Some(unknown)
    }

    pub(super) fn fill_outputs(
        &mut self,
        state: &mut State,
        arguments: &[Word],
        outputs: &[Output],
        word: &Word,
    ) -> Option<()> {
        for &(argument, start, end) in outputs {
            let bytes = Bytes::filled(end - start, word.clone()).moved(start);
            self.write(state, arguments.get(argument)?, &bytes, 0);
        }
        Some(())
    }
}
