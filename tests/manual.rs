//! The README and `docs/`: their examples work, their links resolve and their flags exist.
//! `docs/architecture.md` says how a page marks its examples.

mod page;

use std::path::{Path, PathBuf};

use crate::support::{Project, debian_package, editor, repo, verbs};
use page::{Example, Page, Role};

fn pages() -> Vec<PathBuf> {
    let docs = std::fs::read_dir(repo("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    docs.chain([repo("README.md").into()]).collect()
}

fn read(path: &Path) -> Page {
    Page::parse(&std::fs::read_to_string(path).unwrap())
}

#[test]
fn the_examples_work() {
    let check = |path: &Path| {
        let page = read(path);
        let needed = ["emacs", "nvim", "vim", "kak", "helix"]
            .into_iter()
            .filter(|editor| page.runs_with(editor));
        if needed.map(editor).any(|program| program.is_none()) {
            return None;
        }
        if page.runs_with("paredit") {
            debian_package("paredit")?;
        }
        if page.runs_with("codemirror") {
            crate::codemirror::with_browser(&[])?;
        }
        follow(&page).err().map(|fault| format!("{}:{fault}", path.display()))
    };
    let pages = pages();
    let faults: Vec<String> = std::thread::scope(|scope| {
        let threads = pages.iter().map(|path| {
            let named = std::thread::Builder::new().name(path.display().to_string());
            named.spawn_scoped(scope, || check(path)).unwrap()
        });
        let threads: Vec<_> = threads.collect();
        threads.into_iter().filter_map(|thread| thread.join().unwrap()).collect()
    });
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

/// Does what the page says, as a reader would, up to the first fault.
fn follow(page: &Page) -> Result<(), String> {
    let project = &Project::with(&[]);
    let (mut printed, mut unused_file) = (String::new(), None);
    for Example { line, language, role, text } in &page.examples {
        let at = |fault: String| format!("{line}: {fault}");
        match role {
            Role::File(name) => {
                project.write(name, text);
                unused_file = Some(at(format!("nothing is run after {name} is written")));
            }
            Role::Commands { status } => {
                (printed, unused_file) = (run(project, text, *status).map_err(at)?, None);
            }
            Role::Tests => {
                project.write("example.caret", text);
                run(project, "caretcheck test example.caret", 0).map_err(at)?;
                std::fs::remove_file(project.path("example.caret")).unwrap();
                unused_file = None;
            }
            Role::Output => shows(&printed, text, language).map_err(at)?,
            Role::Excerpt(path) => {
                let source = std::fs::read_to_string(repo(path)).unwrap_or_default();
                if !source.contains(text) {
                    return Err(at(format!("this is no part of {path}")));
                }
            }
            Role::NotRun if language == "caret" => {
                caretcheck_format::parse(text).map_err(|errors| at(errors[0].message.clone()))?;
            }
            Role::NotRun => {}
            Role::Unmarked => {
                return Err(at("mark this example as docs/architecture.md describes".into()));
            }
        }
    }
    unused_file.map_or(Ok(()), Err)
}

/// Runs each line, and gives all that they printed. Those before the last must succeed.
fn run(project: &Project, lines: &str, last_status: i32) -> Result<String, String> {
    let (mut printed, mut lines) = (String::new(), lines.lines().peekable());
    while let Some(line) = lines.next() {
        let status = if lines.peek().is_some() { 0 } else { last_status };
        let ran = project.shell(&format!("exec 2>&1; {line}"));
        if ran.status != Some(status) {
            return Err(format!("`{line}` gave {:?}, not {status}:\n{}", ran.status, ran.stdout));
        }
        printed += &ran.stdout;
    }
    Ok(printed)
}

/// Each line of `shown`, less what `…` stands for, comes in `printed` in that order.
fn shows(printed: &str, shown: &str, language: &str) -> Result<(), String> {
    let bare = |text: &str| match language {
        "json" => text.split_whitespace().collect(),
        _ => text.to_owned(),
    };
    let all = bare(printed);
    let mut rest = all.as_str();
    for part in shown.split(['\n', '…']).map(str::trim) {
        let found = rest.split_once(&bare(part));
        rest = found.ok_or_else(|| format!("`{part}` is not in its place in:\n{printed}"))?.1;
    }
    Ok(())
}

#[test]
fn a_page_that_is_wrong_is_caught() {
    let tried = "```sh\ncaretcheck try std '|a' forward_word\n```\n<!-- output -->\n";
    for (text, fault) in [
        ("```sh\ncaretcheck tset\ntrue\n```", "1: `caretcheck tset` gave Some(2), not 0"),
        ("<!-- exits 1 -->\n```sh\ntrue\n```", "gave Some(0), not 1"),
        ("<!-- run: false -->", "gave Some(1), not 0"),
        (&format!("{tried}```\n\"|a\"\n```"), "5: `\"|a\"` is not in its place"),
        (&format!("{tried}```\n|\na\n```"), "`a` is not in its place"),
        ("```caret\ncases forward_word\n\"|a\" -> unchanged\n```", "gave Some(1)"),
        ("<!-- not run: slow -->\n```caret\ntest t\n\"a\"\n```", "no caret"),
        ("<!-- file: a.toml -->\n```toml\n```", "nothing is run after a.toml"),
        ("<!-- from: Cargo.toml -->\n```toml\n[nothing]\n```", "no part of Cargo.toml"),
        ("```toml\na = 1\n```", "mark this example"),
        ("<!-- not run: -->\n```sh\nfalse\n```", "mark this example"),
    ] {
        let found = follow(&Page::parse(text)).unwrap_err();
        assert!(found.contains(fault), "no `{fault}` in: {found}");
    }
}

#[test]
fn the_links_resolve_and_the_readme_has_every_page() {
    let mut broken = Vec::new();
    let readme = read(repo("README.md").as_ref());
    for path in pages() {
        for link in read(&path).links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor = || read(&target).anchors.iter().any(|known| known == anchor);
            if !(target.exists() && (anchor.is_empty() || has_anchor())) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
        if !path.ends_with("README.md") && !readme.links.iter().any(|link| path.ends_with(link)) {
            broken.push(format!("the README has no link to {}", path.display()));
        }
    }
    assert_eq!(broken, [""; 0]);
}

/// In code spans, which tables and prose are full of and which cannot be run.
#[test]
fn the_flags_that_are_named_exist() {
    let project = Project::with(&[]);
    let help = |verb: &str| project.run(&[verb, "--help"]).exits(0).stdout;
    let helps: Vec<_> = verbs().into_iter().map(|verb| (help(&verb), verb)).collect();
    let mut unknown = Vec::new();
    for path in pages() {
        for span in read(&path).spans {
            let words = span.strip_prefix("caretcheck ").unwrap_or(&span).split_whitespace();
            let first = words.clone().next().unwrap_or_default();
            let meant = helps.iter().filter(|(_, verb)| first == verb || first.starts_with("--"));
            let known: Vec<_> = meant.flat_map(|(help, _)| help.split_whitespace()).collect();
            let mut flags = words.filter(|word| word.starts_with("--"));
            if !known.is_empty() && flags.any(|flag| !known.contains(&flag)) {
                unknown.push(format!("{}: {span}", path.display()));
            }
        }
    }
    assert_eq!(unknown, [""; 0]);
}
