//! The suites in corpus/vim, and each verb on a small plugin, on a real Vim.

use crate::support::{Project, editor, evil_folder, repo};

#[test]
fn the_suites_pass() {
    if editor("vim").is_some() {
        let report =
            Project::with(&[]).run(&["test", "--json", &repo("corpus/vim")]).exits(0).json();
        assert_eq!([&report["failed"], &report["skipped"], &report["xfailed"]], [0, 0, 1]);
    }
}

#[test]
fn tests_of_keys_pass_unchanged_on_neovim_and_evil() {
    let (Some(evil), Some(_), Some(_)) = (evil_folder(), editor("emacs"), editor("nvim")) else {
        return;
    };
    let project = Project::with(&[("evil-on.el", "(require 'evil) (evil-mode 1)")]);
    let test = ["test", &repo("corpus/vim/keys.caret"), "--target"];
    project.run(&[&test[..], &["nvim"]].concat()).exits(0);
    project
        .run(&[&test[..], &["emacs", "--load", &evil, "--load", "evil-on.el"]].concat())
        .exits(0);
}

const PLUGIN: &str = "
    function s:wrap(kind)
      call setline('.', getcharstr() .. getline('.'))
    endfunction
    nnoremap Q <Cmd>set operatorfunc=<SID>wrap<CR>g@
    nnoremap Zb <Cmd>call search('\\<', 'W')<CR>
    nnoremap Zo <Cmd>set list!<CR>
    nnoremap Zw <Cmd>new<CR>";

const HELP: &str = "Zb\tMove backward to the previous word.\t\t*Zb*\n";

#[test]
fn init_then_every_search_on_a_plugin_in_a_folder_with_an_awkward_name() {
    if editor("vim").is_none() {
        return;
    }
    let project =
        Project::with(&[("my [a], é/plugin/a.vim", PLUGIN), ("my [a], é/doc/a.txt", HELP)]);
    project.run(&["init", "vim", "--load", "my [a], é"]).exits(0);
    let config = project.read("caretcheck.toml");
    assert!(
        config.contains("options.\n  \"Zo\"") && config.contains("line.\n  \"Zw\""),
        "{config}"
    );
    project.run(&["test"]).exits(0);
    project.run(&["commands", "project", "Q"]).says("Q(count, motion, char)");
    let few = ["--cases", "60", "--jobs", "1"];
    project
        .run(&[&["fuzz", "project", "Q", "-v"], &few[..]].concat())
        .exits(0)
        .says("edited the text");
    project.run(&[&["audit", "project", "Zb"], &few[..]].concat()).exits(1).says("SUSPECT Zb");
}

#[test]
fn a_block_that_cuts_through_a_tab_is_no_suspect() {
    let Some(_) = editor("vim") else { return };
    let test = "test a\n  \"«a\\tb\\naa|»\"\n  with mode visual-block\n  run d\n  ?\n";
    let project = Project::with(&[("a.caret", test)]);
    project.run(&["audit", "vim", "d", "--tests", "a.caret", "-v"]).exits(0).says("only removed");
}

#[test]
fn the_edges_of_vims_own_commands_break_no_habit() {
    let Some(_) = editor("vim") else { return };
    let audit = ["audit", "vim", "[[", "dd", "das", "dit", "--cases", "250", "--seed", "1", "-v"];
    Project::with(&[]).run(&audit).exits(0).says("equals");
}

#[test]
fn keys_that_are_an_operator_and_a_motion_can_be_audited() {
    let Some(_) = editor("vim") else { return };
    let plugin = "
        function s:mark(kind)
          call setline('.', '# ' .. getline('.'))
        endfunction
        nnoremap gc <Cmd>set operatorfunc=<SID>mark<CR>g@
        xnoremap gc <Cmd>set operatorfunc=<SID>mark<CR>g@
        onoremap gc iw";
    let audit = ["audit", "vim", "gc", "dgc", "--load", "a.vim", "--cases", "30", "--seed", "1"];
    Project::with(&[("a.vim", plugin)]).run(&audit).exits(0);
}

#[test]
fn a_motion_whose_name_tells_of_case_need_not_edit() {
    let Some(_) = editor("vim") else { return };
    let project = Project::with(&[("a.vim", "nnoremap <Plug>SnakeCaseMotion_w w")]);
    project.run(&["audit", "vim", "<Plug>S*", "--load", "a.vim", "--cases", "150"]).exits(0);
}
