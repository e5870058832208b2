//! The projects whose targets may be started without being asked: a file with a folder on each line.
//!
//! It is in the user's own configuration, since nothing that comes with a project can vouch for it.

use std::path::{Path, PathBuf};

use caretcheck_core::Error;
use caretcheck_runner::files;

use crate::user_folder;

fn list_path() -> Result<PathBuf, Error> {
    Ok(user_folder("XDG_CONFIG_HOME", ".config")?.join("trusted"))
}

/// Trust in a folder does not reach a project inside it, which may be anybody's.
pub(crate) fn is_trusted(project: &Path) -> bool {
    let list = list_path().and_then(|path| files::read_text(&path)).map(|(text, _)| text);
    let is_it = |line: &str| {
        let written = Path::new(line.trim());
        let in_home = written.strip_prefix("~").ok().zip(std::env::home_dir());
        let folder = in_home.map_or(written.to_owned(), |(inside, home)| home.join(inside));
        folder.is_absolute() && files::absolute(&folder) == project
    };
    list.unwrap_or_default().lines().any(is_it)
}

/// Gives the path of the list.
pub(crate) fn trust(project: &Path) -> Result<PathBuf, Error> {
    let path = list_path()?;
    let line = project.to_str().filter(|name| !name.contains(['\n', '\r']) && name.trim() == *name);
    let line = line.ok_or_else(|| Error::new("this folder's name does not fit on a line"))?;
    let _lock = files::lock_folder_of(&path);
    if !is_trusted(project) {
        let mut list = if path.exists() { files::read_text(&path)?.0 } else { String::new() };
        if !list.is_empty() && !list.ends_with('\n') {
            list.push('\n');
        }
        files::write(&path, format!("{list}{line}\n").as_bytes())?;
    }
    Ok(path)
}
