//! The workbench's server, and the exported page. `tests/browser` plays both.

use crate::harness::{Folder, command, unmaze};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

const ENDLESS: &str = "var n = 0\nvar m = 0\nmove a { n += 1 }\nmove b { m += n }\ngoal m * m == 2 * n * n + 3";
const DOUBLING: &str = "var n: 1..16 = 1\nmove double { require n < 9; n *= 2 }\ngoal n == 8";

struct Server {
    process: Child,
    host: String,
}

impl Server {
    fn start(args: &[&str]) -> Server {
        let mut process = command(&[&["serve", "--port", "0"], args].concat()).spawn().unwrap();
        let line = BufReader::new(process.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Server { process, host: line.split('/').nth(2).unwrap().to_owned() }
    }

    fn send(&self, request: &str) -> BufReader<TcpStream> {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.replace("HOST", &self.host).as_bytes()).unwrap();
        BufReader::new(stream)
    }

    /// The whole response to a request's line and headers.
    fn response(&self, head: &str) -> String {
        let mut response = String::new();
        self.send(&format!("{head}\r\n\r\n")).read_to_string(&mut response).unwrap();
        response
    }

    fn post(&self, body: &str) -> impl Iterator<Item = Value> + use<> {
        let head =
            format!("POST /api/ask HTTP/1.1\r\nHost: HOST\r\nOrigin: http://HOST\r\nContent-Length: {}", body.len());
        let lines = self.send(&format!("{head}\r\n\r\n{body}")).lines().map(Result::unwrap);
        lines.skip_while(|line| !line.is_empty()).skip(1).map(|line| serde_json::from_str(&line).unwrap())
    }

    /// Each line of the reply to a question.
    fn ask(&self, task: &str, source: &str) -> impl Iterator<Item = Value> + use<> {
        self.post(&format!("{:#}", json!({ "task": task, "draft": { "file": "test.maze", "source": source } })))
    }

    #[track_caller]
    fn still_solves(&self) {
        assert_eq!(self.ask("solve", DOUBLING).last().unwrap()["answer"]["notation"], "double double double");
    }

    /// The ids of its child processes.
    #[cfg(target_os = "linux")]
    fn workers(&self) -> Vec<String> {
        let all = std::fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        all.filter(|id| status(id, "PPid:") == Some(u64::from(self.process.id()))).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[cfg(target_os = "linux")]
fn status(id: &str, field: &str) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse().ok())
}

#[cfg(target_os = "linux")]
#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let pause = std::time::Duration::from_millis(20);
    assert!((0..3000).inspect(|_| std::thread::sleep(pause)).any(|_| holds()));
}

#[test]
fn answers_only_its_own_page() {
    let server = Server::start(&[]);
    assert!(server.host.starts_with("127.0.0.1:"));
    let page = server.response("GET / HTTP/1.1\r\nHost: HOST");
    assert!(page.starts_with("HTTP/1.1 200") && page.contains("Content-Security-Policy: default-src 'none'"));
    let post = "POST /api/ask HTTP/1.1\r\nHost: HOST";
    let refused = [
        ("403", "GET / HTTP/1.1\r\nHost: other.example".to_owned()),
        ("403", "GET / HTTP/1.1\r\nHost: HOST.other.example".to_owned()),
        ("403", "GET / HTTP/1.1\r\nHost: HOST\r\nHost: other.example".to_owned()),
        ("403", "GET / HTTP/1.1".to_owned()),
        ("403", "GET /api/start HTTP/1.1\r\nHost: HOST\r\nOrigin: http://other.example".to_owned()),
        ("403", format!("{post}\r\nOrigin: null\r\nContent-Length: 0")),
        ("403", format!("{post}\r\nContent-Length: 0")),
        ("411", format!("{post}\r\nOrigin: http://HOST\r\nTransfer-Encoding: chunked")),
        ("413", format!("{post}\r\nOrigin: http://HOST\r\nContent-Length: 99999999999999")),
        ("431", format!("GET / HTTP/1.1\r\nHost: HOST\r\nCookie: {}", "x".repeat(70_000))),
        ("404", "GET /Cargo.toml HTTP/1.1\r\nHost: HOST".to_owned()),
        ("404", "GET /../Cargo.toml HTTP/1.1\r\nHost: HOST".to_owned()),
        ("400", "nonsense".to_owned()),
    ];
    for (code, head) in refused {
        assert_eq!(&server.response(&head)[9..12], code, "{head:.100}");
    }
    for body in ["", "[[[", "7", r#"{"task":"position","route":[5,"x"]}"#] {
        assert!(server.post(body).last().unwrap()["mistakes"][0]["message"].is_string(), "{body}");
    }
    server.still_solves();
}

