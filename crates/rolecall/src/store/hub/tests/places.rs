//! Where files come from and go to.

use super::*;

#[test]
fn an_encoder_is_fetched_once() {
    let user = User::of(Mock::start(serve));
    let seen = std::cell::Cell::new((0, 0));
    let progress = |done, total| seen.set((done, total));
    let folder = user.hub(&[]).fetch("a/b", None, &progress).unwrap();
    let length = content(WEIGHTS).len() as u64;
    assert_eq!(seen.get(), (length, length));
    assert_eq!(fetch(&user.hub(&[])), Ok(folder));
    assert_eq!(user.mock.requests().len(), FILES.len());
}

#[test]
fn workers_that_start_together_fetch_it_once() {
    let user = User::of(Mock::start(serve));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| user.hub(&[]).fetch("a/b", None, &|_, _| ()).unwrap());
        }
    });
    assert_eq!(fetch(&user.hub(&[])), Ok(user.folder()));
    assert_eq!(user.mock.requests().len(), FILES.len());
}

#[test]
fn built_in_encoders_come_at_a_fixed_commit() {
    for encoder in ["FacebookAI/roberta-base", "FacebookAI/roberta-large"] {
        let user = User::of(Mock::start(serve));
        user.hub(&[]).fetch(encoder, None, &|_, _| ()).unwrap();
        let commit = |request: &mock::Request| request.path.split('/').nth(4).unwrap().len();
        assert_eq!(
            Vec::from_iter(user.mock.requests().iter().map(commit)),
            [40; 3]
        );
    }
}

#[test]
fn offline_it_says_which_files_to_put_where_and_finds_them() {
    let user = User::of(Mock::start(serve));
    let hub = user.hub(&[("HF_HUB_OFFLINE", "1"), ("HF_HUB_CACHE", "~/big")]);
    assert_fails(&hub, "config.json, tokenizer.json, model.safetensors");
    assert_fails(&hub, "a--b");
    put_encoder(&user.folder());
    assert_eq!(fetch(&hub), Ok(user.folder()));
    assert!(matches!(
        hub.fetch("../x", None, &|_, _| ()),
        Err(Error::Options(_))
    ));
    assert!(user.mock.requests().is_empty());
}

#[test]
fn the_variables_choose_the_folder() {
    let user = User::of(Mock::start(serve));
    for (variable, value, folder) in [
        ("HF_HOME", "~/hf", "hf/rolecall/a--b"),
        ("HF_HUB_CACHE", "~/big", "big/rolecall/a--b"),
        ("XDG_CACHE_HOME", "~", "huggingface/rolecall/a--b"),
    ] {
        let hub = user.hub(&[(variable, value)]);
        assert_eq!(fetch(&hub), Ok(user.home.path().join(folder)));
    }
}

#[test]
fn the_cache_of_other_tools_is_used() {
    let user = User::of(Mock::start(serve));
    let repository = user.home.path().join("big/models--a--b");
    put(&repository.join("refs"), "main", b"c0ffee\n");
    put_encoder(&repository.join("snapshots/c0ffee"));
    let hub = user.hub(&[("HF_HUB_CACHE", "~/big")]);
    assert_eq!(fetch(&hub), Ok(repository.join("snapshots/c0ffee")));
    assert!(user.mock.requests().is_empty());
}

#[test]
fn the_token_goes_to_the_hub_alone() {
    let storage = Mock::start(serve);
    let elsewhere = storage.endpoint.clone();
    let user = User::of(Mock::start(move |request, stream| {
        let location = match request.earlier {
            0 => format!("/moved/{}", request.file()),
            _ => format!("{elsewhere}/{}", request.file()),
        };
        send(
            stream,
            &format!("302 Found\r\nlocation: {location}"),
            0,
            b"",
        );
    }));
    fetch(&user.hub(&[("HF_TOKEN", "secret\n")])).unwrap();
    let tokens = |mock: &Mock| Vec::from_iter(mock.requests().into_iter().map(|r| r.authorization));
    assert_eq!(tokens(&user.mock), vec![Some("Bearer secret".into()); 6]);
    assert_eq!(tokens(&storage), [None, None, None]);
}

#[test]
fn a_stored_token_is_sent_but_does_not_bar_a_public_model() {
    let user = User::of(Mock::start(|request, stream| match request.authorization {
        Some(_) => send(stream, "401 Unauthorized", 0, b""),
        None => serve(request, stream),
    }));
    put(
        &user.home.path().join(".cache/huggingface"),
        "token",
        b"expired\n",
    );
    fetch(&user.hub(&[])).unwrap();
    assert_eq!(
        user.mock.requests()[0].authorization.as_deref(),
        Some("Bearer expired")
    );
}
