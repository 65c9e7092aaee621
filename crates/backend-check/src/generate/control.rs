//! Control flow beyond one plain loop: nests, branches, exits on loaded data, and tiles between barriers.

use super::{Draft, Walk};
use crate::launches::MAX_THREADS;

impl Draft {
    /// Adds one shape to a loop whose statements are all there.
    pub(super) fn add_control(&mut self) {
        match self.random.u32(..10) {
            0..=3 => self.window(),
            4 => self.repeat(),
            5 | 6 => self.leave_early(),
            7 if matches!(self.walk, Walk::Row | Walk::Column) => self.tile(),
            9 => self.chosen_term(),
            _ => self.either_arm(),
        }
    }

    /// A place that is added to: a variable, a result, or this iteration's element of `o`.
    fn accumulator(&mut self) -> Accumulator {
        match self.random.u32(..5) {
            0 => Accumulator::Variable(self.running_value()),
            1 | 2 => Accumulator::Memory(self.result_place()),
            _ => {
                self.may_run_in_place = false;
                Accumulator::Memory(self.place('o', 0))
            }
        }
    }

    fn accumulate(&mut self, to: &Accumulator, term: &str) -> String {
        let old = match to {
            Accumulator::Variable(name) => name.clone(),
            Accumulator::Memory(place) => self.load(place).text,
        };
        let new = match self.random.u32(..6) {
            0 => format!("({old} + {term}) * {}", self.decay().text),
            1 => format!("{old} * {} + {term}", self.decay().text),
            _ => format!("{old} + {term}"),
        };
        match to {
            Accumulator::Variable(name) => format!("{name} = {new};"),
            Accumulator::Memory(place) => self.store(place, &new),
        }
    }

    /// An inner loop over a few neighbours, which are clamped or skipped at the array's start.
    fn window(&mut self) {
        // The neighbours may be another thread's.
        self.may_run_in_place = false;
        let (to, own) = (self.accumulator(), self.place('a', 0));
        let index = format!("{} - u", &own[2..own.len() - 1]);
        let (test, place) = match self.chance(0.5) {
            true => (format!("if ({index} >= 0) "), format!("a[{index}]")),
            false => (String::new(), format!("a[{index} < 0 ? 0 : {index}]")),
        };
        let term = match self.random.u32(..4) {
            0 => self.load(&place),
            1 => self.load(&place).times(&self.decay()),
            _ => self.load(&place).times(&self.load("b[u]")),
        };
        if let Accumulator::Memory(cell) = &to
            && self.chance(0.4)
        {
            let first = match self.chance(0.5) {
                true => self.compute.literal(0.0),
                false => self.product().text,
            };
            self.body.push(self.store(cell, &first));
        }
        let unroll = self.pick(&["", "_Pragma(\"unroll 1\") "]);
        let taps = self.pick(&["3", "n % 4 + 2", "c[t] % 5"]);
        let step = self.accumulate(&to, &term.text);
        (self.body).push(format!(
            "{unroll}for (int u = 0; u < {taps}; u++) {test}{step}"
        ));
    }

    /// An outer loop of a few rounds.
    fn repeat(&mut self) {
        self.may_run_in_place = false;
        self.rounds = Some(self.pick(&["2", "n % 3 + 1"]));
    }

    fn leave_early(&mut self) {
        let test = match self.random.u32(..3) {
            0 => format!("{} % 61 == 0", self.place('c', 0)),
            1 => "j + t >= rows + n / 2".to_owned(),
            _ => format!("c[{}] % 7 == 0", self.place('c', 0)),
        };
        let jump = self.pick(&["break", "continue"]);
        let position = self.random.usize(..=self.body.len());
        self.body.insert(position, format!("if ({test}) {jump};"));
    }

    /// Each arm adds its own term.
    fn either_arm(&mut self) {
        let (to, test) = (self.accumulator(), self.input());
        let [yes, no] = [(); 2].map(|()| {
            let term = self.term().text;
            self.accumulate(&to, &term)
        });
        let test = self.compute.is_positive(&test.text);
        self.body.push(format!("if ({test}) {yes} else {no}"));
    }

    /// One arm yields a product, which so reaches its sum through a phi. A loop then leaves that sum a
    /// short block.
    fn chosen_term(&mut self) {
        let (to, test) = (self.accumulator(), self.input());
        let test = self.compute.is_positive(&test.text);
        let (yes, no) = (self.product().text, self.input().text);
        let step = self.accumulate(&to, &format!("({test} ? {yes} : {no})"));
        self.body.push(step);
        if self.chance(0.7) {
            self.window();
        }
    }

    /// Neighbouring threads trade a value through shared memory. Every launch has an even number of rows.
    fn tile(&mut self) {
        let (to, own) = (self.accumulator(), self.term().text);
        let term = self.pick(&["tile[threadIdx.x ^ 1]", "tile[threadIdx.x ^ 1] * p"]);
        let (number, step) = (self.compute.name(), self.accumulate(&to, term));
        (self.before).push(format!("__shared__ {number} tile[{MAX_THREADS}];"));
        self.may_run_in_place = false;
        self.body.extend([
            format!("tile[threadIdx.x] = {own};"),
            "__syncthreads();".into(),
            step,
            "__syncthreads();".into(),
        ]);
    }
}

enum Accumulator {
    Variable(String),
    Memory(String),
}
