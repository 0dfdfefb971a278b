//! A cluster on one machine. The first process starts the others with its own arguments and a fresh secret.
//!
//! Each child listens on a port of the system's choice, and prints its address. Then it reads the whole list from its
//! standard input. That stays open, so that the child can end as soon as its parent does.

use super::hosts::{self, SECRET};
use crate::cli::{interrupt, invocation};
use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{self, Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};
use unmaze_cluster::{PeerConfig, random_secret};
use unmaze_core::{Error, Result};

pub(super) const ANY_PORT: &str = "127.0.0.1:0";

/// The environment variable that tells a child its position.
const POSITION: &str = "UNMAZE_LOCAL_PROCESS";

/// Ends the processes when it is dropped.
#[derive(Default)]
pub(super) struct Children(Vec<Child>);

impl Drop for Children {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|child| _ = child.kill());
        self.0.iter_mut().for_each(|child| _ = child.wait());
    }
}

pub(super) fn peer_config(
    listener: TcpListener,
    count: usize,
    patience: Duration,
    children: &mut Children,
) -> Result<PeerConfig> {
    let (address, failed) = (listener.local_addr()?.to_string(), |cause| Error::io("start a local cluster", &cause));
    let (me, hosts, secret) = match env::var(POSITION).ok().and_then(|position| position.parse().ok()) {
        Some(me) => (me, hear_from_parent(&address).map_err(failed)?, hosts::secret(None)?),
        None => {
            let secret = random_secret().map_err(failed)?;
            (0, children.start(address, count, &secret, patience).map_err(failed)?, secret.into())
        }
    };
    if me >= hosts.len() {
        return Err(failed(io::Error::other(format!("{POSITION} is set, but no parent gave a list of hosts"))));
    }
    Ok(PeerConfig { hosts, me, listener, secret, patience, cancel: interrupt::listen() })
}

fn hear_from_parent(address: &str) -> io::Result<Vec<String>> {
    writeln!(io::stdout(), "{address}")?;
    let mut list = String::new();
    io::stdin().read_line(&mut list)?;
    thread::Builder::new().spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(2)
    })?;
    Ok(list.split_whitespace().map(str::to_owned).collect())
}

impl Children {
    /// Gives the list of hosts, which begins with this process's `address`.
    fn start(&mut self, address: String, count: usize, secret: &str, patience: Duration) -> io::Result<Vec<String>> {
        let mut addresses = Vec::new();
        for position in 1..count {
            let mut command = invocation::own_command()?;
            command.args(&invocation::words()[1..]).env(POSITION, position.to_string()).env(SECRET, secret);
            // A child's answer is its parent's, and its errors reach the parent through the cluster.
            let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
            let (output, (sender, receiver)) = (child.stdout.take(), mpsc::channel());
            self.0.push(child);
            addresses.push(receiver);
            thread::Builder::new().spawn(move || {
                let lines = output.into_iter().flat_map(|output| BufReader::new(output).lines().map_while(Result::ok));
                lines.for_each(|line| _ = sender.send(line));
            })?;
        }
        let mut hosts = vec![address];
        for (address, number) in addresses.iter().zip(2..) {
            let silent = |_| io::Error::other(format!("process {number} did not start"));
            hosts.push(address.recv_timeout(patience).map_err(silent)?);
        }
        for input in self.0.iter_mut().filter_map(|child| child.stdin.as_mut()) {
            // Not `BrokenPipe`, which would pass for a reader that has seen enough.
            writeln!(input, "{}", hosts.join(" ")).map_err(|_| io::Error::other("a process ended at once"))?;
        }
        Ok(hosts)
    }
}
