//! Reading, finding and atomically writing files.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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

/// Writes a file whole or not at all. A link is followed, and the permissions are kept.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let attempt = || {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let existing = fs::metadata(&real).ok();
        // A rename would replace a device such as /dev/stdout instead of writing to it.
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return fs::write(path, bytes);
        }
        let staged = stage(&real, bytes)?;
        if let Some(existing) = existing {
            staged.as_file().set_permissions(existing.permissions())?;
        }
        staged.persist(real).map(drop).map_err(|error| error.error)
    };
    attempt().map_err(|error| io_error("write", path, &error))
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
/// Hidden folders and build folders are not searched. Finding none is an error.
pub fn find_tests(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut found = Vec::new();
    for path in paths {
        if !fs::metadata(path).map_err(|error| io_error("read", path, &error))?.is_dir() {
            found.push(path.clone());
            continue;
        }
        let inside = find_in_folder(path)?;
        if inside.is_empty() {
            return Err(Error::new(format!(
                "there are no .caret files in the folder {}",
                path.display()
            )));
        }
        found.extend(inside);
    }
    let mut seen = std::collections::HashSet::new();
    found.retain(|path| seen.insert(absolute(path)));
    Ok(found)
}

/// The `.caret` files in and below `folder`, which may be none.
pub fn find_in_folder(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    find_by_extension(folder, &["caret"])
}

pub(crate) fn find_by_extension(
    folder: &Path,
    extensions: &[impl AsRef<OsStr>],
) -> Result<Vec<PathBuf>, Error> {
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let built = name == "node_modules"
            || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() == 0 || !name.starts_with('.') && !built
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(wanted) {
        let entry = entry
            .map_err(|error| Error::new(format!("cannot search {}: {error}", folder.display())))?;
        let path = entry.path();
        if extensions.iter().any(|it| has_extension(path, it)) && !path.is_dir() {
            found.push(path.strip_prefix(".").unwrap_or(path).to_owned());
        }
    }
    Ok(found)
}
