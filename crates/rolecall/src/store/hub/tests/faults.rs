//! Hubs and networks that fail.

use std::io::Write;

use super::*;

const SIGN_IN: &[u8] = b"<!DOCTYPE html><title>Sign in</title>";
const PARTIAL: &str = "model.safetensors.partial";

/// A user who lacks only the weights, and soon drops a silent connection.
fn impatient(mock: Mock) -> (User, Hub) {
    let user = User::of(mock);
    let mut hub = user.hub(&[]);
    hub.patience.silence = Duration::from_millis(200);
    for file in [CONFIG, TOKENIZER] {
        put(&user.folder(), file, &content(file));
    }
    (user, hub)
}

#[test]
fn a_broken_transfer_is_continued() {
    let user = User::of(Mock::start(|request, stream| {
        serve_part(request, stream, 1500)
    }));
    fetch(&user.hub(&[])).unwrap();
    assert_eq!(
        user.mock.offsets(WEIGHTS)[..3],
        [None, Some(1500), Some(3000)]
    );
}

#[test]
fn a_silent_connection_is_dropped_and_the_file_continued() {
    let (user, hub) = impatient(Mock::start(|request, stream| {
        if request.earlier > 0 {
            serve_part(request, stream, 10_000);
        }
        stall(stream);
    }));
    fetch(&hub).unwrap();
    assert_eq!(user.mock.offsets(WEIGHTS).last(), Some(&Some(10_000)));
}

#[test]
fn a_trickle_is_given_up_and_kept_for_the_next_run() {
    let (user, mut hub) = impatient(Mock::start(|request, mut stream| {
        if request.earlier > 0 {
            return serve(request, stream);
        }
        serve_part(request, stream, 100);
        for byte in content(WEIGHTS)[100..].chunks(1) {
            std::thread::sleep(Duration::from_millis(20));
            if stream.write_all(byte).is_err() {
                break;
            }
        }
    }));
    hub.patience.silence = Patience::default().silence;
    hub.patience.stall = Duration::from_secs(1);
    assert_fails(&hub, "next to nothing arrived");
    assert_eq!(user.names(), [CONFIG, PARTIAL, TOKENIZER]);
    fetch(&user.hub(&[])).unwrap();
    assert!(user.mock.offsets(WEIGHTS)[1] >= Some(100));
}

#[test]
fn whatever_an_earlier_run_left_leads_to_the_right_file() {
    let whole = content(WEIGHTS);
    let ignores_ranges = |request: &mock::Request, stream: &_| {
        serve(
            &mock::Request {
                offset: None,
                ..request.clone()
            },
            stream,
        );
    };
    for left in [&whole[..99], &whole, &whole.repeat(2), SIGN_IN] {
        for mock in [Mock::start(serve), Mock::start(ignores_ranges)] {
            let user = User::of(mock);
            put(&user.folder(), PARTIAL, left);
            fetch(&user.hub(&[])).unwrap();
        }
    }
}

#[test]
fn a_busy_hub_is_asked_again_unless_it_wants_too_long() {
    let busy = |head: String, times| {
        User::of(Mock::start(move |request, stream| match request.earlier {
            earlier if earlier < times => send(stream, &head, 0, b""),
            _ => serve(request, stream),
        }))
    };
    fetch(&busy("503 Busy".into(), 3).hub(&[])).unwrap();
    fetch(&busy("429 Slow\r\nretry-after: 0".into(), 1).hub(&[])).unwrap();
    assert_fails(&busy("502 Down".into(), usize::MAX).hub(&[]), "502");
    let tomorrow = std::time::SystemTime::now() + Duration::from_secs(86_400);
    for wait in ["3600".into(), httpdate::fmt_http_date(tomorrow)] {
        let user = busy(format!("429 Slow\r\nretry-after: {wait}"), 1);
        assert_fails(&user.hub(&[]), "asks to wait");
        assert_eq!(user.mock.requests().len(), 1);
    }
}

#[test]
fn a_refusal_is_final() {
    for (status, cause) in [("404 Not Found", "404"), ("403 Forbidden", "HF_TOKEN")] {
        let user = User::of(Mock::start(move |_, stream| send(stream, status, 0, b"")));
        assert_fails(&user.hub(&[]), cause);
        assert_eq!(user.mock.requests().len(), 1);
        assert!(user.names().is_empty());
    }
}

#[test]
fn nothing_but_the_real_file_is_kept() {
    for file in FILES {
        let cut = content(file)[..150].to_vec();
        for body in [
            SIGN_IN.into(),
            br#"{"error": "sign in"}"#.into(),
            vec![],
            cut,
        ] {
            let user = User::of(Mock::start(move |request, stream| match request.file() {
                asked if asked == file => send(stream, "200 OK", body.len(), &body),
                _ => serve(request, stream),
            }));
            let error = user.hub(&[]).fetch("a/b", None, &|_, _| ()).unwrap_err();
            assert!(
                error
                    .to_string()
                    .starts_with(&format!("cannot fetch {file}"))
            );
            assert!(user.names().iter().all(|name| !name.starts_with(file)));
        }
    }
}

#[test]
fn a_wrong_checksum_leaves_no_weights() {
    let user = User::of(Mock::start(|request, stream| {
        let (body, other) = (content(request.file()), "0".repeat(64));
        match request.file() {
            WEIGHTS => send(
                stream,
                &format!("200 OK\r\netag: \"{other}\""),
                body.len(),
                &body,
            ),
            _ => serve(request, stream),
        }
    }));
    // The model's own checksum, and else the hub's.
    for checksum in [Some("11"), None] {
        let error = user
            .hub(&[])
            .fetch("a/b", checksum, &|_, _| ())
            .unwrap_err();
        assert!(error.to_string().contains("SHA-256"), "{error}");
        assert_eq!(user.names(), [CONFIG, TOKENIZER]);
    }
}

#[test]
fn a_sign_in_page_in_the_cache_is_replaced() {
    let user = User::of(Mock::start(serve));
    put_encoder(&user.folder());
    put(&user.folder(), CONFIG, SIGN_IN);
    let offline = user.hub(&[("HF_HUB_OFFLINE", "true")]);
    assert_fails(
        &offline,
        "config.json: it is not an encoder's configuration",
    );
    fetch(&user.hub(&[])).unwrap();
    assert_eq!(user.mock.requests().len(), 1);
}

#[test]
fn a_sign_in_page_costs_no_bytes_already_fetched() {
    let (user, mut hub) = impatient(Mock::start(|_, stream| {
        send(stream, "200 OK", SIGN_IN.len(), SIGN_IN);
    }));
    hub.patience = Patience::default();
    put(&user.folder(), PARTIAL, &content(WEIGHTS)[..99]);
    assert_fails(&hub, "sign in");
    assert_eq!(fs::read(user.folder().join(PARTIAL)).unwrap().len(), 99);
}
