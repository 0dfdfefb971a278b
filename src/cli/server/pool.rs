//! The pool of worker processes.
//!
//! A worker is killed when its client disconnects, or when it takes too long or too much memory. Whatever a model
//! does, and whatever it leaks, ends with that process.

use super::worker::{is_progress, parse_request, to_line};
use hyper::body::Bytes;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use tokio::sync::{Semaphore, mpsc};
use unmaze_core::text::size;
use unmaze_core::{Error, Result};
use unmaze_workbench::{Message, Request, Task};

/// Further requests wait for a worker.
const MAX_BUSY_WORKERS: usize = 6;
const MAX_IDLE_WORKERS: usize = 2;
/// A worker is replaced after this many requests, or if it holds this many bytes between two.
const MAX_REQUESTS_PER_WORKER: u32 = 200;
const MAX_IDLE_BYTES: u64 = 128 << 20;
/// What a worker may hold beyond the memory of its search.
const OVERHEAD_BYTES: u64 = 256 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// What the page asks for by itself has a timeout. What the user asks for runs until they cancel it.
fn timeout(task: Task) -> Option<Duration> {
    match task {
        Task::Check | Task::Position | Task::Steps | Task::Walks | Task::Boards | Task::Source => {
            Some(Duration::from_secs(20))
        }
        Task::Graph => Some(Duration::from_secs(90)),
        Task::Solve | Task::Back | Task::Analyze | Task::Page | Task::Generate | Task::Book => None,
    }
}

pub struct Pool {
    /// The bytes that a search may use.
    memory: u64,
    idle: Mutex<Vec<Worker>>,
    permits: Arc<Semaphore>,
}

impl Pool {
    pub fn new(memory: u64) -> Pool {
        Pool { memory, idle: Mutex::default(), permits: Arc::new(Semaphore::new(MAX_BUSY_WORKERS)) }
    }

    /// Waits for a free worker, and gives the lines of its response. Dropping them cancels the request.
    pub async fn submit(self: Arc<Self>, request: Bytes) -> mpsc::Receiver<String> {
        let permit = self.permits.clone().acquire_owned().await;
        let (client, lines) = mpsc::channel(1);
        tokio::task::spawn_blocking(move || {
            let result = parse_request(&request).and_then(|request| self.run(&request, &client));
            drop(permit);
            let _ = client.blocking_send(result.unwrap_or_else(|error| to_line(&Message::from(Err(error)))));
        });
        lines
    }

    fn run(&self, request: &Request, client: &mpsc::Sender<String>) -> Result<String> {
        let mut worker = match self.take_idle() {
            Some(worker) => worker,
            None => {
                Worker::spawn(self.memory).map_err(|cause| Error::io("start a process to run the model", &cause))?
            }
        };
        let last_line = worker.run(request, self.memory.saturating_add(OVERHEAD_BYTES), client)?;
        if worker.requests < MAX_REQUESTS_PER_WORKER && worker.memory() < MAX_IDLE_BYTES {
            let mut idle = self.idle.lock().unwrap();
            if idle.len() < MAX_IDLE_WORKERS {
                idle.push(worker);
            }
        }
        Ok(last_line)
    }

    fn take_idle(&self) -> Option<Worker> {
        let mut idle = self.idle.lock().unwrap();
        idle.retain_mut(|worker| matches!(worker.process.try_wait(), Ok(None)));
        idle.pop()
    }
}

/// Dropping it kills its process.
struct Worker {
    process: Child,
    stdin: ChildStdin,
    /// The lines of its output, which a thread reads.
    lines: Receiver<String>,
    requests: u32,
    system: System,
}

impl Worker {
    fn spawn(memory: u64) -> io::Result<Worker> {
        let mut command = crate::cli::invocation::own_command()?;
        command.args(["serve", "--worker", "--memory", &memory.to_string()]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (stdin, stdout) = process.stdin.take().zip(process.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, lines) = std::sync::mpsc::channel();
        let worker = Worker { process, stdin, lines, requests: 0, system: System::new() };
        std::thread::Builder::new().spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| sender.send(line + "\n"))
        })?;
        Ok(worker)
    }

    /// Its resident bytes.
    fn memory(&mut self) -> u64 {
        let (pid, kind) = (Pid::from_u32(self.process.id()), ProcessRefreshKind::nothing().with_memory());
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, kind.without_tasks());
        self.system.process(pid).map_or(0, sysinfo::Process::memory)
    }

    /// Forwards progress to the client, and gives the response's last line. After an error the worker must be dropped.
    fn run(&mut self, request: &Request, max_bytes: u64, client: &mpsc::Sender<String>) -> Result<String> {
        let crashed = || Error::input("the process that ran this model ended without an answer");
        self.requests += 1;
        self.stdin.write_all(to_line(request).as_bytes()).map_err(|_| crashed())?;
        let began = Instant::now();
        while !client.is_closed() {
            match self.lines.recv_timeout(POLL_INTERVAL) {
                // A client that reads slowly misses some progress, and does not hold up the checks below.
                Ok(line) if is_progress(&line) => _ = client.try_send(line),
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(crashed()),
            }
            if let Some(timeout) = timeout(request.task)
                && began.elapsed() > timeout
            {
                let error = Error::input(format!("this model was stopped after {} seconds", timeout.as_secs()));
                return Err(error.hint("the command line has no such limit"));
            }
            if self.memory() > max_bytes {
                let error = Error::input(format!("this model was stopped for taking more than {}", size(max_bytes)));
                return Err(error.hint("start the workbench with a larger `--memory`"));
            }
        }
        Err(Error::input("the client disconnected"))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
