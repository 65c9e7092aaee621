//! Sorts the accesses of a region into streams, whose addresses differ only by constants.

use indexmap::IndexMap;

use super::aliasing::Memory;
use super::atoms::Atoms;
use super::effects::is_marker;
use super::linear::{Linear, Need};
use super::poly::Poly;
use super::region::Region;
use crate::llvm::{Module, Op, Type, Value};

/// Larger constant offsets and strides are not reasoned about, so that none overflows.
pub const MAX_DISTANCE: i64 = 1 << 30;
const MAX_LANE: u64 = 64;

/// On a load that spans bytes which the program does not read, and which others may write.
pub const SPANS_GAP: &str = "ptx.spans.gap";

pub fn spans_gap(access: Value) -> bool {
    access.metadata(SPANS_GAP).is_some()
}

#[derive(Clone, Debug)]
pub struct Access {
    pub instruction: Value,
    /// In multiples of the stream's unit.
    pub lane: i64,
    pub offset: i64,
    pub size: i64,
    pub writes: bool,
    /// It is a plain access that runs in every pass, so the fast copy may move it.
    pub is_movable: bool,
}

/// An address `lane * unit + offset` from a stream's address at the start of a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub lane: i64,
    pub offset: i64,
}

/// In iteration `k`, its accesses are at `start + k * stride + lane * unit + offset`.
#[derive(Clone, Debug)]
pub struct Stream {
    pub start: Poly,
    pub stride: Poly,
    /// A stride that is known only at run time is `period` times `unit`; the period is above one
    /// in an unrolled loop. With a constant stride, the unit and all lanes are zero.
    pub unit: Poly,
    pub period: i64,
    /// As in `Form`.
    pub base: Option<Value>,
    pub needs: Vec<Need>,
    /// In the region's order.
    pub accesses: Vec<Access>,
    /// Whether the address is known to be in global memory.
    pub is_global: bool,
}

impl Stream {
    pub fn loads(&self) -> impl Iterator<Item = &Access> {
        self.accesses.iter().filter(|access| !access.writes)
    }

    pub fn stores(&self) -> impl Iterator<Item = &Access> {
        self.accesses.iter().filter(|access| access.writes)
    }

    pub fn is_written(&self) -> bool {
        self.stores().next().is_some()
    }

    pub fn first(&self) -> Value {
        self.accesses[0].instruction
    }

    /// Whether every iteration has the same addresses.
    pub fn is_stationary(&self) -> bool {
        self.stride.is_zero()
    }

    /// Where `position` is after some more iterations.
    pub fn advance(&self, position: Position, iterations: i64) -> Position {
        match self.stride.as_constant() {
            Some(stride) => Position {
                offset: position.offset + iterations * stride,
                ..position
            },
            None => Position {
                lane: position.lane + iterations * self.period,
                ..position
            },
        }
    }

    pub fn position(&self, access: &Access, iteration: i64) -> Position {
        self.advance(
            Position {
                lane: access.lane,
                offset: access.offset,
            },
            iteration,
        )
    }

    /// Whether a later iteration brings `behind` to where `ahead` is now.
    pub fn is_ahead(&self, ahead: &Access, behind: &Access) -> bool {
        let (distance, step) = match self.stride.as_constant() {
            Some(stride) => (ahead.offset - behind.offset, stride),
            None => (ahead.lane - behind.lane, self.period),
        };
        distance.checked_rem(step) == Some(0) && distance / step > 0
    }

    /// Takes in the accesses of `other` if it walks the same run-time stride a few lanes away.
    fn absorb(&mut self, other: &Stream) -> Option<()> {
        (self.base == other.base && self.stride == other.stride).then_some(())?;
        let (varying, constant) = self.unit.split_constant();
        let distance = &other.start - &self.start;
        let lane = distance
            .terms()
            .next()?
            .1
            .checked_div(varying.terms().next()?.1)?;
        (lane.unsigned_abs() <= MAX_LANE
            && varying.times(lane) == distance
            && constant.abs() <= 1024)
            .then_some(())?;
        let moved = |access: &Access| Access {
            lane,
            offset: access.offset - lane * constant,
            ..access.clone()
        };
        self.accesses.extend(other.accesses.iter().map(moved));
        self.needs.extend(other.needs.iter().cloned());
        self.is_global &= other.is_global;
        Some(())
    }

