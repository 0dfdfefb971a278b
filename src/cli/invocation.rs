//! How this process was started. Inside Python, that is not what the operating system says.

use std::ffi::OsString;
use std::io;
use std::process::Command;
use std::sync::OnceLock;

/// A command that runs in another program's process.
pub struct Hosted {
    /// A program and its first arguments, which together start another `unmaze`.
    pub launcher: (OsString, Vec<OsString>),
    /// The words after `unmaze`.
    pub arguments: Vec<OsString>,
}

pub(super) static HOSTED: OnceLock<Hosted> = OnceLock::new();

/// The command's name, and then its arguments.
pub(super) fn words() -> Vec<OsString> {
    match HOSTED.get() {
        Some(hosted) => ["unmaze".into()].into_iter().chain(hosted.arguments.iter().cloned()).collect(),
        None => std::env::args_os().collect(),
    }
}

/// Starts another `unmaze`, once it has been given its arguments.
pub(super) fn own_command() -> io::Result<Command> {
    if let Some(Hosted { launcher: (program, arguments), .. }) = HOSTED.get() {
        let mut command = Command::new(program);
        command.args(arguments);
        return Ok(command);
    }
    // On Linux this name outlives an upgrade that replaces the file.
    let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut command = Command::new(program);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, "unmaze");
    Ok(command)
}
