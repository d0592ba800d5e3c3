//! The variables of `huggingface_hub`, read as it reads them.

use std::path::{Path, PathBuf};

use super::{Hub, Patience};

impl Hub {
    pub fn from_environment() -> Self {
        let user = std::env::home_dir().unwrap_or_default();
        Self::from_variables(&user, |name| std::env::var(name).ok())
    }

    /// `user` is the home folder that `~` stands for.
    pub(super) fn from_variables(user: &Path, variable: impl Fn(&str) -> Option<String>) -> Self {
        let variable = |name: &str| variable(name).and_then(trimmed);
        let path = |name: &str| {
            let path = PathBuf::from(variable(name)?);
            let expanded = path.strip_prefix("~").map(|rest| user.join(rest));
            Some(expanded.unwrap_or(path))
        };
        let is_on = |name: &str| {
            variable(name)
                .is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase()))
        };
        let caches = path("XDG_CACHE_HOME").unwrap_or_else(|| user.join(".cache"));
        let home = path("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let cache = path("HF_HUB_CACHE").or_else(|| path("HUGGINGFACE_HUB_CACHE"));
        let token_file = path("HF_TOKEN_PATH").unwrap_or_else(|| home.join("token"));
        let token = variable("HF_TOKEN")
            .or_else(|| variable("HUGGING_FACE_HUB_TOKEN"))
            .or_else(|| std::fs::read_to_string(token_file).ok().and_then(trimmed));
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        Self {
            offline_folder: home.join("rolecall"),
            download_folder: cache.as_ref().unwrap_or(&home).join("rolecall"),
            shared_cache: cache.unwrap_or_else(|| home.join("hub")),
            endpoint: endpoint.trim_end_matches('/').into(),
            token: token.filter(|_| !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")),
            offline: is_on("HF_HUB_OFFLINE"),
            patience: Patience::default(),
        }
    }
}

fn trimmed(value: String) -> Option<String> {
    Some(value.trim().to_owned()).filter(|value| !value.is_empty())
}
