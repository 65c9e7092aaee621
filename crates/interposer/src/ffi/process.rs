//! What a guest in someone else's process needs from the C library.

use std::mem::zeroed;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::ptr::null_mut;
use std::{io, thread};

pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: the library is never unloaded.
    unsafe { libc::atexit(handler) };
}

/// Runs none of the program's exit handlers, since its threads are in the middle of their work.
pub fn end_now() -> ! {
    // SAFETY: it takes no pointer.
    unsafe { libc::_exit(0) }
}

/// Starts a thread that takes none of the program's signals.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    // SAFETY: both sets are initialized, and the mask of this thread ends as it began.
    unsafe {
        let (mut all, mut own) = (zeroed(), zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut own);
        let started = thread::Builder::new().spawn(|| super::cupti::unobserved(work));
        libc::pthread_sigmask(libc::SIG_SETMASK, &own, null_mut());
        started.map(drop)
    }
}

/// Writes to a socket. If the command is gone, that is an error and not `SIGPIPE`.
pub struct Sender<'a>(pub &'a UnixStream);

impl io::Write for Sender<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (socket, start) = (self.0.as_raw_fd(), bytes.as_ptr().cast());
        // SAFETY: the range is that of `bytes`.
        let sent = unsafe { libc::send(socket, start, bytes.len(), libc::MSG_NOSIGNAL) };
        usize::try_from(sent).map_err(|_| io::Error::last_os_error())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
