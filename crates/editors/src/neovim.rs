//! Neovim, headless and without the user's configuration. The driver, in `neovim/`, does the work.

use caretcheck_core::{Error, Target};

use crate::Launch;
use crate::client::Client;
use crate::program::{Place, Program, editor_path};

/// Starts `program`, or else `$CARETCHECK_NVIM`, or else `nvim`.
pub fn open_neovim(program: Option<&str>, launch: &Launch) -> Result<Box<dyn Target>, Error> {
    let args = ["--headless", "-u", "NONE", "-i", "NONE", "-n", "-c", "luafile ../driver/main.lua"];
    let program = Program {
        label: "Neovim".to_owned(),
        path: editor_path(program, "CARETCHECK_NVIM", "nvim"),
        args: args.map(Into::into).into(),
        place: Place::Scratch { driver: DRIVER },
        remedy: "install Neovim 0.7 or later (`apt install neovim`, `brew install neovim`), \
                 or name it with the target `nvim:PROGRAM` or in CARETCHECK_NVIM"
            .to_owned(),
    };
    Ok(Box::new(Client::open(program, launch)?))
}

macro_rules! lua_files {
    ($($name:literal),* $(,)?) => {
        &[$((concat!($name, ".lua"), include_str!(concat!("drivers/neovim/", $name, ".lua")))),*]
    };
}

const DRIVER: &[(&str, &str)] = lua_files![
    "builtins",
    "case",
    "catalogue",
    "help",
    "internals",
    "keyboard",
    "main",
    "memory",
    "plain",
    "plugins",
    "positions",
    "registers",
    "reply",
    "reset",
    "scripts",
    "state",
    "steps",
];
