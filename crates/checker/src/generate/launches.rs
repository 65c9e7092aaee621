//! Launches for a generated kernel. Each starts as one that a guard should accept; most are then
//! spoiled in a way or two, so that a single term of the guard decides.

use super::themes::Theme;
use super::{BOUNDS, DESCRIPTOR, Element, Generator, INDICES, Passing, Role};
use crate::launch::{Base, Fill, Launch, Preset, Scalar};

const LAUNCHES: usize = 20;
const SHAPES: [(u32, u32); 9] = [
    (1, 1),
    (1, 1),
    (1, 1),
    (1, 1),
    (1, 1),
    (1, 2),
    (1, 2),
    (1, 4),
    (2, 2),
];

/// Launches of whole warps take longer.
const WARP_LAUNCHES: usize = 5;

pub struct Sizes {
    pub grid: u32,
    pub block: u32,
    pub count: i64,
}

impl Generator {
    pub(super) fn launches(&mut self, most_trips: i64) -> Vec<Launch> {
        let has_warps = self.theme == Theme::Rows;
        let launch = |number: usize| {
            let is_plain = has_warps && number < 2;
            let sizes = if has_warps {
                self.warp_sizes(number, is_plain)
            } else {
                self.sizes(most_trips)
            };
            self.launch(sizes, is_plain)
        };
        (0..if has_warps { WARP_LAUNCHES } else { LAUNCHES })
            .map(launch)
            .collect()
    }

    fn sizes(&mut self, most_trips: i64) -> Sizes {
        let (grid, mut block) = self.pick(&SHAPES);
        let is_tiled = self.theme == Theme::Tiles;
        if self.synchronises && self.chance(if is_tiled { 90 } else { 50 }) {
            block = self.pick(&[2, 4]);
        }
        let count = self.count(if is_tiled { 9 } else { most_trips });
        Sizes { grid, block, count }
    }

    fn count(&mut self, most_trips: i64) -> i64 {
        let lowest = if self.index.signed && !self.needs_natural_count {
            -3
        } else {
            0
        };
        match self.rng.u8(..10) {
            0 => self.rng.i64(lowest..=1),
            1 | 2 => self.rng.i64(2..=12),
            3..=5 => {
                (self.pick(&[4, 8, 16, 32, 32, 64, 128]) + self.rng.i64(-1..=1)).min(most_trips)
            }
            6 | 7 => self.rng.i64(8..=40),
            _ => self.rng.i64(8..=most_trips),
        }
    }

    /// A first index that is small, negative, or about to wrap within `span` elements.
    fn awkward_start(&mut self, span: i64) -> i64 {
        let before_wrap = if self.chance(50) {
            self.rng.i64(0..=span + 2)
        } else {
            self.rng.i64(0..=span / 16 + 1) * 16
        };
        let (narrow, nsw) = (self.index.ty == Element::I32, self.index.nsw);
        match self.rng.u8(..6) {
            0 | 1 => self.rng.i64(1..8),
            2 if nsw && narrow => (1 << 31) - span - self.rng.i64(1..8),
            2 => (1 << 31) - before_wrap,
            3 if !narrow => (1 << 32) - before_wrap,
            3 if !self.index.signed => -before_wrap,
            3 if !nsw => (1 << 31) - before_wrap,
            4 => 256 - before_wrap,
            _ => -before_wrap,
        }
    }