#[test]
fn an_invariant_answers_without_a_search() {
    let draft = json!({ "source": include_str!("../../puzzles/tiles.maze"), "params": { "board": "1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0" } });
    let server = Server::start(&[]);
    let reply = server.post(&json!({ "task": "solve", "draft": draft }).to_string()).last().unwrap();
    assert_eq!(reply["answer"]["status"], "lost", "{reply}");
}

#[test]
fn a_search_that_fills_its_memory_says_what_it_proved() {
    let server = Server::start(&["--memory", "8M"]);
    let reply = server.ask("solve", ENDLESS).last().unwrap();
    let reason = reply["answer"]["reason"].as_str().unwrap_or_else(|| panic!("{reply}"));
    assert!(reason.contains("8 MB of memory") && reason.contains("no solution within"), "{reason}");
    server.still_solves();
}

#[test]
fn a_model_that_hoards_memory_is_stopped() {
    let server = Server::start(&["--memory", "1M"]);
    let hoard = "const hoard = [[i + j for i in 0..999999] for j in 0..15]\nconst more = [[i - j for i in 0..999999] for j in 0..15]";
    let reply = server.ask("check", &format!("{hoard}\n{DOUBLING}")).last().unwrap();
    assert!(
        reply["mistakes"][0]["message"].as_str().is_some_and(|it| it.starts_with("this model was stopped")),
        "{reply}"
    );
    server.still_solves();
}

#[test]
#[cfg(target_os = "linux")]
fn a_search_ends_with_its_connection_and_with_the_server() {
    let server = Server::start(&[]);
    let mut reply = server.ask("solve", ENDLESS);
    assert!(reply.next().unwrap()["progress"]["states"].is_u64());
    assert_eq!(server.workers().len(), 1);
    drop(reply);
    eventually(|| server.workers().is_empty());
    server.still_solves();

    let mut reply = server.ask("solve", ENDLESS);
    reply.next();
    let workers = server.workers();
    drop(server);
    eventually(|| status(&workers[0], "VmRSS:").is_none());
}

#[test]
#[cfg(target_os = "linux")]
fn a_thousand_edits_do_not_grow_its_memory() {
    let server = Server::start(&[]);
    let edit = |number: usize| {
        // Each text is large, so that keeping them would show.
        let source = format!("puzzle \"{number}\"\n# {}\n{DOUBLING}", "x".repeat(20_000));
        assert_eq!(server.ask("check", &source).last().unwrap()["answer"]["caption"]["title"], number.to_string());
    };
    let kilobytes = || {
        let processes = server.workers().into_iter().chain([server.process.id().to_string()]);
        processes.filter_map(|id| status(&id, "RssAnon:")).sum::<u64>()
    };
    (0..50).for_each(edit);
    let before = kilobytes();
    (50..1050).for_each(edit);
    assert!(kilobytes() < before + 5_000, "from {before} KB to {} KB", kilobytes());
}

#[test]
fn bad_arguments_are_told_before_it_listens() {
    unmaze(&["serve", "no-such.maze"]).exits(2).complains("neither a file nor a bundled puzzle");
    unmaze(&["serve", "hanoi", "--set", "disks=3"]).exits(2).complains("did you mean `discs`?");
    let server = Server::start(&[]);
    unmaze(&["serve", "--port", server.host.split(':').nth(1).unwrap()]).exits(2).complains("cannot listen on port");
}

#[test]
fn a_puzzle_too_large_for_a_page_is_refused_and_nothing_is_written() {
    let folder = Folder::new().with("old.html", "kept");
    folder.unmaze(&["draw", "doomsday", "-o", "old.html"]).exits(3).complains("more than 100,000 states");
    folder.unmaze(&["draw", "cast-disk", "--max-moves", "3", "-o", "old.html"]).exits(3).complains("--max-moves");
    folder.unmaze(&["draw", "cast-disk", "--map", "-o", "old.html"]).exits(2).complains("the puzzle itself");
    assert_eq!(std::fs::read_to_string(folder.path().join("old.html")).unwrap(), "kept");
}
