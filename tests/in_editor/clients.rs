//! The language server under Neovim's own client and under Eglot. A script in each editor does the
//! same things to the same file, and prints what the user would see.

use pretty_assertions::assert_eq;

use super::{emacs_package, install_plugin, run_in};
use crate::support::{Project, debian_package, editor, repo};

/// With `HOP` for a command that moves one character, and `TYPO` for its name misspelt.
const TESTS: &str = r#"cases HOP
  "😀|ab" -> "😀|ab"
  "|éa"   -> ?

test two
      "|ab"
  run TYPO
  "a|b"
"#;

/// What each script prints, with the place of the definition as `PLACE`.
const SEEN: &str = r#"outline: HOP, two
hover before a run: nothing
failure on: "😀|ab"
warning on: TYPO
hover: Hop on.
definition: PLACE
completion: HOP
fixed: run HOP
filled in: "|éa"   -> "é|a"
undone: "|éa"   -> ?
blessed: "😀|ab" -> "😀a|b"
formatted: [  "|ab"]
"#;

fn named(text: &str, hop: &str, typo: &str) -> String {
    text.replace("HOP", hop).replace("TYPO", typo)
}

#[test]
fn neovim_s_client_checks_runs_and_edits() {
    let Some(neovim) = editor("nvim") else { return };
    let plugin = "local function hop()\n  vim.cmd('normal! l')\nend\n\
        vim.keymap.set('n', 'ghop', hop, { desc = 'Hop on.' })\n";
    let project = Project::with(&[
        ("caretcheck.toml", "[targets.project]\nkind = 'nvim'\nload = 'hop.lua'\n"),
        ("hop.lua", plugin),
        ("a b.caret", &named(TESTS, "ghop", "ghpo")),
    ]);
    install_plugin(&project, "data/nvim/site");
    let script = format!("luafile {}", repo("tests/in_editor/neovim-client.lua"));
    let run = run_in(&project, &neovim, &["--headless", "-n", "a b.caret", "-c", &script]);
    let expected = named(SEEN, "ghop", "ghpo").replace("PLACE", "hop.lua:1");
    assert_eq!(run.stdout, expected, "{}", run.stderr);
}

#[test]
fn neovim_needs_only_the_lines_in_the_manual() {
    let Some(neovim) = editor("nvim") else { return };
    let project = Project::with(&[("a.caret", "tset a")]);
    let has_config = "lua io.write(tostring(vim.lsp.config ~= nil))";
    if run_in(&project, &neovim, &["--clean", "--headless", "-c", has_config, "-c", "q"]).stdout
        != "true"
    {
        crate::support::say_skipped::<()>("those lines are for Neovim 0.11 and later");
        return;
    }
    let print = "lua vim.wait(60000, function() return vim.diagnostic.get(0)[1] ~= nil end) \
        io.write(vim.diagnostic.get(0)[1].message)";
    let init = repo("tests/in_editor/without-plugin.lua");
    let args = ["--headless", "-n", "-u", &init, "a.caret", "-c", print, "-c", "q"];
    run_in(&project, &neovim, &args).says("did you mean `test`?");
}

#[test]
fn eglot_in_emacs_checks_runs_and_edits() {
    let Some(emacs) = editor("emacs") else { return };
    let project = Project::with(&[
        ("caretcheck.toml", "[targets.project]\nkind = 'emacs'\nload = 'hop.el'\n"),
        ("hop.el", "\n(defun my-hop ()\n  \"Hop on.\"\n  (interactive)\n  (forward-char))\n"),
        ("a b.caret", &named(TESTS, "my-hop", "my-hpo")),
    ]);
    let mut args = vec!["-Q".to_owned(), "--batch".into(), "-L".into(), emacs_package()];
    // Emacs 28 does not come with Eglot.
    if run_in(&project, &emacs, &["-Q", "--batch", "-l", "eglot"]).status != Some(0) {
        for name in ["eglot", "project", "xref"] {
            let Some(folder) = debian_package(name) else { return };
            args.extend(["-L".into(), folder]);
        }
    }
    args.extend(["-l".into(), repo("tests/in_editor/eglot-client.el")]);
    let run = run_in(&project, &emacs, &args.iter().map(String::as_str).collect::<Vec<_>>());
    let expected = named(SEEN, "my-hop", "my-hpo").replace("PLACE", "hop.el:2");
    assert_eq!(run.stdout, expected, "{}", run.stderr);
}
