//! Compares what legality says of random loops with what they do.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::launch::Launch;
use super::{counted, only_loop, with_planner};
use crate::plan::legality::Illegal;
use crate::plan::legality::facts::{Facts, Premises};
use crate::plan::legality::licence::{Licence, entry_of};
use crate::plan::legality::motion::Wishes;

const PREDICATES: [&str; 9] = ["slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge", "ne"];

fn holds(predicate: &str, a: i32, b: i32) -> bool {
    let order = match &predicate[..1] {
        "u" => (a as u32).cmp(&(b as u32)),
        _ => a.cmp(&b),
    };
    match &predicate[1..] {
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        "ge" => order.is_ge(),
        _ => order.is_ne(),
    }
}

/// Small, or near where an integer wraps.
fn awkward(random: &mut Rng) -> i32 {
    [0, 0, i32::MAX][random.usize(..3)].wrapping_add(random.i32(-40..40))
}

fn facts_of(body: &str, test: impl FnOnce(&Facts)) {
    with_planner(body, "", |planner| {
        let (memory, policy) = (planner.grounds.memory, planner.grounds.policy);
        test(
            &Facts::new(
                memory,
                policy,
                &only_loop(memory),
                &Premises::default(),
                false,
            )
            .unwrap(),
        )
    })
}

#[test]
fn no_more_trips_are_promised_than_a_loop_makes() {
    const LONGEST: i64 = 1000;
    let mut random = Rng::with_seed(1);
    for predicate in PREDICATES {
        let mut exact = 0;
        for step in ["1", "3", "-1", "-4", "%z"] {
            let body = format!(
                "br label %loop
                loop:
                  %i = phi i32 [%y, %entry], [%next, %loop]
                  %next = add i32 %i, {step}
                  %more = icmp {predicate} i32 %next, %x
                  br i1 %more, label %loop, label %done
                done:"
            );
            let check = |facts: &Facts| {
                for _ in 0..300 {
                    let (x, y, z) = (
                        awkward(&mut random),
                        awkward(&mut random),
                        random.i32(-5..6),
                    );
                    let launch = Launch {
                        atoms: &facts.atoms,
                        arguments: &[("x", x.into()), ("y", y.into()), ("z", z.into())],
                    };
                    if !launch.passes(&facts.trips.guard) {
                        continue;
                    }
                    let counter =
                        |trips: i64| y.wrapping_add(step.parse().unwrap_or(z) * trips as i32);
                    let made = (1..LONGEST).find(|&trips| !holds(predicate, counter(trips), x));
                    let promised = launch.value(&facts.trips.count);
                    assert!(
                        made.is_none_or(|made| promised <= made),
                        "{body}: {x} {y} {z}"
                    );
                    exact += usize::from(promised > 1 && made == Some(promised));
                }
            };
            with_planner(&body, "", |planner| {
                let (memory, policy) = (planner.grounds.memory, planner.grounds.policy);
                // A counter that runs away from its bound has no count.
                Facts::new(
                    memory,
                    policy,
                    &only_loop(memory),
                    &Premises::default(),
                    false,
                )
                .iter()
                .for_each(check)
            });
        }
        assert!(exact > 50, "{predicate}: {exact}");
    }
}

#[test]
fn a_span_is_just_the_bytes_that_its_stream_touches() {
    let (mut random, mut passed) = (Rng::with_seed(2), 0);
    for scale in ["1", "-1", "5", "-3", "%z"] {
        for extension in ["sext", "zext"] {
            let inside = format!(
                "%scaled = mul i32 %i, {scale}
                 %index = add i32 %scaled, %y
                 %wide = {extension} i32 %index to i64
                 %p = getelementptr i32, ptr %a, i64 %wide
                 %q = getelementptr i8, ptr %p, i64 6
                 %u = load i32, ptr %p
                 %v = load i16, ptr %q"
            );
            facts_of(&counted(&inside), |facts| {
                for _ in 0..300 {
                    let (x, y, z) = (random.i32(1..30), awkward(&mut random), random.i32(-9..10));
                    let a = 1 << 40;
                    let launch = Launch {
                        atoms: &facts.atoms,
                        arguments: &[("a", a), ("x", x.into()), ("y", y.into()), ("z", z.into())],
                    };
                    let guards = [
                        &facts.trips.guard,
                        &entry_of(facts),
                        &facts.exact[0],
                        &facts.bounded[0],
                    ];
                    if !guards.iter().all(|guard| launch.passes(guard)) {
                        continue;
                    }
                    let address = |i: i32| match y.wrapping_add(i * scale.parse().unwrap_or(z)) {
                        index if extension == "sext" => a + 4 * i64::from(index),
                        index => a + 4 * i64::from(index as u32),
                    };
                    let touched =
                        (0..x).map(address).min().unwrap()..(0..x).map(address).max().unwrap() + 8;
                    assert_eq!(
                        launch.bytes(&facts.spans[0]),
                        touched,
                        "{inside}: {x} {y} {z}"
                    );
                    passed += 1;
                }
            });
        }
    }
    assert!((1000..2900).contains(&passed), "{passed}");
}

