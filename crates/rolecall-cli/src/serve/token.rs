//! The bearer token.

use axum::http::{HeaderMap, StatusCode, header};
use sha2::{Digest, Sha256};

use super::failure::Failure;

/// Held as a digest, so that the time of a comparison says nothing about the token.
pub struct Token([u8; 32]);

impl Token {
    pub fn new(token: &str) -> Self {
        Self(Sha256::digest(token).into())
    }
}

fn given(headers: &HeaderMap) -> Option<Token> {
    let value = headers.get(header::AUTHORIZATION)?.to_str().ok()?;
    let (scheme, token) = value.split_once(' ')?;
    (scheme.eq_ignore_ascii_case("bearer")).then(|| Token::new(token.trim()))
}

/// Lets everyone in if the server has no token.
pub(super) fn check(needed: Option<&Token>, headers: &HeaderMap) -> Result<(), Failure> {
    let message = match (needed, given(headers)) {
        (Some(_), None) => "this server needs its token, as `Authorization: Bearer TOKEN`",
        (Some(needed), Some(given)) if needed.0 != given.0 => "the token is wrong",
        _ => return Ok(()),
    };
    let status = StatusCode::UNAUTHORIZED;
    Err(Failure::new(status, "unauthorized", message))
}
