//! The user's own program as a target: `cmd:PROGRAM`.

use std::ffi::OsString;
use std::path::Path;

use caretcheck_core::{Error, Target};

use crate::client::Client;
use crate::drivers::DRIVERS;
use crate::program::{Launch, Place, Program, locate};

/// Starts `argv` in `folder`, as a target that speaks the line protocol.
pub fn open_program(
    argv: &[String],
    folder: &Path,
    launch: &Launch,
) -> Result<Box<dyn Target>, Error> {
    let Some((name, args)) = argv.split_first() else {
        return Err(Error::new("`cmd:` names no program; write `cmd:PROGRAM ARG…`"));
    };
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let program = Program {
        label: format!("`{}`", argv.join(" ")),
        path: locate(Path::new(name), folder),
        args: args.iter().map(OsString::from).collect(),
        place: Place::Folder(folder.to_owned()),
        remedy: format!(
            "a program is looked for on the PATH, or as a path from {}",
            folder.display()
        ),
        needs_glob: None,
        session: None,
    };
    let mut client = Client::open(program, launch)?;
    // A program that introduces itself as `Emacs 30.1` is judged as that editor is.
    let title = client.abilities.name.split(' ').next();
    let driver = DRIVERS.iter().find(|driver| title == Some(driver.title));
    client.abilities.conventions = driver.map(|driver| driver.conventions);
    Ok(Box::new(client))
}