/// An access of `size` bytes at `pointer + stride * i + offset`.
#[derive(Clone, Copy, Debug)]
struct Access {
    pointer: usize,
    stride: i64,
    offset: i64,
    size: i64,
    writes: bool,
}

/// For each byte: the iteration and the access that wrote it last.
type Bytes = BTreeMap<i64, (i64, usize)>;

/// The same for the bytes of one load.
type Seen = Vec<Option<(i64, usize)>>;

impl Access {
    fn bytes(self, pointers: [i64; 2], iteration: i64) -> std::ops::Range<i64> {
        let start = pointers[self.pointer] + self.stride * iteration + self.offset;
        start..start + self.size
    }

    fn text(self, number: usize) -> String {
        let Access { stride, offset, .. } = self;
        let (pointer, bits) = (["a", "b"][self.pointer], 8 * self.size);
        let access = match self.writes {
            true => format!("store i{bits} 0, ptr %p{number}"),
            false => format!("%v{number} = load i{bits}, ptr %p{number}"),
        };
        format!(
            "%s{number} = mul i64 %wide, {stride}
             %o{number} = add i64 %s{number}, {offset}
             %p{number} = getelementptr i8, ptr %{pointer}, i64 %o{number}
             {access}
            "
        )
    }
}

/// What each load sees and what is left in memory, if all iterations are one batch in which some
/// accesses move.
fn run(
    accesses: &[Access],
    moved: &[bool],
    pointers: [i64; 2],
    trips: i64,
    streams: &[usize],
) -> (Vec<Seen>, Bytes) {
    let (mut memory, mut seen, mut delayed) = (Bytes::new(), Vec::new(), Vec::new());
    let mut registers = BTreeMap::new();
    for iteration in 0..trips {
        for (number, access) in accesses.iter().enumerate() {
            let bytes = access.bytes(pointers, iteration);
            let slot = (streams[number], bytes.start, access.size);
            let written = bytes.clone().map(|byte| (byte, (iteration, number)));
            match (access.writes, moved[number]) {
                (false, false) => seen.push(bytes.map(|byte| memory.get(&byte).copied()).collect()),
                (false, true) => seen.push(bytes.map(|_| registers.get(&slot).copied()).collect()),
                (true, false) => memory.extend(written),
                (true, true) => delayed.push((streams[number], Vec::from_iter(written))),
            }
            if access.writes {
                registers.insert(slot, (iteration, number));
            }
        }
    }
    // A batch stores stream by stream.
    delayed.sort_by_key(|(stream, _)| *stream);
    memory.extend(delayed.into_iter().flat_map(|(_, written)| written));
    (seen, memory)
}

#[test]
fn granted_moves_change_nothing_once_the_guard_has_passed() {
    let (mut random, mut mattered) = (Rng::with_seed(3), 0);
    for _ in 0..300 {
        let strides = [(); 2].map(|()| [0, 4, 4, 8, -4][random.usize(..5)]);
        let access = |_| {
            let pointer = random.usize(..2);
            Access {
                pointer,
                stride: if random.u8(..8) == 0 {
                    12
                } else {
                    strides[pointer]
                },
                offset: if random.u8(..8) == 0 {
                    2
                } else {
                    4 * random.i64(-2..3)
                },
                size: if random.u8(..8) == 0 { 8 } else { 4 },
                writes: random.u8(..3) == 0,
            }
        };
        let accesses: Vec<Access> = (0..4).map(access).collect();
        let texts = accesses
            .iter()
            .enumerate()
            .map(|(number, access)| access.text(number));
        let body = counted(&format!(
            "%wide = sext i32 %i to i64\n{}",
            String::from_iter(texts)
        ));
        with_planner(&body, "", |planner| {
            let region = only_loop(planner.grounds.memory);
            let everything = |facts: &mut Facts| {
                let all = vec![true; facts.streams.len()];
                Ok::<_, Illegal>(Wishes {
                    hoisted: all.clone(),
                    sunk: all,
                })
            };
            let licence =
                Licence::grant(planner.grounds, &region, Premises::default(), everything).unwrap();
            let found = || {
                region
                    .instructions
                    .iter()
                    .filter_map(|&at| licence.facts.access(at))
            };
            let streams: Vec<usize> = found().map(|(stream, _)| stream).collect();
            let moved: Vec<_> = found()
                .map(|(stream, access)| licence.motion.moves(stream, access))
                .collect();
            for _ in 0..30 {
                let (pointers, trips) = ([1000, 1000 + 2 * random.i64(-40..40)], random.i64(1..9));
                let launch = Launch {
                    atoms: &licence.facts.atoms,
                    arguments: &[("a", pointers[0]), ("b", pointers[1]), ("x", trips)],
                };
                let is_same = run(&accesses, &moved, pointers, trips, &streams)
                    == run(&accesses, &[false; 4], pointers, trips, &streams);
                assert!(
                    is_same || !launch.passes(&licence.guard),
                    "{accesses:?} at {pointers:?}, {trips} times"
                );
                mattered += usize::from(!is_same);
            }
        });
    }
    assert!(
        mattered > 300,
        "only {mattered} launches needed their guard"
    );
}
