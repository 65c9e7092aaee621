//! The launches that every kernel gets, and the memory that they run on.

use std::fmt;
use std::ops::Range;

use fastrand::Rng;
use ptx_load_opt_gpu::launch::Argument;

use crate::generate::Number;

/// No launch has more threads.
pub(crate) const MAX_THREADS: u32 = 128;
/// The magnitude of every input lies between this and one.
pub(crate) const LEAST_INPUT: f64 = 0.25;
/// The room for each array: the largest launch, its shift, and what a stencil reads beyond it.
const ELEMENTS: usize = 17_408;
const ARRAYS: [char; 5] = ['o', 'r', 'a', 'b', 'c'];
const INDEX_BYTES: usize = 4;
/// The values of `p` and `q`.
const SCALARS: [f64; 2] = [0.93, -0.71];

pub(crate) struct Launch {
    rows: u32,
    n: u32,
    pub threads: u32,
    /// How many elements each array starts past an aligned address.
    shifts: [usize; 5],
    /// Whether `o` is `a`.
    pub is_in_place: bool,
}

const fn apart(rows: u32, n: u32, threads: u32, shifts: [usize; 5]) -> Launch {
    Launch {
        rows,
        n,
        threads,
        shifts,
        is_in_place: false,
    }
}

pub(crate) const LAUNCHES: [Launch; 9] = [
    apart(128, 128, 64, [0; 5]),
    apart(100, 139, 128, [0; 5]),
    apart(32, 520, 32, [0; 5]),
    apart(96, 24, 32, [0; 5]),
    apart(128, 8, 128, [0; 5]),
    apart(70, 3, 64, [0; 5]),
    apart(128, 64, 64, [1; 5]),
    apart(90, 67, 32, [2, 1, 3, 0, 1]),
    Launch {
        is_in_place: true,
        ..apart(128, 72, 64, [0; 5])
    },
];

impl Launch {
    pub fn blocks(&self) -> u32 {
        self.rows.div_ceil(self.threads)
    }

    /// Whether `assume-noalias;assume-align=16` is true of it.
    pub fn is_aligned_and_apart(&self) -> bool {
        !self.is_in_place && self.shifts == [0; 5]
    }

    pub fn arguments(&self, number: Number) -> Vec<Argument> {
        let pointer = |(position, name): (usize, char)| {
            let array = if self.is_in_place && name == 'a' {
                0
            } else {
                position
            };
            let bytes = if name == 'c' {
                INDEX_BYTES
            } else {
                number.bytes()
            };
            let byte = array * ELEMENTS * number.bytes() + self.shifts[array] * bytes;
            Argument::Pointer {
                buffer: 0,
                element: byte as u64,
            }
        };
        (ARRAYS.into_iter().enumerate().map(pointer))
            .chain(SCALARS.map(Argument::Real))
            .chain([self.n, self.rows].map(|count| Argument::Integer(count.into())))
            .collect()
    }

    /// Names the element at a byte of the memory.
    pub fn element_at(&self, number: Number, byte: u64) -> String {
        let element = byte as usize / number.bytes();
        let array = (element / ELEMENTS).min(ARRAYS.len() - 1);
        let index = (element - array * ELEMENTS) as i64 - self.shifts[array] as i64;
        format!("{}[{index}]", ARRAYS[array])
    }
}

impl fmt::Display for Launch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (
            Self {
                rows,
                n,
                threads,
                shifts,
                ..
            },
            [p, q],
        ) = (self, SCALARS);
        write!(
            out,
            "<<<{}, {threads}>>>({p}, {q}, {n}, {rows})",
            self.blocks()
        )?;
        match self.is_in_place {
            true => write!(out, " with o = a"),
            false if *shifts != [0; 5] => write!(out, " with arrays shifted by {shifts:?}"),
            false => Ok(()),
        }
    }
}

/// The bytes of `o` and `r`.
pub(crate) fn outputs(number: Number) -> Range<usize> {
    0..2 * ELEMENTS * number.bytes()
}

/// All five arrays, one after the other.
pub(crate) fn memory(number: Number) -> Vec<u8> {
    let (mut random, mut bytes) = (Rng::with_seed(1), Vec::new());
    while bytes.len() < (ARRAYS.len() - 1) * ELEMENTS * number.bytes() {
        let magnitude = LEAST_INPUT + random.f64() * (0.99 - LEAST_INPUT);
        number.encode(
            if random.bool() { magnitude } else { -magnitude },
            &mut bytes,
        );
    }
    bytes.extend((0..ELEMENTS).flat_map(|_| random.u32(..1024).to_le_bytes()));
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_launch_fits_its_arrays() {
        for launch in &LAUNCHES {
            assert!(launch.blocks() * launch.threads <= MAX_THREADS);
            assert!(((launch.rows * launch.n) as usize) + 64 < ELEMENTS);
        }
    }

    #[test]
    fn a_pointer_is_the_first_element_of_its_array() {
        let launch = &LAUNCHES[7];
        for (argument, name) in launch
            .arguments(Number::Half)
            .iter()
            .zip(["o", "r", "a", "b"])
        {
            let &Argument::Pointer { element, .. } = argument else {
                panic!("{name} is no pointer");
            };
            assert_eq!(
                launch.element_at(Number::Half, element),
                format!("{name}[0]")
            );
        }
    }
}
