use crate::analysis::aliasing::Memory;
use crate::analysis::region::may_be_copied;
use crate::llvm::Value;
use crate::plan::cost::Loss;
use crate::plan::legality::Illegal;
use crate::plan::versioning::Refusal as Current;
use crate::remarks::words;
pub use crate::remarks::words::describe;

#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    Shape,
    Pinned(Value),
    UnknownExit(Value),
    Blocked(Value, Value),
    Limit(&'static str, usize),
    Hopeless,
    Forbidden,
    Rounding(Value),
    Registers { lacks_bounds: bool },
    Short,
    Unprofitable,
}

impl Refusal {
    pub(super) fn of(current: impl Into<Current>) -> Refusal {
        match current.into() {
            Current::Illegal(Illegal::Shape) => Refusal::Shape,
            Current::Illegal(Illegal::Uncopyable(by) | Illegal::Uncrossable(by)) => {
                Refusal::Pinned(by)
            }
            Current::Illegal(Illegal::UnknownExit(branch)) => Refusal::UnknownExit(branch),
            Current::Illegal(Illegal::Blocked(load, by)) => Refusal::Blocked(load, by),
            Current::Illegal(Illegal::Limit(what, most)) => Refusal::Limit(what, most),
            Current::Illegal(Illegal::Hopeless) => Refusal::Hopeless,
            Current::Illegal(Illegal::Forbidden) => Refusal::Forbidden,
            Current::Illegal(Illegal::Rounding(sum)) => Refusal::Rounding(sum),
            Current::Lost(Loss::Registers { lacks_bounds }) => Refusal::Registers { lacks_bounds },
            Current::Lost(Loss::Short) => Refusal::Short,
            Current::Lost(_) => Refusal::Unprofitable,
        }
    }

    pub(super) fn current(self, memory: &Memory<'_>) -> Current {
        match self {
            Refusal::Shape => Illegal::Shape.into(),
            Refusal::Pinned(by) if may_be_copied(memory, by) => Illegal::Uncrossable(by).into(),
            Refusal::Pinned(by) => Illegal::Uncopyable(by).into(),
            Refusal::UnknownExit(branch) => Illegal::UnknownExit(branch).into(),
            Refusal::Blocked(load, by) => Illegal::Blocked(load, by).into(),
            Refusal::Limit(what, most) => Illegal::Limit(what, most).into(),
            Refusal::Hopeless => Illegal::Hopeless.into(),
            Refusal::Forbidden => Illegal::Forbidden.into(),
            Refusal::Rounding(sum) => Illegal::Rounding(sum).into(),
            Refusal::Registers { lacks_bounds } => Loss::Registers { lacks_bounds }.into(),
            Refusal::Short => Loss::Short.into(),
            Refusal::Unprofitable => Loss::Unprofitable.into(),
        }
    }

    pub fn words(self, memory: &Memory<'_>) -> (String, Option<&'static str>) {
        (words::refusal(memory, self.current(memory)).reason, None)
    }
}