    /// A plain launch is not spoiled.
    fn launch(&mut self, Sizes { grid, block, count }: Sizes, is_plain: bool) -> Launch {
        let mut launch = Launch {
            grid,
            block,
            seed: self.rng.u64(..1000),
            ..Launch::default()
        };
        let threads = i64::from(grid * launch.block_size());
        let stride = if !is_plain && self.chance(30) {
            self.pick(&[-2, -1, -1, 0, 2, 3])
        } else {
            1
        };
        let spacing =
            self.pick(&[self.reach, self.reach, self.reach, 4, 1, 0, self.reach - 1]) * stride;
        let span = count.max(32) * self.reach * i64::abs(stride).max(1)
            + if self.theme == Theme::General { 8 } else { 48 };
        let pitch = match self.rng.u8(..10) {
            0 if threads == 1 => self.pick(&[1, 2, 4, count.max(1)]),
            1..=3 if !is_plain => span + self.rng.i64(0..4),
            _ => (span + 31) / 32 * 32,
        };
        let start = if !is_plain && self.chance(50) {
            self.awkward_start(count.max(0))
        } else {
            self.pick(&[0, 0, 32])
        };
        let limit = match self.rng.u8(..10) {
            _ if is_plain => 1 << 30,
            0..4 if self.theme == Theme::Tiles => self.rng.i64(0..=count.max(0) * 16),
            0 | 1 => count * self.reach + self.rng.i64(-2..=2),
            2 => self.rng.i64(0..=count.max(0) * self.reach + 4),
            _ => 1 << 30,
        };
        let first_row =
            self.pick(&[0, 0, 2, 4]) + if threads == 1 { self.rng.i64(0..2) } else { 0 };
        let (missing, repeats, misaligned_percent) = match is_plain {
            true => (0, self.pick(&[1, 2]), 0),
            false => (
                self.pick(&[0, 0, 0, 1]),
                self.pick(&[0, 1, 2, 2, 3]),
                self.pick(&[0, 0, 0, 30, 30, 100]),
            ),
        };
        let rows = first_row + threads - missing.min(threads - 1);

        let mut fields = vec![];
        for role in self.roles.clone() {
            let number = |value| (Scalar::Int(value), self.index.ty.bytes);
            fields.push(match role {
                Role::Buffer(buffer) => {
                    let declared = self.buffers[buffer];
                    let unit = if self.assumes_aligned {
                        16
                    } else {
                        declared.alignment.unwrap_or(declared.element.bytes)
                    };
                    let offset = if self.chance(misaligned_percent) {
                        self.rng.i64(1..32 / unit) * unit
                    } else {
                        0
                    };
                    (Scalar::Pointer(Base::Buffer(buffer as u8), offset), 8)
                }
                Role::Count => number(count),
                Role::Repeats => number(repeats),
                Role::Pitch => number(pitch),
                Role::Start => number(start),
                Role::Stride => number(stride),
                Role::Spacing => number(spacing),
                Role::Limit => number(limit),
                Role::FirstRow => number(first_row),
                Role::Rows => number(rows),
                Role::Offset => number(self.rng.i64(if self.index.signed { -8 } else { 0 }..=16)),
                Role::OddLane if is_plain => number(threads),
                Role::OddLane => number(self.rng.i64(0..threads)),
            });
        }
        self.pass(fields, &mut launch);

        let length = count.max(1) as u32;
        let indices = self.pick(&[
            Fill::Index32(length),
            Fill::Index32(length),
            Fill::Index32(4),
            Fill::Ramp32(1),
        ]);
        let bounds = if self.ragged {
            Fill::Ramp32(length)
        } else {
            Fill::Index32(length + 1)
        };
        for (buffer, fill) in [(INDICES, indices), (BOUNDS, bounds)] {
            if self.roles.contains(&Role::Buffer(buffer)) {
                launch.fills.push((buffer as u8, fill));
            }
        }
        launch
    }

    /// Puts each value, which comes with its size, where the kernel looks for it.
    fn pass(&self, fields: Vec<(Scalar, i64)>, launch: &mut Launch) {
        let holder = match self.passing {
            Passing::Constant => Base::Variable("all".into()),
            Passing::Descriptor { .. } => {
                launch
                    .arguments
                    .push(Scalar::Pointer(Base::Buffer(DESCRIPTOR as u8), 0));
                Base::Buffer(DESCRIPTOR as u8)
            }
            _ => {
                return launch
                    .arguments
                    .extend(fields.into_iter().map(|field| field.0));
            }
        };
        let mut end = 0;
        for (value, bytes) in fields {
            let offset = (end + bytes - 1) / bytes * bytes;
            launch.presets.push(Preset {
                place: Scalar::Pointer(holder.clone(), offset),
                bytes: bytes as u8,
                value,
            });
            end = offset + bytes;
        }
    }
}
