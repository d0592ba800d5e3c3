//! The bearer token.

use axum::http::{HeaderMap, header};
use sha2::{Digest, Sha256};

/// Held as a digest, so that the time of a comparison says nothing about the token.
pub struct Token([u8; 32]);

impl Token {
    pub fn new(token: &str) -> Self {
        Self(Sha256::digest(token).into())
    }

    pub(super) fn is_in(&self, headers: &HeaderMap) -> bool {
        let value = headers.get(header::AUTHORIZATION);
        let value = value.and_then(|value| value.to_str().ok()?.split_once(' '));
        value.is_some_and(|(scheme, token)| {
            scheme.eq_ignore_ascii_case("bearer") && Self::new(token.trim()).0 == self.0
        })
    }
}
