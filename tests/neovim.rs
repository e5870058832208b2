//! The suites in corpus/neovim, on a real Neovim.

use crate::support::{Project, editor, repo};

#[test]
fn the_suites_pass() {
    if editor("nvim").is_some() {
        let args = ["test", "--json", &repo("corpus/neovim")];
        let report = Project::with(&[]).run(&args).exits(0).json();
        assert_eq!([&report["failed"], &report["skipped"], &report["xfailed"]], [0, 1, 3]);
    }
}

#[test]
fn a_refused_start_is_named_with_its_place() {
    if editor("nvim").is_some() {
        let project =
            Project::with(&[("a.caret", "target nvim\ntest t\n\"ab|\"\nrun b\n\"|ab\"\n")]);
        project.run(&["test", "a.caret"]).exits(2).says("a.caret:").says("at the end of a line");
    }
}

#[test]
fn a_plugin_is_found_in_a_folder_with_an_awkward_name() {
    if editor("nvim").is_some() {
        let project = Project::with(&[
            ("my [a], é/plugin/a.lua", "vim.keymap.set('n', 'Q', require('a'))"),
            ("my [a], é/lua/a.lua", "return 'x'"),
            ("a.caret", "target nvim\ncases Q\n\"|ab\" -> \"|b\"\n"),
        ]);
        project.run(&["test", "a.caret", "--load", "my [a], é"]).exits(0);
    }
}

const WRAP: &str = "
    function _G.wrap() vim.fn.setline('.', vim.fn.nr2char(vim.fn.getchar()) .. vim.fn.getline('.')) end
    return { setup = function()
      vim.keymap.set({ 'n', 'x' }, 'Q', '<Cmd>set operatorfunc=v:lua.wrap<CR>g@')
    end }";

#[test]
fn init_then_fuzz_runs_an_operator_whole() {
    if editor("nvim").is_some() {
        let project = Project::with(&[("lua/wrap.lua", WRAP)]);
        project.run(&["init", "nvim", "--load", "."]).exits(0);
        project.run(&["commands", "project", "Q"]).says("Q(count, motion, char)");
        project.run(&["fuzz", "project", "--cases", "60", "-v"]).exits(0).says("edited the text");
    }
}

#[test]
fn configured_parameters_replace_those_that_were_found() {
    if editor("nvim").is_some() {
        let config = "[targets.project]\nkind = 'nvim'\nload = '.'\n\
                      prelude = \"require('wrap').setup()\"\n\
                      [targets.project.docs.Q]\nparams = ['keys [\"l*\"]']\n";
        let project = Project::with(&[("lua/wrap.lua", WRAP), ("caretcheck.toml", config)]);
        project.run(&["commands", "project", "Q"]).says("Q(count, keys)");
        project
            .run(&["fuzz", "project", "Q", "--cases", "30", "-v"])
            .exits(0)
            .says("edited the text");
    }
}
