//! Accepts connections, ends those that stall, and winds down on SIGTERM.

use std::future::poll_fn;
use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::{Notify, Semaphore, oneshot};
use tokio::time::{sleep, timeout};

use crate::error::{Error, Result};
use crate::progress::note;

/// Further clients wait in the system's backlog, which is as long.
const MAX_CONNECTIONS: u32 = 2048;

/// How long a connection may go without a complete request head. It is over the 60 seconds for
/// which load balancers usually keep an idle one.
const IDLE_TIME: Duration = Duration::from_secs(75);

/// The most bytes of a request's head, and of one read.
const BUFFER_BYTES: usize = 64 << 10;

pub struct Listener {
    listener: TcpListener,
    address: SocketAddr,
    runtime: Runtime,
}

impl Listener {
    pub fn bind(host: &str, port: u16) -> Result<Self> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // These threads only read and write; each blocking one may hold a large answer.
        let runtime = Builder::new_multi_thread()
            .worker_threads(cores.div_ceil(4))
            .max_blocking_threads(2)
            .enable_all()
            .build()
            .map_err(Error::failed)?;
        let bound = runtime.block_on(async { listen(host, port) });
        let (listener, address) = bound.map_err(|error| {
            Error::Failed(format!(
                "cannot listen on {host}, port {port}: {error}; choose another --host or --port"
            ))
        })?;
        Ok(Self {
            listener,
            address,
            runtime,
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub(super) fn serve(self, router: Router, patience: Duration) -> Result<()> {
        let result = self.runtime.block_on(async {
            let terminated = termination().map_err(Error::failed)?;
            note(format_args!("listening on http://{}", self.address));
            let open = GracefulShutdown::new();
            first_of(terminated, accept(self.listener, router, &open)).await;
            note("finishing the requests under way");
            // Each of them has this long to be answered, and as long again to be read.
            let _ = timeout(2 * patience + Duration::from_secs(5), open.shutdown()).await;
            Ok(())
        });
        self.runtime.shutdown_background();
        result
    }
}

fn listen(host: &str, port: u16) -> io::Result<(TcpListener, SocketAddr)> {
    // Of `localhost`'s addresses, the IPv4 one is what most clients try.
    let addresses = (host.trim_matches(['[', ']']), port).to_socket_addrs()?;
    let address = addresses.min_by_key(SocketAddr::is_ipv6);
    let address = address.ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = match address {
        SocketAddr::V4(_) => TcpSocket::new_v4()?,
        SocketAddr::V6(_) => TcpSocket::new_v6()?,
    };
    // On Windows this would let another program take the port over.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    let listener = socket.listen(MAX_CONNECTIONS)?;
    let address = listener.local_addr()?;
    Ok((listener, address))
}

#[cfg(unix)]
fn termination() -> io::Result<impl Future> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut signal = signal(SignalKind::terminate())?;
    Ok(async move { signal.recv().await })
}

#[cfg(not(unix))]
fn termination() -> io::Result<impl Future> {
    Ok(std::future::pending::<()>())
}

async fn accept(listener: TcpListener, router: Router, open: &GracefulShutdown) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(IDLE_TIME)
        .max_buf_size(BUFFER_BYTES);
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS as usize));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // Usually there are too many open files, which passes as connections close.
            sleep(Duration::from_millis(50)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let (line, routes) = (Line::default(), TowerToHyperService::new(router.clone()));
        let hung_up = line.0.clone();
        let service = service_fn(move |mut request: hyper::Request<_>| {
            request.extensions_mut().insert(line.clone());
            routes.call(request)
        });
        let connection = open.watch(http.serve_connection(TokioIo::new(stream), service));
        tokio::spawn(async move {
            first_of(connection, hung_up.notified()).await;
            drop(place);
        });
    }
}

/// Runs two futures until either is done.
async fn first_of(one: impl Future, other: impl Future) {
    let (mut one, mut other) = (pin!(one), pin!(other));
    poll_fn(|context| match one.as_mut().poll(context) {
        Poll::Ready(_) => Poll::Ready(()),
        Poll::Pending => other.as_mut().poll(context).map(drop),
    })
    .await
}

/// A request's hold on its connection.
#[derive(Clone, Default)]
pub(super) struct Line(Arc<Notify>);

/// While this is held, the time to send an answer runs.
pub(super) struct Deadline {
    _held: oneshot::Sender<()>,
}

impl Line {
    /// Hangs up unless the deadline is dropped in time.
    pub fn deadline(self, patience: Duration) -> Deadline {
        let (_held, dropped) = oneshot::channel();
        tokio::spawn(async move {
            if timeout(patience, dropped).await.is_err() {
                self.0.notify_one();
            }
        });
        Deadline { _held }
    }
}
