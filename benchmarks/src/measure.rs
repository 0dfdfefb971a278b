//! The time and memory of one process.

use crate::Result;
use std::ffi::OsString;
use std::io::{self, Read, Seek};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

/// The bytes in one unit of `ru_maxrss`.
const RSS_UNIT: f64 = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };

#[derive(Clone, Copy)]
pub struct Cost {
    /// By the clock on the wall.
    pub seconds: f64,
    /// On all cores together.
    pub cpu_seconds: f64,
    pub peak_megabytes: f64,
}

/// Runs a command to its end, and gives what it cost and what it printed.
pub fn run(words: &[OsString]) -> Result<(Cost, String)> {
    let (mut out, mut err) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(Stdio::null()).stdout(out.try_clone()?).stderr(err.try_clone()?);
    let began = Instant::now();
    let child = command.spawn().map_err(|cause| format!("cannot run {}: {cause}", words[0].display()))?;
    let (status, usage) = wait(child)?;
    let seconds = began.elapsed().as_secs_f64();

    // Status 1 is how unmaze says that some level is unsolvable, which is an answer too.
    let has_answered = libc::WIFEXITED(status) && libc::WEXITSTATUS(status) <= 1;
    let mut text = String::new();
    let file = if has_answered && out.metadata()?.len() > 0 { &mut out } else { &mut err };
    file.rewind()?;
    file.read_to_string(&mut text)?;
    if !has_answered || out.metadata()?.len() == 0 {
        return Err(format!("{command:?} failed: {}", text.trim()).into());
    }
    let time = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let peak_megabytes = usage.ru_maxrss as f64 * RSS_UNIT / f64::from(1 << 20);
    Ok((Cost { seconds, cpu_seconds: time(usage.ru_utime) + time(usage.ru_stime), peak_megabytes }, text))
}

/// Waits for a child. The standard library's own `wait` does not give its use of resources.
#[allow(unsafe_code)]
fn wait(child: Child) -> io::Result<(i32, libc::rusage)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, for which zeros are valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals, and the child is ours and has not been waited for.
    let waited = unsafe { libc::wait4(child.id() as libc::pid_t, &raw mut status, 0, &raw mut usage) };
    if waited < 0 { Err(io::Error::last_os_error()) } else { Ok((status, usage)) }
}
