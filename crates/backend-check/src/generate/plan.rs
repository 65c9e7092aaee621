//! Random entries of a plan file. No choice may change a result.

use super::Draft;

const POINTERS: u32 = 5;

impl Draft {
    pub(super) fn plan(&mut self, is_hungry: bool) -> String {
        let mut text = format!("[kernel.{}]\n", self.name);
        if self.chance(0.7) {
            text += "guard = true\n";
        }
        if self.chance(0.8) {
            // Deep batches of a long body take long to compile.
            let depths = [1, 2, 2, 3, 4, 4, 5, 8, 8, 16];
            let depth = self.pick(if is_hungry { &depths[..5] } else { &depths });
            text += &format!("depth = {depth}\n");
        }
        let keys: [(&str, &[&str]); 5] = [
            ("nc", &["true", "true", "false"]),
            ("width", &["16", "32", "64", "128"]),
            ("l2_prefetch", &["0", "64", "128", "256"]),
            ("eviction", &["'first'", "'last'", "'no_allocate'"]),
            ("prefetch_distance", &["0", "1", "4"]),
        ];
        for argument in 0..POINTERS {
            for (key, values) in keys {
                if self.chance(0.15) {
                    text += &format!("argument.{argument}.{key} = {}\n", self.pick(values));
                }
            }
        }
        let switches: [(&str, &[&str]); 6] = [
            ("lanes", &["1", "2", "4", "8"]),
            ("peel", &["true", "true", "false"]),
            ("pipeline", &["true", "true", "false"]),
            ("prefetch", &["true", "false"]),
            ("hide_inductions", &["true", "false"]),
            ("recompute", &["false"]),
        ];
        for (key, values) in switches {
            if self.chance(0.3) {
                text += &format!("{key} = {}\n", self.pick(values));
            }
        }
        text
    }
}
