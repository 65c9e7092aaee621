//! Lets processes that share a GPU take turns on it.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

/// A process that has launched nothing for this long, and whose work is done, gives way.
const LINGER: Duration = Duration::from_millis(20);

pub struct Turns {
    lock: File,
    /// While it is this process's turn.
    last_use: Option<Instant>,
}

impl Turns {
    pub fn open(path: &Path) -> io::Result<Turns> {
        Ok(Turns {
            lock: File::options().create(true).append(true).open(path)?,
            last_use: None,
        })
    }

    pub fn take(&mut self) {
        if self.last_use.is_none() {
            let is_interrupted = |error: io::Error| error.kind() == io::ErrorKind::Interrupted;
            while self.lock.lock().is_err_and(is_interrupted) {}
        }
        self.last_use = Some(Instant::now());
    }

    /// To be called while this process has no work on the GPU.
    pub fn offer(&mut self) {
        if self.last_use.is_some_and(|used| used.elapsed() > LINGER) && self.lock.unlock().is_ok() {
            self.last_use = None;
        }
    }
}
