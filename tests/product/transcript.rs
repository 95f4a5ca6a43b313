//! All that a user reads from one command, held against a file in `transcripts/`.
//!
//! After a change of wording, `INSTA_UPDATE=always cargo test --test product` writes the files
//! again, and `git diff` shows what users will now read.

use std::cell::Cell;
use std::sync::LazyLock;

use regex::Regex;

use crate::project::Ran;

/// What differs from run to run, and what stands for it.
const VARYING: [(&str, &str); 12] = [
    (r"(?m)\(\d+\.\d s\)$", "([time])"),
    // A slow machine logs its progress.
    (r"(?m)^\[\d+/\d+\] (running|reading) .*\n", ""),
    (r"\d{4}-\d\d-\d\d \d\d:\d\d UTC", "[date]"),
    (r"[^\s']*gold päth \w{6}", "[folder]"),
    (r"\[folder\]\\", "[folder]/"),
    (r"goldpath-\w{6}/", "[scratch]/"),
    (r"goldpath-review-\w{6}", "[page]"),
    (r"SHA256:[\w+/]{43}", "[fingerprint]"),
    (r"AAAA[\w+/=]+", "[key]"),
    (r"reviews/[0-9a-f]{64}", "reviews/[hash]"),
    (r"\b[0-9a-f]{40}\b", "[commit]"),
    (r"goldpath \d+\.\d+\.\d+(, \w+ \w+)?", "goldpath [version]"),
];

fn steady(stream: &str) -> String {
    static FILTERS: LazyLock<[(Regex, &str); VARYING.len()]> =
        LazyLock::new(|| VARYING.map(|(pattern, mark)| (Regex::new(pattern).unwrap(), mark)));
    FILTERS
        .iter()
        .fold(stream.to_owned(), |text, (pattern, mark)| {
            pattern.replace_all(&text, *mark).into_owned()
        })
}

thread_local! {
    /// Each test runs in a thread of its own, which has its name.
    static COUNT: Cell<u32> = const { Cell::new(0) };
}

impl Ran {
    /// The Nth call in `module::test` is held against `transcripts/module/test-N.snap`.
    #[track_caller]
    pub fn matches_transcript(&self) -> &Self {
        let mut text = format!("exit {}\n", self.code.expect("it was killed"));
        for (name, stream) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            let stream = steady(stream);
            if !stream.is_empty() {
                text += &format!("----- {name}\n{stream}");
            }
        }
        let thread = std::thread::current();
        let (module, test) = thread.name().unwrap().rsplit_once("::").unwrap();
        COUNT.set(COUNT.get() + 1);
        // Shown only if the test fails, when insta would name this file as the place.
        println!(
            "transcript {} is from {}",
            COUNT.get(),
            std::panic::Location::caller()
        );
        insta::with_settings!({
            snapshot_path => format!("transcripts/{}", module.replace("::", "/")),
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, {
            insta::assert_snapshot!(format!("{test}-{}", COUNT.get()), text);
        });
        self
    }
}
