//! The workbench's server: its routes, and who may use them.
//!
//! The server never runs a user's model. The page sends the whole model with every request, and a worker process
//! handles it. So the server holds no state that could grow with edits.

mod http;
mod pool;
pub mod worker;

use http::{Rejection, Request, Response};
use hyper::{Method, StatusCode};
use pool::Pool;
use std::net::TcpListener;
use std::sync::Arc;
use unmaze_core::Result;
use unmaze_workbench::{InitialDraft, Start};

struct Server {
    port: u16,
    initial_draft: Box<dyn Fn() -> Result<Option<InitialDraft>> + Send + Sync>,
    pool: Arc<Pool>,
}

/// Serves until the process ends. `initial_draft` is called each time that the page loads. A search may use `memory`
/// bytes.
pub fn run(
    listener: TcpListener,
    initial_draft: impl Fn() -> Result<Option<InitialDraft>> + Send + Sync + 'static,
    memory: u64,
) -> Result<()> {
    let port = listener.local_addr()?.port();
    let server = Arc::new(Server { port, initial_draft: Box::new(initial_draft), pool: Arc::new(Pool::new(memory)) });
    Ok(http::serve(listener, move |request| server.clone().route(request))?)
}

impl Server {
    async fn route(self: Arc<Self>, request: Request) -> Result<Response, Rejection> {
        self.check_origin(&request)?;
        let not_found = || Rejection(StatusCode::NOT_FOUND, "there is no such page".into());
        let (head, body) = request.into_parts();
        match (head.method, head.uri.path()) {
            (Method::GET | Method::HEAD, "/api/start") => {
                let start = blocking(move || worker::to_line(&Start::new((self.initial_draft)()))).await?;
                Ok(http::ok("application/json", start))
            }
            (Method::GET | Method::HEAD, path) => {
                let name = if path == "/" { "workbench.html" } else { path.strip_prefix('/').unwrap_or("") };
                let (media_type, text) = unmaze_web::find(name).ok_or_else(not_found)?;
                Ok(http::ok(media_type, text))
            }
            (Method::POST, "/api/decode") => {
                let bytes = body.read().await?;
                let text = blocking(move || unmaze_workbench::decode(bytes)).await?;
                Ok(http::ok(
                    "text/plain",
                    text.map_err(|error| Rejection(StatusCode::UNPROCESSABLE_ENTITY, error.to_string()))?,
                ))
            }
            (Method::POST, "/api/ask") => {
                let lines = self.pool.clone().submit(body.read().await?).await;
                Ok(http::streamed("application/x-ndjson", lines))
            }
            _ => Err(not_found()),
        }
    }

    /// Rejects other sites: by `Host` against DNS rebinding, and by `Origin` against cross-site requests.
    fn check_origin(&self, request: &Request) -> Result<(), Rejection> {
        // A repeated header is joined with commas, and so matches nothing.
        let header = |name| {
            let values = request.headers().get_all(name).iter().map(|value| value.to_str().unwrap_or("").to_owned());
            values.reduce(|all, next| format!("{all}, {next}"))
        };
        let host = header("Host").unwrap_or_default().to_ascii_lowercase();
        let (name, port) = host.split_once(':').unwrap_or((&host, "80"));
        let is_own_host = ["127.0.0.1", "localhost"].contains(&name)
            && port == self.port.to_string()
            && request.uri().authority().is_none_or(|authority| *authority == host);
        let is_own_origin = match header("Origin") {
            Some(origin) => origin == format!("http://{host}"),
            None => matches!(*request.method(), Method::GET | Method::HEAD),
        };
        if is_own_host && is_own_origin {
            return Ok(());
        }
        let reason = format!("the workbench answers only its own page, at http://127.0.0.1:{}/", self.port);
        Err(Rejection(StatusCode::FORBIDDEN, reason))
    }
}

/// Runs slow work on another thread, so that it does not hold up every connection.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Rejection> {
    let result = tokio::task::spawn_blocking(work).await;
    result.map_err(|panic| Rejection(StatusCode::INTERNAL_SERVER_ERROR, panic.to_string()))
}
