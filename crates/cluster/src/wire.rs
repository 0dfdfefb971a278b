//! A connection as timely sees it: one that never fails.
//!
//! Timely has no keepalive, and panics when a socket fails. So its bytes travel in *frames*, each a 32-bit length and
//! that many bytes, and an empty frame is a heartbeat. A wire hands timely only whole messages. On a failure it raises
//! the alarm, and then feigns a clean end.

use crate::Loss;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;
use timely::communication::allocator::zero_copy::stream::Stream;
use timely::communication::networking::MessageHeader;

const HEARTBEAT: Duration = Duration::from_millis(250);
const LONGEST_FRAME: usize = 1 << 16;

/// In place of a length: the sender gives up. The lost peer follows, and its milliseconds of silence, or 0.
const BLAME: u32 = u32::MAX;

/// Timely ends a stream with a header of zeros.
const HEADER: usize = 48;

/// What the wires of one process share.
pub(crate) struct Alarm {
    /// The first peer to be lost.
    pub lost: OnceLock<(usize, Loss)>,
    /// Stops the store, which may be in the middle of a long merge.
    pub cancel: Arc<AtomicBool>,
    pub bytes_sent: AtomicU64,
}

impl Alarm {
    pub fn raise(&self, peer: usize, loss: Loss) {
        let _ = self.lost.set((peer, loss));
        self.cancel.store(true, Relaxed);
    }
}

struct Link {
    peer: usize,
    socket: TcpStream,
    /// Whether frames may still be written. It is held while one is.
    is_open: Mutex<bool>,
    patience: Duration,
    alarm: Arc<Alarm>,
}

impl Link {
    fn is_open(&self) -> MutexGuard<'_, bool> {
        self.is_open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A failure is left for the readers at both ends to find.
    fn send(&self, head: u32, body: &[u8]) -> bool {
        let (mut is_open, frame) = (self.is_open(), [&head.to_le_bytes(), body].concat());
        *is_open = *is_open && (&self.socket).write_all(&frame).is_ok();
        self.alarm.bytes_sent.fetch_add(frame.len() as u64, Relaxed);
        *is_open
    }

    fn number(&self) -> io::Result<u32> {
        let mut bytes = [0; 4];
        (&self.socket).read_exact(&mut bytes).map(|()| u32::from_le_bytes(bytes))
    }

    /// Appends the next frame to `out`, or says which peer is lost.
    fn receive(&self, out: &mut Vec<u8>) -> Result<(), (usize, Loss)> {
        let lost = |cause: io::Error| match cause.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => (self.peer, Loss::Silent(self.patience)),
            _ => (self.peer, Loss::Closed),
        };
        match self.number().map_err(lost)? {
            BLAME => Err(match (self.number().map_err(lost)?, self.number().map_err(lost)?) {
                (peer, 0) => (peer as usize, Loss::Closed),
                (peer, silence) => (peer as usize, Loss::Silent(Duration::from_millis(silence.into()))),
            }),
            len if len as usize > LONGEST_FRAME => Err((self.peer, Loss::Closed)),
            len => {
                let start = out.len();
                out.resize(start + len as usize, 0);
                (&self.socket).read_exact(&mut out[start..]).map_err(lost)
            }
        }
    }
}

pub(crate) struct Wire {
    link: Arc<Link>,
    inbox: Vec<u8>,
    /// The bytes of `inbox` that timely has taken, and those that make whole messages.
    taken: usize,
    whole: usize,
    has_ended: bool,
}

impl Wire {
    pub fn new(peer: usize, socket: TcpStream, patience: Duration, alarm: Arc<Alarm>) -> io::Result<Wire> {
        socket.set_read_timeout(Some(patience))?;
        let link = Arc::new(Link { peer, socket, is_open: Mutex::new(true), patience, alarm });
        let beating = Arc::downgrade(&link);
        thread::Builder::new().spawn(move || {
            while beating.upgrade().is_some_and(|link| link.send(0, &[])) {
                thread::sleep(HEARTBEAT);
            }
        })?;
        Ok(Wire::over(link))
    }

    fn over(link: Arc<Link>) -> Wire {
        Wire { link, inbox: Vec::new(), taken: 0, whole: 0, has_ended: false }
    }

    pub fn twin(&self) -> Wire {
        Wire::over(self.link.clone())
    }

    /// Hangs up, and first names the lost peer, so that the other end does not blame this one.
    pub fn abandon(&self, lost: usize, loss: Loss) {
        let silence = if let Loss::Silent(time) = loss { time.as_millis().try_into().unwrap_or(u32::MAX) } else { 0 };
        if lost != self.link.peer {
            self.link.send(BLAME, &[(lost as u32).to_le_bytes(), silence.to_le_bytes()].concat());
        }
        let _ = self.link.socket.shutdown(Shutdown::Both);
    }

    fn fill(&mut self) {
        self.inbox.drain(..self.whole);
        (self.taken, self.whole) = (0, 0);
        while self.whole == 0 {
            if let Err((peer, loss)) = self.link.receive(&mut self.inbox) {
                self.link.alarm.raise(peer, loss);
                // This also frees a writer that waits for the peer to read.
                let _ = self.link.socket.shutdown(Shutdown::Both);
                self.inbox = vec![0; HEADER];
            }
            while !self.has_ended
                && let Some(header) = MessageHeader::try_read(&self.inbox[self.whole..])
            {
                self.whole += header.required_bytes();
                self.has_ended = header.length == 0;
            }
        }
    }
}

impl Read for Wire {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.taken == self.whole && self.has_ended {
            // To close with heartbeats unread would reset the connection, and the peer might miss the last frames.
            while self.link.receive(&mut Vec::new()).is_ok() {}
        } else if self.taken == self.whole {
            self.fill();
        }
        let len = (&self.inbox[self.taken..self.whole]).read(out)?;
        self.taken += len;
        Ok(len)
    }
}

impl Write for Wire {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        bytes.chunks(LONGEST_FRAME).for_each(|frame| _ = self.link.send(frame.len() as u32, frame));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Wire {
    fn try_clone(&self) -> io::Result<Wire> {
        Ok(self.twin())
    }

    fn set_nonblocking(&self, _: bool) -> io::Result<()> {
        Ok(())
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        *self.link.is_open() = false;
        let _ = self.link.socket.shutdown(how);
        Ok(())
    }
}
