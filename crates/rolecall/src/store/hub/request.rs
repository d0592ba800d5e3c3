//! One request for a file, through its redirects.

use std::io::ErrorKind;
use std::time::{Duration, SystemTime};

use ureq::http::{Response, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::Hub;
use super::pace::Pace;

const MAX_REDIRECTS: usize = 10;

/// Why an attempt ended early, and whether another may do better.
pub(super) enum Failure {
    Final(String),
    /// With the wait that the server asks for.
    Passing(String, Option<Duration>),
    /// No such host, or nothing listens there.
    Unreachable(String),
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        use ureq::Error::{ConnectionFailed, HostNotFound, Io, Protocol, Timeout};
        let cause = error.to_string();
        match error {
            Timeout(_) => Self::Passing("the hub fell silent (timed out)".into(), None),
            Io(error) => match error.kind() {
                ErrorKind::ConnectionReset
                | ErrorKind::ConnectionAborted
                | ErrorKind::BrokenPipe
                | ErrorKind::TimedOut
                | ErrorKind::UnexpectedEof => Self::Passing(cause, None),
                _ => Self::Unreachable(cause),
            },
            Protocol(_) => Self::Passing(cause, None),
            HostNotFound | ConnectionFailed => Self::Unreachable(cause),
            _ => Self::Final(cause),
        }
    }
}

pub(super) struct Answer {
    /// Where in the file the body starts.
    pub offset: u64,
    /// `None` if the file has no bytes past the offset.
    pub body: Option<Body>,
    /// The file's SHA-256, which the hub gives for large files.
    pub checksum: Option<String>,
}

impl Hub {
    /// Asks for the file from `offset` on; a server may answer with all of it.
    pub(super) fn request(&self, url: &str, offset: u64, pace: &Pace) -> Result<Answer, Failure> {
        let mut url = parse(url)?;
        let hub = origin(&url);
        let (mut token, mut checksum) = (self.token.as_deref(), None);
        // Redirects are followed here, since ureq would send the token to another port of the host.
        for _ in 0..=MAX_REDIRECTS {
            let is_hub = origin(&url) == hub;
            let mut request = agent(pace)?.get(&url);
            if let Some(token) = token.filter(|_| is_hub) {
                request = request.header("authorization", format!("Bearer {token}"));
            }
            if offset > 0 {
                request = request.header("range", format!("bytes={offset}-"));
            }
            let response = request.call()?;
            if is_hub {
                checksum = checksum.or_else(|| announced_checksum(&response));
            }
            match (response.status(), header(&response, "location")) {
                (status, Some(location)) if status.is_redirection() => {
                    url = follow(&url, location)?;
                }
                // The hub refuses an expired token even for a public file.
                (StatusCode::UNAUTHORIZED, _) if is_hub && token.is_some() => token = None,
                _ => return answer(response, offset, checksum),
            }
        }
        Err(Failure::Final("there are too many redirects".into()))
    }
}

fn agent(pace: &Pace) -> Result<Agent, Failure> {
    let silence = pace.patience.silence;
    let limit = Some(silence.min(pace.time_left().map_err(Failure::Final)?));
    // Bundled roots would fail behind a proxy that the system trusts.
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_resolve(limit)
        .timeout_connect(limit)
        .timeout_recv_response(limit)
        .timeout_per_read(Some(silence));
    Ok(config.build().new_agent())
}

fn answer(
    response: Response<Body>,
    offset: u64,
    checksum: Option<String>,
) -> Result<Answer, Failure> {
    let cause = format!("the hub answers {}", response.status());
    let continues = header(&response, "content-range")
        .is_some_and(|range| range.starts_with(&format!("bytes {offset}-")));
    let (offset, body) = match response.status().as_u16() {
        200 => (0, Some(response.into_body())),
        206 if continues => (offset, Some(response.into_body())),
        // Whether what we have is the whole file is for the checks to say.
        206 | 416 if offset > 0 => (offset, None),
        408 | 429 | 500..=599 => return Err(Failure::Passing(cause, retry_after(&response))),
        401 | 403 => {
            let advice = "check the name, and HF_TOKEN if the model is private or gated";
            return Err(Failure::Final(format!("{cause}; {advice}")));
        }
        _ => return Err(Failure::Final(cause)),
    };
    Ok(Answer {
        offset,
        body,
        checksum,
    })
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn announced_checksum(response: &Response<Body>) -> Option<String> {
    let own = || header(response, "etag").filter(|_| response.status().is_success());
    let tag = header(response, "x-linked-etag").or_else(own)?;
    let tag = tag.trim_matches('"');
    (tag.len() == 64 && tag.bytes().all(|b| b.is_ascii_hexdigit())).then(|| tag.to_lowercase())
}

/// It is in seconds, or a date.
fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let value = header(response, "retry-after")?;
    value.parse().map(Duration::from_secs).ok().or_else(|| {
        let date = httpdate::parse_http_date(value).ok()?;
        date.duration_since(SystemTime::now()).ok()
    })
}

fn parse(url: &str) -> Result<Uri, Failure> {
    let uri = url.parse().ok().filter(|uri: &Uri| uri.scheme().is_some());
    uri.ok_or_else(|| Failure::Final(format!("{url} is not an http or https address")))
}

/// The scheme, the host and the port.
fn origin(url: &Uri) -> String {
    let authority = url.authority().map_or("", |authority| authority.as_str());
    format!("{}://{authority}", url.scheme_str().unwrap_or_default())
}

fn follow(from: &Uri, location: &str) -> Result<Uri, Failure> {
    let (folder, _) = from.path().rsplit_once('/').unwrap_or_default();
    let base = match location {
        _ if location.starts_with("//") => format!("{}:", from.scheme_str().unwrap_or_default()),
        _ if location.starts_with('/') => origin(from),
        _ if parse(location).is_ok() => String::new(),
        _ => format!("{}{folder}/", origin(from)),
    };
    parse(&(base + location))
}
