//! A target as it was at a git commit. The work tree and its index are only read.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use caretcheck_core::Error;
use tempfile::TempDir;

use crate::files::{absolute, folder_of};
use crate::spec::{Configured, Kind, TargetSpec};

/// A copy of a commit's files, which goes when this is dropped.
pub struct Revision {
    /// Today's settings, with the files of the commit.
    pub spec: TargetSpec,
    /// The commit's short hash.
    pub commit: String,
    /// The files that git does not track, so that both targets have today's.
    pub untracked: Vec<PathBuf>,
    _copy: TempDir,
}

/// Where a file of the target is to be found for the old one.
enum Place {
    InCommit(PathBuf),
    /// It is tracked, and the commit does not have it.
    Added,
    Untracked,
    /// It is outside the repository, or in another one within it.
    Elsewhere,
}

impl Revision {
    pub fn of(today: &TargetSpec, revision: &str) -> Result<Self, Error> {
        let root = repository_of(today)?;
        let wanted = format!("{revision}^{{commit}}");
        let verify = ["rev-parse", "--verify", "--short", "--end-of-options", &wanted];
        let commit = output(&mut git(&root, verify)).map_err(|_| {
            Error::new(format!("the repository {} has no commit `{revision}`", root.display()))
        })?;
        let copy = tempfile::Builder::new().prefix("caretcheck-").tempdir();
        let copy =
            copy.map_err(|it| Error::new(format!("cannot make a temporary folder: {it}")))?;
        let old_root = absolute(copy.path()).join(root.file_name().unwrap_or("root".as_ref()));
        check_out(&root, &commit, &old_root, &copy.path().join(".index"))?;

        let (mut untracked, mut found) = (Vec::new(), false);
        let mut old = |path: &Path| match place(path, &root, &old_root) {
            Place::InCommit(old) => {
                found = true;
                Some(old)
            }
            Place::Added => None,
            Place::Untracked => {
                untracked.push(path.to_owned());
                Some(path.to_owned())
            }
            Place::Elsewhere => Some(path.to_owned()),
        };
        let missing = |path: &Path| Error::new(format!("{commit} has no {}", path.display()));
        let loads = today.all_loads().iter().filter_map(|load| old(load)).collect();
        let kind = match &today.kind {
            Kind::Rhai(Some(library)) => {
                Kind::Rhai(Some(old(library).ok_or_else(|| missing(library))?))
            }
            Kind::Program { argv, folder } => {
                let mut old_argv = argv.clone();
                for (word, path) in named_files(argv, folder) {
                    old_argv[word] =
                        old(&path).ok_or_else(|| missing(&path))?.display().to_string();
                }
                // A program that names no file, such as `cargo run`, finds them in its folder.
                let folder = match place(folder, &root, &old_root) {
                    _ if old_argv == *argv && named_files(argv, folder).is_empty() => old(folder),
                    Place::InCommit(old) => Some(old),
                    _ => None,
                }
                .unwrap_or_else(|| folder.clone());
                Kind::Program { argv: old_argv, folder }
            }
            other => other.clone(),
        };
        if !found {
            return Err(Error::new(format!(
                "{commit} has none of the target's files, so there is nothing to compare with; \
                 a program that must be built needs a command that builds it, such as `cargo run`"
            )));
        }
        // Today's contracts may name commands that the commit does not have.
        let configured = today.configured.as_deref().map(|Configured { name, file, entry }| {
            let mut entry = entry.clone();
            (entry.load, entry.docs) = Default::default();
            Arc::new(Configured { name: name.clone(), file: file.clone(), entry })
        });
        let spec = TargetSpec { kind, configured, loads, coverage: None, ..today.clone() };
        Ok(Self { spec, commit, untracked, _copy: copy })
    }
}

/// The words of a command line that name files, by their index.
fn named_files(argv: &[String], folder: &Path) -> Vec<(usize, PathBuf)> {
    let paths = argv.iter().enumerate().filter(|(at, word)| *at > 0 || word.contains('/'));
    paths.map(|(at, word)| (at, folder.join(word))).filter(|(_, path)| path.is_file()).collect()
}

/// That of the working folder, if it has any of the target's files. Otherwise that of the last one
/// which is in any, since dependencies are loaded first.
fn repository_of(spec: &TargetSpec) -> Result<PathBuf, Error> {
    let mut paths = spec.all_loads();
    match &spec.kind {
        Kind::Rhai(Some(library)) => paths.push(library.clone()),
        Kind::Program { argv, folder } => {
            paths.push(folder.clone());
            paths.extend(named_files(argv, folder).into_iter().map(|(_, path)| path));
        }
        _ => {}
    }
    let Some(last) = paths.last() else {
        return Err(Error::new("the target loads no files, so it is the same at every commit"));
    };
    let roots: Vec<PathBuf> = paths.iter().filter_map(|path| root_of(path).ok()).collect();
    let here = root_of(Path::new(".")).ok().filter(|here| roots.contains(here));
    here.or(roots.last().cloned()).map_or_else(|| root_of(last), Ok)
}

fn root_of(path: &Path) -> Result<PathBuf, Error> {
    let folder = if path.is_dir() { path.to_owned() } else { folder_of(path) };
    let root = output(&mut git(&folder, ["rev-parse", "--show-toplevel"]));
    Ok(absolute(root.map_err(|error| error.within(folder.display()))?.as_ref()))
}

fn place(path: &Path, root: &Path, old_root: &Path) -> Place {
    let path = absolute(path);
    let inside = path.strip_prefix(root).ok().filter(|_| root_of(&path).is_ok_and(|it| it == root));
    let Some(inside) = inside else { return Place::Elsewhere };
    let ask = ["--literal-pathspecs", "ls-files", "--error-unmatch", "--"];
    match old_root.join(inside).components().collect::<PathBuf>() {
        old if old.exists() => Place::InCommit(old),
        _ if output(git(root, ask).arg(&path)).is_ok() => Place::Added,
        _ => Place::Untracked,
    }
}

/// `git archive` would leave out what is marked `export-ignore`, and a second work tree would be
/// registered in the repository.
fn check_out(root: &Path, commit: &str, to: &Path, index: &Path) -> Result<(), Error> {
    let whole = ["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"];
    output(git(root, whole).args(["read-tree", commit]).env("GIT_INDEX_FILE", index))?;
    let mut copy = git(root, whole);
    copy.args(["checkout-index", "--all", "--prefix"]).arg(to.join(""));
    output(copy.env("GIT_INDEX_FILE", index)).map(drop)
}

fn git(folder: &Path, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut git = Command::new("git");
    // A hook is given these, with paths that hold only in its own folder.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(variable);
    }
    git.arg("-C").arg(folder).args(args).stdin(Stdio::null());
    git
}

fn output(git: &mut Command) -> Result<String, Error> {
    let ran = git.output().map_err(|error| Error::new(format!("cannot run git: {error}")))?;
    if !ran.status.success() {
        let said = String::from_utf8_lossy(&ran.stderr);
        return Err(Error::new(said.trim().trim_start_matches("fatal: ")));
    }
    Ok(String::from_utf8_lossy(&ran.stdout).trim_end_matches('\n').to_owned())
}
