//! The routes, and what is counted of each request.

use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use rolecall::internal::engine_of;

use super::failure::Failure;
use super::metrics::{self, Answered};
use super::query::Route;
use super::{Server, body, cors, labelling, page, token};

type Shared = State<Arc<Server>>;

const LABELLING: [(&str, Route); 4] = [
    ("/v1/label", Route::Label),
    ("/v1/statements", Route::Statements),
    ("/predict", Route::Predict),
    ("/predict_batch", Route::PredictBatch),
];

const JSON: [(header::HeaderName, &str); 1] = [(header::CONTENT_TYPE, "application/json")];

pub fn router(server: Arc<Server>) -> Router {
    let openapi = async || (JSON, include_str!("openapi.json"));
    let mut router = page::router(server.settings.limits)
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .route("/openapi.json", get(openapi));
    for (path, route) in LABELLING {
        let handler = move |State(server): Shared, request: Request| {
            labelling::respond(server, route, request)
        };
        router = router.route(path, post(handler));
    }
    router = router
        .fallback(|request: Request| unrouted(StatusCode::NOT_FOUND, "not_found", request))
        .method_not_allowed_fallback(|request: Request| {
            unrouted(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", request)
        })
        .layer(from_fn_with_state(server.clone(), count));
    if !server.settings.origins.is_empty() {
        router = router.layer(cors::layer(&server.settings.origins));
    }
    router.with_state(server)
}

async fn count(State(server): Shared, request: Request, next: Next) -> Response {
    /// The future is dropped when its client leaves, and this with it.
    struct Unanswered<'a>(&'a Server);
    impl Drop for Unanswered<'_> {
        fn drop(&mut self) {
            self.0.metrics.abandoned.inc();
        }
    }
    // Only known paths are labels, or clients could make any number of series.
    let mut known = LABELLING.iter().map(|(path, _)| *path);
    let route = known.find(|path| *path == request.uri().path());
    let (start, unanswered) = (Instant::now(), Unanswered(&server));
    let mut response = next.run(request).await;
    std::mem::forget(unanswered);

    let answered = Answered {
        route: route.unwrap_or("other"),
        status: response.status().as_u16(),
    };
    server.metrics.requests.get_or_create(&answered).inc();
    if route.is_some() && response.status().is_success() {
        (server.metrics.seconds).observe(start.elapsed().as_secs_f64());
    }
    let nosniff = HeaderValue::from_static("nosniff");
    (response.headers_mut()).insert(header::X_CONTENT_TYPE_OPTIONS, nosniff);
    response
}

async fn unrouted(status: StatusCode, code: &'static str, request: Request) -> Failure {
    let (method, path) = (request.method(), request.uri().path());
    let message = format!("there is no {method} {path}; /openapi.json lists the routes");
    body::discard(request.into_body()).await;
    Failure::new(status, code, message)
}

async fn health(State(server): Shared) -> impl IntoResponse {
    let engines = Vec::from_iter(server.settings.labelers.iter().map(engine_of));
    let health = serde_json::json!({
        "status": "ok",
        "engines": engines,
        "needs_token": server.settings.token.is_some(),
    });
    (JSON, format!("{health}\n"))
}

async fn metrics(State(server): Shared, headers: HeaderMap) -> Result<Response, Failure> {
    token::check(server.settings.token.as_ref(), &headers)?;
    let text = server.metrics.text(server.admission.under_way());
    let content_type = [(header::CONTENT_TYPE, metrics::CONTENT_TYPE)];
    Ok((content_type, text.map_err(Failure::internal)?).into_response())
}
