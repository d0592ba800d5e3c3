//! The way of a request that labels.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use rolecall::internal::{Job, with_trees};

use super::admission::SMALL;
use super::answer::{Answer, Results};
use super::connections::Line;
use super::failure::Failure;
use super::query::{Query, Route};
use super::{Server, body, items, token};

pub async fn respond(
    server: Arc<Server>,
    route: Route,
    request: Request,
) -> Result<Response, Failure> {
    let (mut head, mut body) = request.into_parts();
    let patience = server.settings.limits.timeout;
    let late = |_| {
        let message = format!("no answer within {patience:?}; try again, or send less at a time");
        let status = StatusCode::SERVICE_UNAVAILABLE;
        Err(Failure::new(status, "timeout", message))
    };
    let result = tokio::time::timeout(patience, work(&server, route, &head, &mut body)).await;
    let result = result.unwrap_or_else(late);
    // A client that waits for leave to send its body would take reading for that.
    if result.is_err() && !head.headers.contains_key(header::EXPECT) {
        body::discard(body).await;
    }
    let mut answer = result?;
    if let Some(line) = head.extensions.remove::<Line>() {
        answer.outbox.send_by(line.deadline(patience));
    }
    let content_type = [(header::CONTENT_TYPE, answer.content_type)];
    Ok((content_type, Body::new(answer.outbox)).into_response())
}

async fn work(
    server: &Server,
    route: Route,
    head: &Parts,
    body: &mut Body,
) -> Result<Answer, Failure> {
    let settings = &server.settings;
    token::check(settings.token.as_ref(), &head.headers)?;
    let query = Query::parse(route, head.uri.query().unwrap_or_default(), settings)?;
    let (bytes, pass) = server.admission.admit(&query, &head.headers, body).await?;
    let (is_small, outbox) = (bytes.len() <= SMALL, server.admission.outbox(bytes.len()));
    let (labeler, max_body) = (
        settings.labelers[query.engine].clone(),
        settings.limits.body,
    );
    // The pass goes with the work, which cannot be stopped midway if the client leaves.
    let prepare = move || {
        let mut items = items::parse(&bytes, &query, max_body)?;
        if query.wants_trees() {
            let inputs = items.inputs.into_iter().map(Ok::<_, Infallible>);
            items.inputs = with_trees(inputs).flatten().collect();
        }
        let job = Job::new(&labeler, items.inputs, query.labelling_options())?;
        Ok((job, query, items.is_array, pass))
    };
    let (job, query, is_array, pass) = compute(is_small, prepare).await?;
    let (job, answers) = server.scheduler.answer(query.engine, job).await?;
    let render = move || {
        let _pass = pass;
        let records = job.finish(answers);
        let results = Results {
            records,
            is_array,
            query,
        };
        results.render(outbox)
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
