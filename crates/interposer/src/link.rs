//! The connection to the command.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;

use ptx_load_opt_protocol::Message;
use serde::de::DeserializeOwned;

use crate::ffi::process::Sender;

/// Once the command is gone, messages are dropped and questions have no answer.
pub struct Link(Option<BufReader<UnixStream>>);

impl Link {
    pub fn connect(socket: &Path) -> Link {
        Link(UnixStream::connect(socket).ok().map(BufReader::new))
    }

    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut BufReader<UnixStream>) -> io::Result<T>,
    ) -> Option<T> {
        let result = work(self.0.as_mut()?);
        if let Err(error) = &result {
            log::debug!("the command is gone: {error}");
            self.0 = None;
        }
        result.ok()
    }

    pub fn tell(&mut self, message: &Message) {
        log::debug!("{message:?}");
        self.attempt(|socket| {
            let line = serde_json::to_string(message)? + "\n";
            Sender(socket.get_ref()).write_all(line.as_bytes())
        });
    }

    pub fn ask<T: DeserializeOwned>(&mut self, question: &Message) -> Option<T> {
        self.tell(question);
        self.attempt(|socket| {
            let mut line = String::new();
            socket.read_line(&mut line)?;
            Ok(serde_json::from_str(&line)?)
        })
    }
}
