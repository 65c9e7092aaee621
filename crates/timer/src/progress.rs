//! The time budget and the progress bar.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

#[derive(Clone, Copy)]
pub struct Budget {
    start: Instant,
    length: Duration,
}

impl Budget {
    pub fn seconds(seconds: u32) -> Budget {
        Budget {
            start: Instant::now(),
            length: Duration::from_secs(seconds.into()),
        }
    }

    pub fn is_spent(self) -> bool {
        self.start.elapsed() >= self.length
    }

    /// This share of what is left, starting now.
    pub fn share(self, share: f64) -> Budget {
        let left = self.length.saturating_sub(self.start.elapsed());
        Budget {
            start: Instant::now(),
            length: left.mul_f64(share),
        }
    }
}

/// A bar on a terminal, and one line elsewhere.
pub fn progress_bar(task: &'static str, steps: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{prefix} [{bar:30}] {pos}/{len} {elapsed} {wide_msg}")
            .expect("the template is valid")
            .progress_chars("=> ");
    let bar = ProgressBar::new(steps as u64)
        .with_style(style)
        .with_prefix(task)
        .with_finish(ProgressFinish::AndClear);
    if bar.is_hidden() && steps > 0 {
        eprintln!("{task}: {steps}");
    }
    bar
}
