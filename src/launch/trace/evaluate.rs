//! The values of constants, and of instructions other than calls and branches.

use super::{Tracer, work};
use std::collections::HashSet;

use super::bytes::{Bytes, END, MAX_CELLS, WORD};
use super::number::Number;
use super::objects::Kind;
use super::state::State;
use super::word::{Cause, Word};
use crate::llvm::{Flag, Op, Type, Value};

/// The width of an integer or pointer that fits a word.
fn width(ty: Type) -> Option<u32> {
    let pointer = (ty.address_space() == Some(0)).then_some(64);
    pointer.or(ty.integer_bits()).filter(|&bits| bits <= 64)
}

/// Whether this is a vector of words, the only kind whose elements are followed.
fn has_word_lanes(ty: Type) -> bool {
    ty.elements().and_then(|(element, _)| width(element)) == Some(64)
}

/// An alloca that makes one object for each call.
pub fn is_local(value: Value) -> bool {
    value.op() == Op::Alloca && value.function().blocks().next() == Some(value.block())
}

impl Tracer<'_> {
    pub(super) fn size(&self, ty: Type) -> i64 {
        match self.program.module.store_size(ty) {
            Some(size) => size.min(END as u64) as i64,
            None if ty.is_scalable() => END,
            None => 0,
        }
    }

    /// A register of the same type as `value`.
    pub(super) fn register(&self, value: Value, word: Word) -> Bytes {
        Bytes::filled(self.size(value.ty()), word)
    }

    pub(super) fn value(&mut self, state: &State, value: Value) -> Bytes {
        if let Some(bytes) = state.registers.get(&value) {
            return bytes.clone();
        }
        if value.is_constant() {
            return self.constant(value);
        }
        if is_local(value) {
            let local = self.local(value);
            return self.register(value, Word::address(local));
        }
        self.register(value, Word::unknown(Cause::Untraced))
    }

    pub(super) fn word(&mut self, state: &State, value: Value) -> Word {
        self.value(state, value).word(0, self.size(value.ty()))
    }

    pub(super) fn constant(&mut self, value: Value) -> Bytes {
        work::spend(work::ENTRY);
        if !work::is_left() {
            return Bytes::default();
        }
        let ty = value.ty();
        let word = if let Some((integer, bits)) = value.as_integer().zip(width(ty)) {
            Word::number(Number::exactly(integer).unsigned(bits))
        } else if value.is_null() {
            Word::number(Number::ZERO)
        } else if value.is_undefined() && ty.integer_bits().is_none() {
            Word::default()
        } else if let Some(id) = self.objects.find(None, value) {
            Word::address(id)
        } else if value.is_alias() && !value.is_interposable() {
            return self.constant(value.operand(0));
        } else if value.op() != Op::None {
            return self.compute(&State::default(), value);
        } else if !ty.is_pointer() && value.operand_count() > 0 {
            return self.aggregate(value);
        } else {
            return self.scramble(&State::default(), value);
        };
        self.register(value, word)
    }

    fn aggregate(&mut self, constant: Value) -> Bytes {
        let ty = constant.ty();
        if ty.is_vector() && !has_word_lanes(ty) {
            return self.scramble(&State::default(), constant);
        }
        let mut bytes = Bytes::default();
        for (index, member) in (0..).zip(constant.operands()) {
            let fits = constant.operand_count().max(bytes.cells().len()) <= MAX_CELLS;
            let Some((ty, offset)) = fits.then(|| self.member(ty, index)).flatten() else {
                return self.summary(constant);
            };
            bytes.overwrite(offset as i64, self.size(ty), self.constant(member));
        }
        bytes
    }

    /// Unknown bytes in place of a large constant. All that it names escapes.
    fn summary(&mut self, constant: Value) -> Bytes {
        let (mut seen, mut pending) = (HashSet::new(), vec![constant]);
        while let Some(value) = pending.pop() {
            work::spend(work::ENTRY);
            if value.is_symbol() {
                let address = self.constant(value);
                self.objects.escape_contents(&address, Cause::Size);
            } else if value.operand_count() > 0 && seen.insert(value) {
                pending.extend(value.operands());
            }
        }
        self.register(constant, Word::unknown(Cause::Size))
    }

    fn member(&self, aggregate: Type, index: u32) -> Option<(Type, u64)> {
        work::spend(aggregate.fields().len() * work::LOOK);
        self.program.module.member(aggregate, index)
    }

    /// The result of an operation that is not modelled: anything made from its operands.
    pub(super) fn scramble(&mut self, state: &State, operation: Value) -> Bytes {
        let operands: Vec<Value> = match operation.is_call() {
            true => operation.call_arguments(),
            false => operation.operands().collect(),
        };
        let mut word = Word::unknown(Cause::Untraced);
        for operand in work::while_left(operands) {
            word = word.join(&self.value(state, operand).scrambled());
        }
        let word = self.objects.bounded(word);
        self.register(operation, word)
    }

    fn compute(&mut self, state: &State, operation: Value) -> Bytes {
        let known = match operation.op() {
            Op::Gep => self.element_address(state, operation),
            Op::BitCast | Op::PtrToInt | Op::IntToPtr | Op::Freeze => {
                self.same_bytes(state, operation)
            }
            Op::ICmp => Some(self.compare(state, operation)),
            Op::ExtractValue | Op::InsertValue | Op::ExtractElement | Op::InsertElement => {
                self.move_member(state, operation)
            }
            Op::Other => self.shuffle(state, operation),
            _ => self.arithmetic(state, operation),
        };
        known.unwrap_or_else(|| self.scramble(state, operation))
    }

    fn same_bytes(&mut self, state: &State, cast: Value) -> Option<Bytes> {
        let source = cast.operand(0);
        let is_words = |ty: Type| width(ty) == Some(64) || has_word_lanes(ty);
        let is_plain = cast.op() == Op::Freeze || (is_words(cast.ty()) && is_words(source.ty()));
        let bytes = is_plain.then(|| self.value(state, source))?;
        (!bytes.cells().is_empty()).then_some(bytes)
    }

    fn element_address(&mut self, state: &State, gep: Value) -> Option<Bytes> {
        let (constant, indices) = gep.gep_offset(self.program.module)?;
        let base = self.word(state, gep.operand(0));
        let mut known = Vec::new();
        for (index, scale) in indices {
            let word = self.word(state, index);
            // An index made from an address can lead from one object to another.
            let is_device = |id: &_| self.objects[*id].kind == Kind::Device;
            let revealed: Vec<_> = word.objects().filter(is_device).collect();
            if !revealed.is_empty() || (base.targets.is_empty() && !word.targets.is_empty()) {
                self.objects.escape(revealed, Cause::Untraced);
                return None;
            }
            known.push((word.as_number().signed(width(index.ty())?), scale));
        }
        let element = self.element(gep, base, constant, &known);
        Some(self.register(gep, element))
    }

    fn compare(&mut self, state: &State, comparison: Value) -> Bytes {
        let [a, b] = [0, 1].map(|index| self.word(state, comparison.operand(index)).as_number());
        let outcome = (comparison
            .predicate()
            .zip(width(comparison.operand(0).ty())))
        .and_then(|(predicate, bits)| a.compare(predicate, b, bits));
        let number = outcome.map_or(Number::ANY, |holds| Number::exactly(holds.into()));
        self.register(comparison, Word::number(number))
    }

    fn arithmetic(&mut self, state: &State, operation: Value) -> Option<Bytes> {
        let bits = operation.ty().integer_bits().filter(|&bits| bits <= 64)?;
        let mut operand = |index: usize| {
            let value = operation.operands().nth(index)?;
            let word = self.word(state, value);
            (word.targets.is_empty()).then_some((word.as_number(), width(value.ty())?))
        };
        let (first, first_bits) = operand(0)?;
        let number = match operation.op() {
            Op::Trunc | Op::ZExt => first.unsigned(bits),
            Op::SExt => first.signed(first_bits).unsigned(bits),
            op if operation.operand_count() == 2 => first.binary(op, operand(1)?.0, bits),
            _ => return None,
        };
        Some(self.register(operation, Word::number(number)))
    }

    /// Extracts or inserts a member of a struct, an array or a vector.
    fn move_member(&mut self, state: &State, operation: Value) -> Option<Bytes> {
        let whole = operation.operand(0);
        let path = match operation.op() {
            Op::ExtractValue | Op::InsertValue => operation.indices(),
            _ if !has_word_lanes(whole.ty()) => return None,
            _ => vec![u32::try_from(operation.operands().last()?.as_integer()?).ok()?],
        };
        let (mut ty, mut start) = (whole.ty(), 0);
        for index in path {
            let (member, offset) = self.member(ty, index)?;
            (ty, start) = (member, start + offset as i64);
        }
        let (mut bytes, size) = (self.value(state, whole), self.size(ty));
        if matches!(operation.op(), Op::ExtractValue | Op::ExtractElement) {
            return Some(bytes.slice(start, size));
        }
        bytes.overwrite(start, size, self.value(state, operation.operand(1)));
        Some(bytes.slice(0, self.size(whole.ty())))
    }

    fn shuffle(&mut self, state: &State, shuffle: Value) -> Option<Bytes> {
        let mask = shuffle
            .shuffle_mask()
            .filter(|_| has_word_lanes(shuffle.ty()))?;
        let mut both = self.value(state, shuffle.operand(0));
        let half = self.size(shuffle.operand(0).ty());
        both.overwrite(half, half, self.value(state, shuffle.operand(1)));
        let mut bytes = Bytes::default();
        work::spend(mask.len() * work::LOOK);
        for (lane, source) in work::while_left((0..).zip(mask)).filter(|&(_, source)| source >= 0) {
            bytes.overwrite(
                lane * WORD,
                WORD,
                both.slice(i64::from(source) * WORD, WORD),
            );
        }
        Some(bytes)
    }

    pub(super) fn escape_operands(&mut self, state: &State, instruction: Value, cause: Cause) {
        for operand in instruction.operands() {
            let bytes = self.value(state, operand);
            self.objects.escape_contents(&bytes, cause);
        }
    }

    /// Runs an instruction that has one outcome and does not call or branch.
    pub(super) fn step(&mut self, state: &mut State, instruction: Value) {
        let result = match instruction.op() {
            Op::Phi | Op::Fence => return,
            Op::Alloca if is_local(instruction) => return,
            Op::Alloca => {
                let address = self.allocate(state, instruction, Kind::Heap);
                self.register(instruction, address)
            }
            Op::Load => {
                let address = self.word(state, instruction.operand(0));
                self.note_access(instruction.operand(0), &address);
                self.note_load(instruction, &address);
                self.read(state, &address, self.size(instruction.ty()))
            }
            Op::Store => {
                let (stored, pointer) = (instruction.operand(0), instruction.operand(1));
                let (bytes, address) = (self.value(state, stored), self.word(state, pointer));
                self.write(state, &address, &bytes, self.size(stored.ty()));
                return self.note_access(pointer, &address);
            }
            Op::AtomicRmw | Op::CmpXchg => {
                let address = self.word(state, instruction.operand(0));
                let size = self.size(instruction.accessed_type());
                let mut word = self.read(state, &address, size).scrambled();
                for operand in instruction.operands().skip(1) {
                    word = word.join(&self.value(state, operand).scrambled());
                }
                self.write(state, &address, &Bytes::filled(size, word.clone()), size);
                self.register(instruction, word)
            }
            Op::FCmp => self.register(instruction, Word::number(Number::ANY)),
            _ if instruction.has(Flag::Reads) || instruction.has(Flag::Writes) => {
                self.escape_operands(state, instruction, Cause::Untraced);
                self.scramble(state, instruction)
            }
            _ => self.compute(state, instruction),
        };
        state.registers.insert(instruction, result);
    }

    /// Runs a `select`. A choice between allocations splits the state, as a branch would.
    pub(super) fn select(&mut self, mut state: State, select: Value, next: &mut Vec<State>) {
        let condition = select.operand(0);
        let [mut yes, no] = [1, 2].map(|index| self.value(&state, select.operand(index)));
        let is_scalar = !condition.ty().is_vector();
        let chooses_allocation =
            (yes.words().chain(no.words())).any(|word| self.objects.leads_to_device(word));
        let result = match self.word(&state, condition).as_number().exact() {
            _ if !is_scalar => self.scramble(&state, select),
            Some(0) => no,
            Some(_) => yes,
            None if chooses_allocation => {
                self.selectors.add_sources(condition);
                let mut other = state.clone();
                self.assume(&mut other, condition, false);
                other.registers.insert(select, no);
                next.push(other);
                self.assume(&mut state, condition, true);
                yes
            }
            None => {
                yes.absorb(&no);
                yes
            }
        };
        state.registers.insert(select, result);
        next.push(state);
    }

    pub(super) fn assume(&self, state: &mut State, condition: Value, holds: bool) {
        if let Some(known) = state.registers.get_mut(&condition) {
            *known = Bytes::filled(1, Word::number(Number::exactly(holds.into())));
        }
    }
}