    /// Makes the unit as large as the lanes in use allow.
    fn coarsen(&mut self) {
        let lanes = self
            .accesses
            .iter()
            .fold(self.period, |bits, access| bits | access.lane);
        let factor = 1 << lanes.trailing_zeros();
        self.unit = self.unit.times(factor);
        self.period /= factor;
        self.accesses
            .iter_mut()
            .for_each(|access| access.lane /= factor);
    }

    /// The offsets `low..high` that one iteration touches.
    pub fn extent(&self) -> (i64, i64) {
        let ends = self
            .accesses
            .iter()
            .map(|access| (access.offset, access.offset + access.size));
        ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or_default()
    }
}

pub struct Streams {
    pub streams: Vec<Stream>,
    /// The other instructions that touch memory which can change.
    pub loose: Vec<Value>,
}

/// Whether values of this type can be cut from, and put into, a wider access.
pub fn is_packable(module: Module, ty: Type) -> bool {
    let is_number = |ty: Type| ty.is_float() || matches!(ty.integer_bits(), Some(8 | 16 | 32 | 64));
    let lane = ty
        .elements()
        .filter(|_| ty.is_vector())
        .map_or(ty, |(lane, _)| lane);
    is_number(lane)
        && module
            .store_size(ty)
            .is_some_and(|size| size.is_power_of_two() && size <= 16)
}

impl Streams {
    pub fn find(
        memory: &Memory<'_>,
        region: &Region,
        linear: &mut Linear<'_>,
        atoms: &mut Atoms,
    ) -> Streams {
        let module = memory.function.module();
        let mut streams: IndexMap<_, Stream> = IndexMap::new();
        let mut loose = Vec::new();
        for &instruction in region
            .instructions
            .iter()
            .filter(|&&instruction| !is_marker(instruction))
        {
            let Some(pointer) = instruction.address() else {
                let effect = memory.effect(instruction);
                loose.extend(
                    (!effect.reads.is_empty() || !effect.writes.is_empty()).then_some(instruction),
                );
                continue;
            };
            if instruction.op() == Op::Load && memory.is_constant(pointer) {
                continue;
            }
            let place = || -> Option<()> {
                let size = module
                    .store_size(instruction.accessed_type())
                    .filter(|size| (1..=1024).contains(size))? as i64;
                let form = memory
                    .may_be_global(pointer)
                    .then(|| linear.address(atoms, pointer))??;
                let (origin, stride) = match region.cycle {
                    Some(cycle) => form.poly.factor_out(atoms.iteration(cycle.header)),
                    None => (form.poly, Poly::default()),
                };
                let (start, offset) = origin.split_constant();
                let is_near = |distance: i64| (-MAX_DISTANCE..=MAX_DISTANCE).contains(&distance);
                (atoms.counters(&stride).is_empty()
                    && is_near(offset)
                    && is_near(stride.constant_term()))
                .then_some(())?;
                let divided = |period: i64| Some((stride.divided(period)?, period));
                let (unit, period) = match stride.as_constant() {
                    Some(_) => (Poly::default(), 1),
                    None => [16, 8, 4, 2, 1].into_iter().find_map(divided)?,
                };
                let stream = streams
                    .entry((start.clone(), stride.clone(), form.base))
                    .or_insert(Stream {
                        start,
                        stride,
                        unit,
                        period,
                        base: form.base,
                        needs: Vec::new(),
                        accesses: Vec::new(),
                        is_global: true,
                    });
                stream.is_global &= memory.is_global(pointer);
                stream.needs.extend(form.needs);
                let is_movable = instruction.is_plain_access() && region.always_runs(instruction);
                stream.accesses.push(Access {
                    instruction,
                    lane: 0,
                    offset,
                    size,
                    writes: instruction.op() != Op::Load,
                    is_movable,
                });
                Some(())
            };
            if { place }().is_none() {
                loose.push(instruction);
            }
        }
        let mut merged: Vec<Stream> = Vec::new();
        for stream in streams.into_values() {
            if stream.unit.is_zero()
                || !merged
                    .iter_mut()
                    .any(|earlier| earlier.absorb(&stream).is_some())
            {
                merged.push(stream);
            }
        }
        for stream in &mut merged {
            stream.coarsen();
            stream
                .accesses
                .sort_by_key(|access| region.position(access.instruction));
        }
        Streams {
            streams: merged,
            loose,
        }
    }
}
