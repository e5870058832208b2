//! Reading, finding and atomically writing files.

use std::collections::{HashSet, VecDeque};
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use caretcheck_core::{Encoding, Error, read_file};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

fn io_error(action: &str, path: &Path, error: &io::Error) -> Error {
    Error::new(format!("cannot {action} {}: {error}", path.display()))
}

pub fn read_text(path: &Path) -> Result<(String, Encoding), Error> {
    let bytes = read_file(path).map_err(|error| io_error("read", path, &error))?;
    Encoding::decode(bytes).map_err(|error| error.within(path.display()))
}

/// Writes a file whole or not at all. A link is followed, the owner and the permissions are kept,
/// and a read-only file is an error.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let attempt = || {
        // A rename would replace a device such as /dev/stdout instead of writing to it.
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return fs::write(path, bytes);
        }
        let real = written_by(path);
        put_in_place(stage(&real, bytes)?, &real)
    };
    attempt().map_err(|error| io_error("write", path, &error))
}

/// The last half of [`write`], for a file from [`stage`]. `real` comes from [`written_by`].
pub fn put_in_place(staged: NamedTempFile, real: &Path) -> io::Result<()> {
    if let Ok(existing) = fs::metadata(real) {
        if existing.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        // Only root can give a file away. Others keep its owner by writing into the file itself.
        if copy_owner(&existing, staged.path()).is_err()
            && let Ok(mut file) = fs::File::options().write(true).open(real)
        {
            let length = io::copy(&mut staged.reopen()?, &mut file)?;
            return file.set_len(length).and_then(|()| file.sync_all());
        }
        staged.as_file().set_permissions(existing.permissions())?;
    }
    staged.persist(real).map(drop).map_err(|error| error.error)
}

/// Gives the file at `path` the owner and the group of another.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn copy_owner(other: &fs::Metadata, path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, chown};
        let own = fs::metadata(path)?;
        if (own.uid(), own.gid()) != (other.uid(), other.gid()) {
            chown(path, Some(other.uid()), Some(other.gid()))?;
        }
    }
    Ok(())
}

/// Whether nobody has the permission to write it. Root could all the same, and so could a rename.
pub fn is_read_only(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|it| it.permissions().readonly())
}

/// An error if a user's file is read-only, for everyone or just for this user.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    if is_read_only(path)
        || path.is_file() && fs::File::options().write(true).open(path).is_err_and(is_denied)
    {
        return Err(Error::new(format!(
            "{} was left alone, since it is read-only",
            path.display()
        )));
    }
    Ok(())
}

/// The file that writing to `path` makes or replaces. Unlike [`absolute`], this also follows a link
/// to what does not exist yet, and a `..` after a missing folder.
pub fn written_by(path: &Path) -> PathBuf {
    fn resolve(path: &Path, links_left: &mut u32) -> PathBuf {
        let mut real = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(part);
            if let (1.., Ok(target)) = (*links_left, real.read_link()) {
                *links_left -= 1;
                real.pop();
                real = resolve(&real.join(target), links_left);
            }
        }
        real
    }
    // Links can form a loop. Linux gives up after as many.
    absolute(&resolve(&absolute(path), &mut 40))
}

/// Like [`write`], but leaves an existing file alone. False when there was one.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<bool, Error> {
    let staged = stage(path, bytes).map_err(|error| io_error("write", path, &error))?;
    match staged.persist_noclobber(path) {
        Ok(_) => Ok(true),
        Err(error) if error.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(io_error("write", path, &error.error)),
    }
}

/// Makes other runs wait, between reading a file in the folder of `path` and writing it back, until
/// the result is dropped. The system frees the lock of a killed run. None where it has no such locks.
pub fn lock_folder_of(path: &Path) -> Option<fs::File> {
    let folder = folder_of(&absolute(path));
    fs::create_dir_all(&folder).ok()?;
    fs::File::open(folder).ok().filter(|folder| folder.lock().is_ok())
}

