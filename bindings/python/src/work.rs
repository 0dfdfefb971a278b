//! Runs long work on a thread of its own, while Python's thread hears Ctrl-C and reports progress.

use crate::errors::OrRaise;
use pyo3::exceptions::{PyBaseException, PyValueError};
use pyo3::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use unmaze::{Limits, Observer, Progress};

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// As much as the command's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// A result, and the exception that cut its work short, if one did.
pub type Outcome<T> = (T, Option<Py<PyBaseException>>);

/// The attributes of `_limits.Settings`.
#[derive(Default, FromPyObject)]
pub struct Settings {
    time: Option<f64>,
    memory: Option<u64>,
    disk: Option<u64>,
    threads: Option<usize>,
    max_moves: Option<u64>,
    max_states: Option<u64>,
    progress: Option<Py<PyAny>>,
}

#[derive(Default)]
struct LatestProgress(Mutex<Option<Progress>>);

impl Observer for LatestProgress {
    fn progress(&self, progress: &Progress) {
        *self.0.lock().unwrap() = Some(*progress);
    }
}

impl Settings {
    /// Calls `work` without the GIL. A signal, or an exception in the callback, cancels it.
    pub fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(Limits) -> unmaze::Result<T> + Send,
    ) -> PyResult<Outcome<T>> {
        let (cancel, latest) = (Arc::<AtomicBool>::default(), Arc::<LatestProgress>::default());
        let time = self.time.map(Duration::try_from_secs_f64).transpose();
        let limits = Limits {
            time: time.map_err(|_| PyValueError::new_err("`time` must be a number of seconds, 0 or more"))?,
            memory: self.memory,
            disk: self.disk,
            threads: self.threads,
            max_length: self.max_moves,
            max_states: self.max_states,
            cancel: Some(cancel.clone()),
            observer: self.progress.is_some().then(|| latest.clone() as _),
            ..Limits::default()
        };
        let mut interruption = None;
        let result = py.detach(|| {
            std::thread::scope(|threads| {
                let (running, ended) = channel::<()>();
                let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(threads, move || {
                    let _running = running;
                    work(limits)
                })?;
                while interruption.is_none() && ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    interruption = Python::attach(|py| self.poll(py, &latest)).err();
                }
                cancel.store(interruption.is_some(), Relaxed);
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        });
        match (result, interruption) {
            (Err(_), Some(interruption)) => Err(interruption),
            (result, interruption) => Ok((result.or_raise(py)?, interruption.map(|it| it.into_value(py)))),
        }
    }

    fn poll(&self, py: Python, latest: &LatestProgress) -> PyResult<()> {
        py.check_signals()?;
        let progress = latest.0.lock().unwrap().take();
        if let (Some(report), Some(Progress { elapsed, depth, states, done, total, best_length, best_score, .. })) =
            (&self.progress, progress)
        {
            report.call1(py, (elapsed.as_secs_f64(), depth, states, done, total, best_length, best_score))?;
        }
        Ok(())
    }
}

/// Runs work that has no limits and no partial result.
pub fn interruptibly<T: Send>(py: Python, work: impl FnOnce() -> unmaze::Result<T> + Send) -> PyResult<T> {
    match Settings::default().run(py, |limits| unmaze::within(&limits, work))? {
        (_, Some(interruption)) => Err(PyErr::from_value(interruption.into_bound(py).into_any())),
        (result, None) => Ok(result),
    }
}
