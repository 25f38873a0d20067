//! Connections, and the bounds on what a client may send.

use std::convert::Infallible;
use std::io;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};
use std::time::Duration;

use http_body_util::{BodyExt, Limited};
use hyper::body::{Body, Bytes, Frame, Incoming};
use hyper::header::{ACCEPT, CONTENT_TYPE, HeaderValue, WARNING};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Sleep, sleep, timeout};

use super::api::{Api, Chunks, Refusal, Reply, Request};
use super::guard::Guard;

/// The most that a request's head may take, and its body.
const REQUEST_BYTES: usize = 64 << 10;
/// The longest that either may take to arrive.
const REQUEST_TIME: Duration = Duration::from_secs(20);
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

/// The code under which Kubernetes' clients print a warning.
const PERSISTENT_WARNING: u16 = 299;

pub async fn listen(listener: TcpListener, guard: Rc<Guard>, api: Rc<Api>) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::task::spawn_local(converse(stream, guard.clone(), api.clone()))),
            // Out of file descriptors, until some connection ends.
            Err(_) => sleep(PAUSE_AFTER_FAILED_ACCEPT).await,
        }
    }
}

async fn converse(stream: TcpStream, guard: Rc<Guard>, api: Rc<Api>) {
    // Without this the last chunk of an answer may wait 40 ms, and that is all.
    let _ = stream.set_nodelay(true);
    let service = service_fn(|request| async {
        let reply = answer(request, &guard, &api).await.unwrap_or_else(Reply::from);
        Ok::<_, Infallible>(response(reply))
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(REQUEST_TIME).max_header_size(REQUEST_BYTES);
    // A client that leaves, stalls or speaks nonsense ends only its own connection.
    let _ = builder.serve_connection(TokioIo::new(stream), service).await;
}

async fn answer(request: hyper::Request<Incoming>, guard: &Guard, api: &Rc<Api>) -> Result<Reply, Refusal> {
    let (head, body) = request.into_parts();
    let path = guard.admit(&head)?;
    let body = match timeout(REQUEST_TIME, Limited::new(body, REQUEST_BYTES).collect()).await {
        Ok(Ok(body)) => body.to_bytes(),
        Ok(Err(_)) => return Err(Refusal::too_large(REQUEST_BYTES)),
        Err(_) => return Err(Refusal::bad_request("the request's body did not arrive")),
    };
    let accept = head.headers.get(ACCEPT).and_then(|accept| accept.to_str().ok()).unwrap_or("");
    api.answer(&Request::new(&head.method, path, head.uri.query().unwrap_or(""), accept, &body))
}

fn response(reply: Reply) -> hyper::Response<Streamed> {
    let quiet = reply.stays_open.map(|time| Box::pin(sleep(time)));
    let mut response = hyper::Response::new(Streamed { chunks: Box::new(reply.chunks.fuse()), quiet });
    *response.status_mut() = reply.status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(reply.content_type));
    for warning in reply.warnings {
        let quotable = warning.replace(|letter: char| letter.is_control() || matches!(letter, '"' | '\\'), "'");
        if let Ok(value) = HeaderValue::try_from(format!("{PERSISTENT_WARNING} - \"{quotable}\"")) {
            response.headers_mut().append(WARNING, value);
        }
    }
    response
}

struct Streamed {
    chunks: Chunks,
    /// The answer ends only when this is over.
    quiet: Option<Pin<Box<Sleep>>>,
}

impl Body for Streamed {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        match (self.chunks.next(), &mut self.quiet) {
            // Work that gave nothing to send, such as the part of a log before `--since`. Others get their turn.
            (Some(Ok(chunk)), _) if chunk.is_empty() => {
                context.waker().wake_by_ref();
                Poll::Pending
            }
            (Some(chunk), _) => Poll::Ready(Some(chunk.map(|bytes| Frame::data(bytes.into())))),
            (None, Some(quiet)) => quiet.as_mut().poll(context).map(|()| None),
            (None, None) => Poll::Ready(None),
        }
    }
}
