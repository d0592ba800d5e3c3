//! Progress bars and messages on standard error. Bars are drawn only on a terminal.

use std::fmt::Display;
use std::io::Write;
use std::sync::OnceLock;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when that is closed.
pub fn note(message: impl Display) {
    let _ = std::io::stderr().write_all(format!("{message}\n").as_bytes());
}

/// A bar over `total` steps with the time left, or a spinner when the total is unknown. Its
/// message stands to the right; it disappears when dropped. Print beside it inside `suspend`.
pub fn bar(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (
            ProgressBar::new(total),
            "{bar:24} {percent:>3}%, {eta} left  {wide_msg}",
        ),
        None => (ProgressBar::no_length(), "{spinner} {elapsed}  {wide_msg}"),
    };
    let style = ProgressStyle::with_template(template).expect("the templates above are valid");
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}

/// A callback for downloads, which takes the bytes done and their total. Its bar appears with the
/// first call, so that a cached file shows none.
pub fn download() -> impl Fn(u64, u64) + Send + Sync {
    let shown = OnceLock::new();
    move |done, total| {
        let bar = shown.get_or_init(|| {
            note("fetching the encoder from the Hugging Face hub; it is kept for later runs");
            bar(Some(total))
        });
        bar.set_message(format!("downloading {} MB", total.div_ceil(1_000_000)));
        bar.set_length(total);
        bar.set_position(done);
        if done >= total {
            bar.finish_and_clear();
        }
    }
}
