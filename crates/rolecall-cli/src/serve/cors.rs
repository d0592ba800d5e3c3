//! Which other sites' pages may call the server.

use std::str::FromStr;
use std::time::Duration;

use axum::http::{HeaderValue, Method, Uri, header};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

/// How long a browser may remember that it is allowed.
const REMEMBERED: Duration = Duration::from_secs(600);

/// An origin as browsers spell it, or `*`.
#[derive(Clone, Debug)]
pub struct Origin(HeaderValue);

impl FromStr for Origin {
    type Err = &'static str;

    /// An address that was copied from a browser has a final slash, and maybe the usual port.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let expected = "expected an origin without a path, such as https://example.org:8443, or *";
        let text = text.trim().to_lowercase();
        let uri: Uri = text.parse().map_err(|_| expected)?;
        let origin = match (uri.scheme_str(), uri.host(), uri.port_u16()) {
            _ if text == "*" => text,
            (Some(scheme), Some(host), port) if uri.path() == "/" && !host.contains('*') => {
                match (scheme, port) {
                    (_, None) | ("http", Some(80)) | ("https", Some(443)) => {
                        format!("{scheme}://{host}")
                    }
                    (_, Some(port)) => format!("{scheme}://{host}:{port}"),
                }
            }
            _ => return Err(expected),
        };
        origin.parse().map(Self).map_err(|_| expected)
    }
}

pub(super) fn layer(origins: &[Origin]) -> CorsLayer {
    let origins = origins.iter().map(|origin| origin.0.clone());
    let allowed = if origins.clone().any(|origin| origin == "*") {
        AllowOrigin::any()
    } else {
        AllowOrigin::list(origins)
    };
    CorsLayer::new()
        .allow_origin(allowed)
        .allow_methods([Method::GET, Method::POST])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([header::RETRY_AFTER])
        .max_age(REMEMBERED)
}
