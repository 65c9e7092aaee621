//! The variables that hold where a loop's streams have got to.
//!
//! Streams of `FastCopy::leaders` that go in step from the kernel's arguments share one distance, as
//! they share an index in the source. Each other has a pointer.

use std::collections::HashMap;

use super::batch::{Emitter, Frame};
use super::guard::Evaluator;
use super::loads::as_global;
use crate::analysis::streams::Position;
use crate::llvm::{Op, Value, space};

pub struct Cursors {
    /// For each stream in use: its leader's number, and its base if it shares a distance.
    streams: Vec<Option<(usize, Option<Value>)>>,
    /// By leader.
    variables: HashMap<usize, Value>,
}

impl Cursors {
    /// `starts` are the first addresses of the streams in use.
    pub fn new(frame: &Frame<'_>, values: &mut Evaluator<'_>, starts: &[Option<Value>]) -> Cursors {
        let (builder, leaders, mut variables) =
            (frame.builder, frame.copy.leaders(), HashMap::new());
        let mut of_stream = |(index, start): (usize, &Option<Value>)| {
            let (start, leader) = ((*start)?, leaders[index]);
            let is_shared = leaders.iter().filter(|&&each| each == leader).count() > 1;
            let parts = is_shared.then(|| values.base_and_distance(index)).flatten();
            variables.entry(leader).or_insert_with(|| {
                builder.variable_with(parts.map_or(start, |(_, distance)| distance))
            });
            let is_global = start.ty().address_space() == Some(space::GLOBAL);
            Some((
                leader,
                parts.map(|(base, _)| {
                    if is_global {
                        as_global(builder, base)
                    } else {
                        base
                    }
                }),
            ))
        };
        let streams = starts.iter().enumerate().map(&mut of_stream).collect();
        Cursors { streams, variables }
    }

    /// Each stream's address in the next iteration.
    pub fn pointers(&self, frame: &Frame<'_>) -> Vec<Option<Value>> {
        let builder = frame.builder;
        let pointer = |(leader, base): (usize, Option<Value>)| {
            let held = builder.get(self.variables[&leader]);
            // Left transparent, llc would give each stream a pointer again.
            base.map_or(held, |base| builder.offset(base, builder.freeze(held)))
        };
        self.streams
            .iter()
            .map(|stream| stream.map(pointer))
            .collect()
    }

    /// Moves on past the batch that `emitter` has emitted.
    pub fn advance(&self, frame: &Frame<'_>, emitter: &mut Emitter<'_>, iterations: i64) {
        let builder = frame.builder;
        for (index, stream) in frame.copy.facts().streams.iter().enumerate() {
            let Some((_, base)) = self.streams[index].filter(|&(leader, _)| leader == index) else {
                continue;
            };
            let (variable, ahead) = (
                self.variables[&index],
                stream.advance(Position { lane: 0, offset: 0 }, iterations),
            );
            if stream.is_stationary() {
                continue;
            }
            let next = match base.and(frame.units[index]) {
                Some(unit) => {
                    let rows = builder.binary(Op::Mul, unit, builder.i64(ahead.lane));
                    let step = builder.binary(Op::Add, rows, builder.i64(ahead.offset));
                    builder.binary(Op::Add, builder.get(variable), step)
                }
                None => emitter.pointer(index, ahead),
            };
            builder.set(variable, frame.stepped(next));
        }
    }
}
