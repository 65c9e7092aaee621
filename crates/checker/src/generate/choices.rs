//! The plugin's options and the plan that a generated case comes with.

use super::themes::Theme;
use super::{Generator, INPUTS, OUTPUTS, Passing, Role};

impl Generator {
    pub(super) fn options(&mut self) -> String {
        let guards = match self.rng.u8(..100) {
            _ if self.has_thin_loops => "profitable",
            _ if self.spares_theme() => "always",
            0..5 => "never",
            5..45 => "profitable",
            _ => "always",
        };
        let hints = self.pick(&["auto", "auto", "off"]);
        let assertions = [
            (self.assumes_apart, ";assume-noalias"),
            (self.assumes_aligned, ";assume-align=16"),
            (
                self.chance(if self.theme == Theme::Branches { 55 } else { 5 }),
                ";read-ahead",
            ),
        ];
        let mut options = format!("guards={guards};hints={hints}");
        options.extend(
            assertions
                .iter()
                .filter(|entry| entry.0)
                .map(|entry| entry.1),
        );
        options
    }

    /// Mostly shallow, which is quick to compile, and not always a power of two.
    pub(super) fn depth(&mut self) -> Option<u32> {
        // Whole vectors, and a depth at all, or else the cost model may refuse the loop.
        if self.theme == Theme::Rows && self.chance(75) {
            let smallest = self.buffers[INPUTS[0]]
                .element
                .bytes
                .min(self.buffers[OUTPUTS[0]].element.bytes);
            return Some(16 / smallest as u32 * self.pick(&[1, 1, 1, 2]));
        }
        match self.rng.u8(..100) {
            _ if self.has_thin_loops => None,
            0..30 => None,
            30..82 => Some(self.pick(&[1, 2, 2, 4, 4, 4, 8, 8])),
            82..98 => Some(self.pick(&[3, 5, 6, 7, 10, 12])),
            _ => Some(self.pick(&[16, 24, 64])),
        }
    }

    /// Lines of a plan file that turn transforms on or off.
    pub(super) fn switches(&mut self) -> Vec<String> {
        self.lanes = match self.theme == Theme::Rows && self.chance(92) {
            true => Some(self.pick(&[2, 2, 2, 4, 4, 8])),
            false => self.chance(5).then(|| self.pick(&[1, 1, 2, 4])),
        };
        let mut lines = Vec::from_iter(self.lanes.map(|lanes| format!("lanes = {lanes}")));
        let pipeline = if matches!(self.theme, Theme::Neighbours | Theme::Tiles) {
            60
        } else {
            25
        };
        for (key, percent) in [
            ("pipeline", pipeline),
            ("prefetch", 15),
            ("branches", 10),
            ("gathers", 10),
            ("words", 0),
            ("block_copies", 0),
            ("masks", 0),
            ("nests", 10),
            ("forwarding", 0),
            ("local_arrays", 10),
            ("columns", 0),
            ("peel", 25),
            ("hide_inductions", 10),
        ] {
            let choice = self.rng.u8(..100);
            if choice < percent + 4 {
                lines.push(format!("{key} = {}", choice < percent));
            }
        }
        lines
    }

    /// Lines of a plan file that choose tags, widths and hints for some pointers.
    pub(super) fn argument_choices(&mut self) -> Vec<String> {
        const CHOICES: [&str; 10] = [
            "nc = true",
            "nc = true, l2_prefetch = 128",
            "nc = false",
            "nc = false, l2_prefetch = 256",
            "width = 32",
            "width = 64",
            "width = 64, eviction = \"first\"",
            "eviction = \"no_allocate\"",
            "l2_prefetch = 0",
            "prefetch_distance = 2",
        ];
        let is_pointer = |&position: &usize| matches!(self.roles[position], Role::Buffer(_));
        let parameters: Vec<usize> = match self.passing {
            Passing::Direct | Passing::Integers => {
                (0..self.roles.len()).filter(is_pointer).collect()
            }
            Passing::Constant => vec![],
            _ => vec![0],
        };
        if !self.chance(15) {
            return vec![];
        }
        let choose = |parameter| format!("argument.{parameter} = {{ {} }}", self.pick(&CHOICES));
        parameters.into_iter().map(choose).collect()
    }
}