/// A hidden file beside `path` that starts with `bytes`, to be renamed to it when whole.
pub fn stage(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = folder_of(path);
    fs::create_dir_all(&folder)?;
    let mut builder = tempfile::Builder::new();
    // As for any new file, less the umask. A temporary file is private by default.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut staged = builder.prefix(".caretcheck-").tempfile_in(folder)?;
    staged.write_all(bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}

/// In any letter case.
pub fn has_extension(path: &Path, extension: impl AsRef<OsStr>) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The absolute folder that holds `path`.
pub fn folder_of(path: &Path) -> PathBuf {
    absolute(path.parent().unwrap_or(path))
}

/// Without links or `..`, as far as the path exists.
pub fn absolute(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
    let resolved = path.ancestors().find_map(|existing| {
        let missing = path.strip_prefix(existing).ok()?;
        Some(existing.canonicalize().ok()?.components().chain(missing.components()).collect())
    });
    resolved.unwrap_or(path)
}

/// How a file in `folder` should name `path`. Both are absolute.
pub fn relative(path: &Path, folder: &Path) -> PathBuf {
    // Paths that share only the root will not be moved together.
    if folder.components().nth(1) != path.components().nth(1) {
        return path.to_owned();
    }
    match pathdiff::diff_paths(path, folder) {
        Some(relative) if relative.as_os_str().is_empty() => ".".into(),
        Some(relative) => relative,
        None => path.to_owned(),
    }
}

/// The files named, and the `.caret` files in the folders named, each once and in a stable order.
/// Linked folders are searched, but not hidden ones or build folders. Finding none is an error.
pub fn find_tests(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    find_tests_or(paths, &[])
}

/// Like [`find_tests`], but a folder with no `.caret` file gives those with the `other` extensions.
pub fn find_tests_or(paths: &[PathBuf], other: &[&OsStr]) -> Result<Vec<PathBuf>, Error> {
    let mut found = Vec::new();
    for path in paths {
        if !fs::metadata(path).map_err(|error| io_error("read", path, &error))?.is_dir() {
            found.push(path.clone());
            continue;
        }
        let mut inside = find_in_folder(path)?;
        if inside.is_empty() {
            inside = find_by_extension(path, other)?;
        }
        if inside.is_empty() {
            return Err(Error::new(format!(
                "there are no .caret files in the folder {}",
                path.display()
            )));
        }
        found.extend(inside);
    }
    let mut seen = HashSet::new();
    found.retain(|path| seen.insert(absolute(path)));
    Ok(found)
}

/// The `.caret` files in and below `folder`, which may be none.
pub fn find_in_folder(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    find_by_extension(folder, &["caret"])
}

/// The links in and below `folder` that lead nowhere, and so may stand for tests that cannot be found.
pub fn broken_links(folder: &Path) -> Vec<PathBuf> {
    let links = walk(folder, |entry| entry.path_is_symlink() && !entry.path().exists());
    links.unwrap_or_default()
}

pub(crate) fn find_by_extension(
    folder: &Path,
    extensions: &[impl AsRef<OsStr>],
) -> Result<Vec<PathBuf>, Error> {
    walk(folder, |entry| extensions.iter().any(|it| has_extension(entry.path(), it)))
}

/// The files that `wanted` picks. Each folder is searched once, and linked ones last, so that a file
/// goes by its own path where it has one.
fn walk(folder: &Path, wanted: impl Fn(&walkdir::DirEntry) -> bool) -> Result<Vec<PathBuf>, Error> {
    let (mut found, mut searched) = (Vec::new(), HashSet::new());
    let (top, mut roots) = (absolute(folder), VecDeque::from([folder.to_owned()]));
    while let Some(root) = roots.pop_front() {
        let is_searched = |entry: &walkdir::DirEntry| {
            let (name, path) = (entry.file_name().to_string_lossy(), entry.path());
            let is_folder = entry.file_type().is_dir() || entry.path_is_symlink() && path.is_dir();
            let built = name == "node_modules" || is_folder && path.join("CACHEDIR.TAG").exists();
            if entry.depth() > 0 && (name.starts_with('.') || built) {
                return false;
            }
            !entry.file_type().is_dir() || searched.insert(absolute(path))
        };
        // With a slash at its end, a link is taken for the folder that it leads to.
        let root = if root.is_dir() { root.join("") } else { root };
        for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_searched) {
            let entry = entry.map_err(|error| {
                Error::new(format!("cannot search {}: {error}", folder.display()))
            })?;
            let path = entry.path();
            if entry.depth() > 0 && entry.path_is_symlink() && path.is_dir() {
                // A link back up would take in all that lies around the folder.
                if !top.starts_with(absolute(path)) {
                    roots.push_back(path.to_owned());
                }
            } else if !entry.file_type().is_dir() && wanted(&entry) {
                found.push(path.strip_prefix(".").unwrap_or(path).to_owned());
            }
        }
    }
    Ok(found)
}
