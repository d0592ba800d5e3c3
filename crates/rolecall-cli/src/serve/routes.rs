//! The routes, and the way of a request that labels.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use rolecall::internal::{HTML_STYLE, Job, engine_of, has_descriptions};

use super::admission::{self, SMALL};
use super::answer::{self, Answer};
use super::connections::Line;
use super::failure::Failure;
use super::query::{Output, Query, Route};
use super::{Server, items};

type Shared = State<Arc<Server>>;

const LABELLING: [(&str, Route); 3] = [
    ("/v1/label", Route::Label),
    ("/predict", Route::Predict),
    ("/predict_batch", Route::PredictBatch),
];

/// The path, type and content of each built-in file.
#[rustfmt::skip]
const FILES: [(&str, &str, &str); 5] = [
    ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("/page.js", "text/javascript; charset=utf-8", include_str!("page/page.js")),
    ("/page.css", "text/css; charset=utf-8", include_str!("page/page.css")),
    ("/records.css", "text/css; charset=utf-8", HTML_STYLE),
    ("/openapi.json", "application/json", include_str!("openapi.json")),
];

/// The page can reach nothing but this server, and runs no script that is written into it.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
                      connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'";

/// An answer of up to this many bytes fits the system's buffers, so it is not kept track of.
const SENT_AT_ONCE: usize = 64_000;

pub fn router(server: Arc<Server>) -> Router {
    let mut router = Router::new()
        .route("/healthz", get(health))
        .route("/metrics", get(metrics));
    for (path, route) in LABELLING {
        let handler = move |State(server): Shared, request: Request| label(server, route, request);
        router = router.route(path, post(handler));
    }
    for (path, content_type, content) in FILES {
        let headers = [
            (header::CONTENT_TYPE, content_type),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::CACHE_CONTROL, "no-cache"),
        ];
        router = router.route(path, get(move || std::future::ready((headers, content))));
    }
    router
        .fallback(|request: Request| unrouted(StatusCode::NOT_FOUND, "not_found", request))
        .method_not_allowed_fallback(|request: Request| {
            unrouted(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", request)
        })
        .layer(from_fn_with_state(server.clone(), count))
        .with_state(server)
}

async fn count(State(server): Shared, request: Request, next: Next) -> Response {
    /// The future is dropped when its client leaves, and this with it.
    struct Unanswered<'a>(&'a Server);
    impl Drop for Unanswered<'_> {
        fn drop(&mut self) {
            self.0.metrics.abandoned.fetch_add(1, Relaxed);
        }
    }
    // Only known paths are labels, or clients could make any number of series.
    let mut known = LABELLING.iter().map(|(path, _)| *path);
    let route = known.find(|path| *path == request.uri().path());
    let (start, unanswered) = (Instant::now(), Unanswered(&server));
    let mut response = next.run(request).await;
    std::mem::forget(unanswered);

    let (status, metrics) = (response.status(), &server.metrics);
    metrics.count_response(route.unwrap_or("other"), status.as_u16());
    if route.is_some() && status.is_success() {
        metrics.count_duration(start.elapsed());
    }
    let nosniff = HeaderValue::from_static("nosniff");
    (response.headers_mut()).insert(header::X_CONTENT_TYPE_OPTIONS, nosniff);
    response
}

async fn unrouted(status: StatusCode, code: &'static str, request: Request) -> Failure {
    let (method, path) = (request.method(), request.uri().path());
    let message = format!("there is no {method} {path}; /openapi.json lists the routes");
    admission::discard(request.into_body()).await;
    Failure::new(status, code, message)
}

async fn health(State(server): Shared) -> impl IntoResponse {
    let engines = Vec::from_iter(server.labelers.iter().map(engine_of));
    let health = serde_json::json!({
        "status": "ok",
        "engines": engines,
        "needs_token": server.token.is_some(),
    });
    let json = [(header::CONTENT_TYPE, "application/json")];
    (json, format!("{health}\n"))
}

async fn metrics(State(server): Shared, headers: HeaderMap) -> Result<Response, Failure> {
    authorize(&server, &headers)?;
    let text = (server.metrics).text(server.admission.under_way(), server.limits.queue);
    let content_type = "text/plain; version=0.0.4; charset=utf-8";
    Ok(([(header::CONTENT_TYPE, content_type)], text).into_response())
}

fn authorize(server: &Server, headers: &HeaderMap) -> Result<(), Failure> {
    match &server.token {
        Some(token) if !token.is_in(headers) => Err(Failure::new(
            StatusCode::UNAUTHORIZED,
            "unauthorized",
            "this server needs its token, as `Authorization: Bearer TOKEN`",
        )),
        _ => Ok(()),
    }
}

async fn label(server: Arc<Server>, route: Route, request: Request) -> Result<Response, Failure> {
    let (mut head, mut body) = request.into_parts();
    let patience = server.limits.timeout;
    let work = async {
        authorize(&server, &head.headers)?;
        let query = head.uri.query().unwrap_or_default();
        let query = Query::parse(route, query, &server.labelers)?;
        answer(&server, query, &mut body).await
    };
    let late = |_| {
        let message = format!("no answer within {patience:?}; try again, or send less at a time");
        let status = StatusCode::SERVICE_UNAVAILABLE;
        Err(Failure::new(status, "timeout", message))
    };
    let result = tokio::time::timeout(patience, work).await;
    let result = result.unwrap_or_else(late);
    // A client that waits for leave to send its body would take reading for that.
    if result.is_err() && !head.headers.contains_key(header::EXPECT) {
        admission::discard(body).await;
    }
    let answer = result?;
    let bytes = match head.extensions.remove::<Line>() {
        Some(line) if answer.bytes.len() > SENT_AT_ONCE => {
            let pass = server.admission.admit_answer(answer.bytes.len())?;
            line.deliver(answer.bytes, pass, patience)
        }
        _ => Bytes::from(answer.bytes),
    };
    Ok(([(header::CONTENT_TYPE, answer.content_type)], bytes).into_response())
}

async fn answer(server: &Server, query: Query, body: &mut Body) -> Result<Answer, Failure> {
    let (bytes, pass) = server.admission.admit(body).await?;
    let (is_small, limits, engine) = (bytes.len() <= SMALL, server.limits, query.engine);
    let labeler = server.labelers[engine].clone();
    let output = match query.output {
        Output::File(format) => Output::File(format.described(has_descriptions(&labeler))),
        other => other,
    };
    // The pass goes with the work, which cannot be stopped midway if the client leaves.
    let prepare = move || {
        let items = items::parse(&bytes, &query, limits.body)?;
        let job = Job::new(&labeler, items.inputs, query.options_for(bytes.len()))?;
        Ok((job, items.is_array, pass))
    };
    let (job, is_array, pass) = compute(is_small, prepare).await?;
    let (job, answers) = server.scheduler.answer(engine, job).await?;
    let render = move || {
        let _pass = pass;
        answer::render(&job.finish(answers), is_array, output, limits.answer())
    };
    compute(is_small, render).await
}

/// Long work leaves the threads that serve connections; for short work that would cost more.
async fn compute<T: Send + 'static>(
    is_short: bool,
    work: impl FnOnce() -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    if is_short {
        return work();
    }
    let result = tokio::task::spawn_blocking(work).await;
    result.map_err(|_| Failure::internal("this is a bug in rolecall"))?
}
