//! The editors. To add one, give it a folder in `drivers/` and a row here.

mod codemirror;
mod emacs;
#[cfg(unix)]
mod helix;
#[cfg(unix)]
mod kakoune;
mod neovim;
mod vi;
mod vim;

use crate::driver::Driver;

pub static DRIVERS: &[Driver] = &[
    emacs::DRIVER,
    neovim::DRIVER,
    vim::DRIVER,
    #[cfg(unix)]
    kakoune::DRIVER,
    #[cfg(unix)]
    helix::DRIVER,
    codemirror::DRIVER,
];

/// By its name or an alias.
pub fn driver_named(name: &str) -> Option<&'static Driver> {
    DRIVERS.iter().find(|driver| driver.name == name || driver.aliases.contains(&name))
}
