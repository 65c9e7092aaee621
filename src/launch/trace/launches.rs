//! Reads the arguments of each launch.

use std::collections::BTreeSet;

use super::bytes::{Bytes, WORD};
use super::flow::Frame;
use super::number::Number;
use super::objects::{Kind, ObjectId};
use super::state::State;
use super::word::{Cause, Word};
use super::{Tracer, work};
use crate::launch::signature::{Parameter, Signature};
use crate::launch::size::LaunchSize;
use crate::llvm::{Function, Type, Value};

/// The CUDA runtime aligns every allocation to 256 bytes.
const ALLOCATION_ALIGNMENT_BITS: u32 = 8;

/// The most pointers that a kernel may have; its facts grow with the square.
pub const MAX_POINTERS: usize = 256;

/// Where one pointer of one launch points.
#[derive(Clone, Debug)]
pub struct Pointer {
    /// Empty for null.
    pub allocations: BTreeSet<ObjectId>,
    /// Why it may point elsewhere too.
    pub untraced: Option<Cause>,
    pub alignment: u64,
}

/// One way in which a launch can happen.
#[derive(Clone, Debug)]
pub struct Launch {
    pub stub: Function,
    /// The launch, then the calls that lead to it.
    pub path: Vec<Value>,
    pub signature: Signature,
    pub size: LaunchSize,
    /// One for each slot of the signature.
    pub pointers: Vec<Pointer>,
    /// The streams that it may go into, but for the legacy default stream.
    pub streams: Vec<ObjectId>,
    /// Why it may go into another too.
    pub untraced_stream: Option<Cause>,
}

impl Tracer<'_> {
    /// Records a call of `cudaLaunchKernel`. `None` means that it is not understood.
    pub(super) fn launch(
        &mut self,
        state: &State,
        call: Value,
        name: &str,
        arguments: &[Word],
    ) -> Option<()> {
        // How the two `dim3` before these are passed depends on the host's ABI.
        let [kernel, .., array, _shared_bytes, stream] = arguments else {
            return None;
        };
        if kernel.is_untraced() {
            return None;
        }
        let stream = self.handles(call, name, stream);
        let size = (self.extents(state, &call.call_arguments()[1..arguments.len() - 3])).size();
        for id in kernel.objects() {
            let stub = self.objects[id].site.as_function()?;
            let types = self.program.stubs.get(&stub)?.parameters.as_ref()?;
            let (mut parameters, mut pointers) = (Vec::new(), Vec::new());
            for (index, &ty) in (0..).zip(types) {
                work::check().ok()?;
                let entry = array.clone().offset_by(Number::exactly(index * WORD));
                let address = self.read(state, &entry, WORD).word(0, WORD);
                let ty = ty.or_else(|| self.type_of_local(&address))?;
                let parameter = Parameter::of(self.program.module, ty)?;
                work::spend(
                    work::ITEM
                        + parameter.bytes as usize
                            * work::LOOK
                            * (1 + parameter.pointers.len() / 64),
                );
                let mut bytes = self.read(state, &address, parameter.bytes as i64);
                for &offset in work::while_left(&parameter.pointers) {
                    pointers.push(self.pointer(&bytes.word(offset as i64, WORD)));
                    bytes.overwrite(offset as i64, WORD, Bytes::default());
                }
                // An address that travels as a number is one that no slot accounts for.
                self.objects.escape_contents(&bytes, Cause::Argument);
                parameters.push(parameter);
            }
            self.pay_for_proof(stub, &pointers);
            let callers = self.frames.iter().rev().filter_map(|frame| frame.call);
            let mut path: Vec<Value> = [call].into_iter().chain(callers).collect();
            if call.function() == stub && path.len() > 1 {
                path.remove(0);
            }
            self.launches.push(Launch {
                stub,
                path,
                signature: Signature(parameters),
                size,
                pointers,
                streams: stream.objects().collect(),
                untraced_stream: stream.is_untraced().then_some(stream.cause),
            });
        }
        Some(())
    }

    /// Each pair of pointers is compared at each launch. Facts, and remarks that name the calls
    /// leading to a launch, are recorded once for each kernel.
    fn pay_for_proof(&mut self, stub: Function, pointers: &[Pointer]) {
        let allocations: usize = pointers.iter().map(|own| own.allocations.len()).sum();
        let count = pointers.len().min(MAX_POINTERS);
        work::spend(work::ITEM + allocations * work::ENTRY + self.frames.len() * work::ENTRY);
        work::spend(count * (count + allocations) * 2 * work::LOOK);
        let place = |frame: &Frame| work::CELL + frame.function.name().len();
        let path: usize = self.frames.iter().map(place).sum();
        let results = count * (count * work::ITEM + 4 * path);
        let paid = self.paid_for_results.entry(stub).or_default();
        work::spend(path + results.saturating_sub(*paid));
        *paid = results.max(*paid);
    }

    /// The type of the temporary in which a caller passes an argument indirectly.
    fn type_of_local(&self, address: &Word) -> Option<Type> {
        match address.only_target()? {
            (id, 0) => self.objects[id].site.allocated_type(),
            _ => None,
        }
    }

    fn pointer(&mut self, word: &Word) -> Pointer {
        let (allocations, on_host): (BTreeSet<_>, BTreeSet<_>) =
            (word.objects()).partition(|&id| self.objects[id].kind == Kind::Device);
        let untraced = if !on_host.is_empty() {
            Some(Cause::Argument)
        } else {
            (word.is_untraced() || word.is_unset()).then_some(word.cause)
        };
        self.objects.escape(on_host, Cause::Argument);
        let zeros = word
            .targets
            .iter()
            .map(|(_, offset)| offset.trailing_zeros());
        let zeros = zeros.fold(ALLOCATION_ALIGNMENT_BITS, u32::min);
        Pointer {
            allocations,
            untraced,
            alignment: if untraced.is_some() { 1 } else { 1 << zeros },
        }
    }
}
