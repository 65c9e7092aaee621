//! What a scalar may hold. Types are ignored, so an address stays one through casts and copies.

use super::number::Number;
use super::objects::ObjectId;
use super::work;
use crate::llvm::{Function, Value};

/// Why the analysis lost sight of a pointer or an object. It only serves remarks.
#[derive(Clone, Copy, Debug, Default)]
pub enum Cause {
    #[default]
    Untraced,
    /// A call that is not followed.
    Call(Value),
    /// A function that unseen code may call.
    Entry(Function),
    /// A symbol that code outside the module can name.
    Visible(Value),
    /// Memory that the device or unseen code can reach.
    Memory,
    /// A kernel argument that is not traced as a device pointer.
    Argument,
    /// An object with too many members, or a pointer with too many targets.
    Size,
}

/// The default is no value at all: memory that was never written.
#[derive(Debug, Default)]
pub struct Word {
    /// The objects it may point into, in order, each with the offset.
    pub targets: Vec<(ObjectId, Number)>,
    /// What else it may be. Any number but zero may be the address of an escaped object.
    pub number: Option<Number>,
    pub cause: Cause,
}

impl Clone for Word {
    fn clone(&self) -> Word {
        work::spend(2 * work::LOOK + self.targets.len() * work::ENTRY);
        Word {
            targets: self.targets.clone(),
            ..*self
        }
    }
}

impl PartialEq for Word {
    fn eq(&self, other: &Word) -> bool {
        work::spend((1 + self.targets.len()) * work::LOOK);
        self.targets == other.targets && self.number == other.number
    }
}

impl Word {
    pub fn number(number: Number) -> Word {
        Word {
            number: Some(number),
            ..Word::default()
        }
    }

    pub fn unknown(cause: Cause) -> Word {
        Word {
            cause,
            ..Word::number(Number::ANY)
        }
    }

    pub fn address(object: ObjectId) -> Word {
        Word {
            targets: vec![(object, Number::ZERO)],
            ..Word::default()
        }
    }

    pub fn is_unset(&self) -> bool {
        self.targets.is_empty() && self.number.is_none()
    }

    /// Whether it may point somewhere other than its targets.
    pub fn is_untraced(&self) -> bool {
        self.number.is_some_and(|number| number != Number::ZERO)
    }

    pub fn as_number(&self) -> Number {
        let number = self.number.filter(|_| self.targets.is_empty());
        number.unwrap_or(Number::ANY)
    }

    /// The one place it points to, if it is not null.
    pub fn only_target(&self) -> Option<(ObjectId, i64)> {
        match self.targets[..] {
            [(object, offset)] if !self.is_untraced() => Some((object, offset.exact()?)),
            _ => None,
        }
    }

    pub fn objects(&self) -> impl Iterator<Item = ObjectId> {
        work::spend(self.targets.len() * work::LOOK);
        self.targets.iter().map(|&(object, _)| object)
    }

    fn position(&self, object: ObjectId) -> Result<usize, usize> {
        (self.targets).binary_search_by_key(&object, |target| target.0)
    }

    /// Whether it may point into every object that `other` may.
    pub fn covers(&self, other: &Word) -> bool {
        other.objects().all(|id| self.position(id).is_ok())
    }

    pub fn join(mut self, other: &Word) -> Word {
        if !self.is_untraced() || matches!(self.cause, Cause::Untraced) {
            self.cause = other.cause;
        }
        self.number = match (self.number, other.number) {
            (Some(a), Some(b)) => Some(a.join(b)),
            (a, b) => a.or(b),
        };
        work::spend(work::LOOK + other.targets.len() * work::ENTRY);
        let mut new = Vec::new();
        for &(object, offset) in &other.targets {
            match self.position(object) {
                Ok(at) => self.targets[at].1 = self.targets[at].1.join(offset),
                Err(_) => new.push((object, offset)),
            }
        }
        if let Some(&(first, _)) = new.first() {
            let moved = self.targets.partition_point(|target| target.0 < first);
            work::spend((self.targets.len() - moved) * work::LOOK);
            self.targets.reserve_exact(new.len());
            self.targets.extend(new);
            self.targets[moved..].sort_by_key(|target| target.0);
        }
        self
    }

    /// Anything computed from this word. It still reveals the objects that the word did.
    pub fn scrambled(&self) -> Word {
        work::spend(2 * work::LOOK + self.targets.len() * work::ENTRY);
        Word {
            targets: self.objects().map(|id| (id, Number::ANY)).collect(),
            ..Word::unknown(self.cause)
        }
    }

    /// Some of this word's bytes, or its bytes at another position.
    pub fn fragment(&self) -> Word {
        if self.targets.is_empty() && !self.is_untraced() {
            self.clone()
        } else {
            self.scrambled()
        }
    }

    /// Pointer arithmetic, which cannot leave an object.
    pub fn offset_by(mut self, bytes: Number) -> Word {
        for (_, offset) in &mut self.targets {
            *offset = offset.plus(bytes);
        }
        if self.is_untraced() || self.targets.is_empty() {
            self.number = self.number.map(|number| number.plus(bytes));
        }
        self
    }
}
