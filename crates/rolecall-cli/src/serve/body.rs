//! The bytes of a request's body.

use std::future::poll_fn;
use std::io::Read;
use std::pin::Pin;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::{HeaderMap, StatusCode, header};
use flate2::bufread::MultiGzDecoder;

use super::failure::Failure;

/// How long the body of a refused request is still read.
const DISCARD_TIME: Duration = Duration::from_secs(2);

/// How much is unpacked between two checks of the length.
const STEP_BYTES: u64 = 64_000;

pub async fn next_chunk(body: &mut Body) -> Result<Option<Bytes>, Failure> {
    let frame = poll_fn(|context| Pin::new(&mut *body).poll_frame(context)).await;
    let broken = |_| Failure::invalid("invalid_body", "the request's body broke off");
    let frame = frame.transpose().map_err(broken)?;
    Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
}

/// Most clients read no answer until they have sent all, and would see only a reset connection.
pub async fn discard(mut body: Body) {
    let rest = async { while let Ok(Some(_)) = next_chunk(&mut body).await {} };
    let _ = tokio::time::timeout(DISCARD_TIME, rest).await;
}

/// Fails for any other compression.
pub fn says_gzip(headers: &HeaderMap) -> Result<bool, Failure> {
    let name = headers.get(header::CONTENT_ENCODING);
    let name = String::from_utf8_lossy(name.map_or(b"", |name| name.as_bytes()));
    match name.to_lowercase().as_str() {
        "gzip" | "x-gzip" => Ok(true),
        // Some clients put the character set here.
        "" | "identity" | "utf-8" | "utf8" => Ok(false),
        _ => Err(Failure::new(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            "unsupported_encoding",
            format!("the Content-Encoding {name:?} cannot be read; send gzip, or plain JSON"),
        )),
    }
}

/// `curl --data-binary @texts.json.gz` does not say so.
pub fn is_gzip(bytes: &[u8]) -> bool {
    MultiGzDecoder::new(bytes).header().is_some()
}

/// Stops as soon as `count` refuses the length so far.
pub fn gunzip(
    packed: &[u8],
    mut count: impl FnMut(usize) -> Result<(), Failure>,
) -> Result<Vec<u8>, Failure> {
    let broken = |error| Failure::invalid("invalid_body", format!("the body is not gzip: {error}"));
    let (mut decoder, mut bytes) = (MultiGzDecoder::new(packed), Vec::new());
    loop {
        let step = decoder.by_ref().take(STEP_BYTES).read_to_end(&mut bytes);
        if step.map_err(broken)? == 0 {
            return Ok(bytes);
        }
        count(bytes.len())?;
    }
}
