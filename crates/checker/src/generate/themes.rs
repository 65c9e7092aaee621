//! Kernels that aim at one family of transforms, which kernels of every kind would seldom reach.

use super::address::{Pattern, Position};
use super::{CELLS, Generator, INPUTS, OUTPUTS, Passing};

#[derive(Clone, Copy, PartialEq)]
pub enum Theme {
    General,
    /// Loops with control flow and gathers.
    Branches,
    /// Loops that load what their neighbouring iterations load or store.
    Neighbours,
    /// Loops with barriers or shuffles.
    Tiles,
    /// A row for each lane of whole warps.
    Rows,
}

impl Theme {
    /// Any twenty seeds in a row have each theme in its share.
    pub fn of(seed: u64) -> Self {
        match seed * 7 % 20 {
            0..6 => Self::General,
            6..10 => Self::Branches,
            10 => Self::Neighbours,
            11 => Self::Tiles,
            _ => Self::Rows,
        }
    }
}

impl Generator {
    /// Takes back most of the choices that would keep the theme's transforms from firing.
    pub(super) fn take_up(&mut self, theme: Theme) {
        self.theme = theme;
        if theme == Theme::General {
            return;
        }
        self.bounds_checks &= self.chance(15);
        self.synchronises = theme == Theme::Tiles || self.synchronises && self.chance(30);
        self.has_thin_loops = theme == Theme::Tiles && self.chance(20);
        self.has_rows_of_threads = theme == Theme::Rows && self.chance(40);
        if self.passing == (Passing::Descriptor { reloaded: true }) && self.chance(75) {
            self.passing = Passing::Descriptor { reloaded: false };
        }
        // Lanes trade only rows that are known to be in global memory.
        if self.passing != Passing::Direct && self.chance(80) {
            self.pointer = "ptr addrspace(1)";
        }
        self.integer_addresses &= self.chance(30);
        let is_uniform = self.chance(60);
        let restricts = theme == Theme::Tiles && self.chance(30);
        for buffer in 0..=CELLS {
            let (is_kept, is_input) = (
                self.chance(if theme == Theme::Rows { 4 } else { 12 }),
                INPUTS.contains(&buffer),
            );
            let simple = match self.rng.u8(..16) {
                0 => Pattern::Reversed,
                1 => Pattern::Shifted,
                2 if is_input => Pattern::Stencil,
                _ => Pattern::Unit,
            };
            let declared = &mut self.buffers[buffer];
            if !is_kept && buffer < CELLS && !matches!(declared.pattern, Pattern::Record(2 | 4)) {
                declared.pattern = simple;
            }
            if is_uniform {
                declared.element = self.working;
            }
            declared.common &= theme != Theme::Rows || buffer != INPUTS[0];
            declared.noalias = match is_input {
                true => declared.noalias || restricts,
                false => declared.noalias && !self.synchronises,
            };
        }
        if theme == Theme::Neighbours && self.chance(25) {
            self.buffers[OUTPUTS[0]].pattern = Pattern::Column;
        }
        let fields = self.buffers.iter().map(|buffer| buffer.pattern.fields());
        self.reach = fields.fold(1, i64::max);
    }

    /// Whether to keep clear of something that would stop the theme's transforms.
    pub(super) fn spares_theme(&mut self) -> bool {
        self.theme != Theme::General && self.chance(70)
    }

    /// Returns whether it has made a stage.
    pub(super) fn themed_stage(&mut self) -> bool {
        match (self.theme, self.rng.u8(..100)) {
            (Theme::General, _) | (_, 0..3) => return false,
            (Theme::Tiles, _) => self.tiled_stage(),
            (Theme::Rows, _) => self.row_stage(),
            (Theme::Branches, 3..25) => self.search(),
            (_, 25..33) => self.nest(),
            _ => self.inner_loop(),
        }
        true
    }

    /// Returns whether it has made a statement.
    pub(super) fn themed_statement(&mut self, at: &Position) -> bool {
        match (self.theme, self.rng.u8(..100)) {
            (Theme::Branches, 0..50) | (Theme::Neighbours | Theme::Rows, 0..3) => self.branch(at),
            (Theme::Branches, 50..85) | (Theme::Neighbours | Theme::Rows, 3..7) => self.gather(at),
            (Theme::Neighbours, 7..85) | (Theme::Rows, 7..15) => self.neighbours(at),
            (Theme::Branches | Theme::Neighbours, 85..96) | (Theme::Rows, 15..98) => {
                self.plain_statement(at)
            }
            _ => return false,
        }
        true
    }
}
