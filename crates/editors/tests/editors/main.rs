//! Tests against real editors and real child processes. Those whose program is missing are
//! listed as ignored, with the reason; in CI they fail.

mod emacs;
mod emacs_packages;
#[cfg(unix)]
mod emacs_terminal;
#[cfg(unix)]
mod helix;
#[cfg(unix)]
mod helix_terminal;
#[cfg(unix)]
mod kakoune;
#[cfg(unix)]
mod kakoune_plugins;
#[cfg(unix)]
mod kakoune_terminal;
mod neovim;
mod neovim_plugins;
mod neovim_usage;
#[cfg(unix)]
mod process;
mod program;
mod support;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod vi_terminal;
mod vim;
mod vim_plugins;

fn main() -> std::process::ExitCode {
    #[cfg(unix)]
    if let [_, flag, role] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == "--play"
    {
        process::play(role);
        return std::process::ExitCode::SUCCESS;
    }
    let mut trials = Vec::new();
    #[cfg(unix)]
    trials.extend(process::trials());
    trials.extend(neovim::trials());
    trials.extend(neovim_plugins::trials());
    trials.extend(neovim_usage::trials());
    #[cfg(unix)]
    trials.extend(vi_terminal::trials());
    trials.extend(vim::trials());
    trials.extend(vim_plugins::trials());
    trials.extend(emacs::trials());
    trials.extend(emacs_packages::trials());
    #[cfg(unix)]
    trials.extend(emacs_terminal::trials());
    #[cfg(unix)]
    trials.extend(
        [kakoune::trials, kakoune_plugins::trials, kakoune_terminal::trials]
            .into_iter()
            .flat_map(|it| it()),
    );
    #[cfg(unix)]
    trials.extend(helix::trials().into_iter().chain(helix_terminal::trials()));
    trials.extend(program::trials());
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}
