//! The library as its users meet it. Given `--serve` or `SUITE`, this program is such a user.

mod assertion;
mod fixture;
mod harness;
mod position;
mod search;
mod served;
#[path = "../../../runner/src/init/rust/adapter.rs"]
#[expect(unreachable_pub, reason = "it is written for users' crates")]
mod starter;

use std::env;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

/// A test's name and its body.
type Tests = &'static [(&'static str, fn())];

fn main() -> ExitCode {
    if let Some(suite) = env::var_os("SUITE") {
        return fixture::commands().test(suite);
    }
    if let Some(suite) = env::var_os("STARTER_SUITE") {
        return starter::commands().test(suite);
    }
    if let [_, flag, docstring] = &env::args().collect::<Vec<_>>()[..]
        && flag == "--serve"
    {
        return fixture::with_documented(docstring).serve();
    }
    let all =
        [assertion::TESTS, harness::TESTS, position::TESTS, search::TESTS, served::TESTS].concat();
    let trials = all.into_iter().map(|(name, test)| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

#[track_caller]
fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "there is no {part:?} in:\n{text}");
}
