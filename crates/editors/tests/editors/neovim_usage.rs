//! Neovim plugins as their users meet them: what mappings read, `init`, crashes and warnings.

use std::collections::BTreeMap;
use std::fs;

use caretcheck_core::{Command, Event, Globs, Step, Target};
use caretcheck_editors::{Launch, Proposal, driver_named};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;
use tempfile::TempDir;

use crate::support::{case, check, missing_program, run, trials};

pub(crate) fn trials() -> Vec<Trial> {
    trials!(missing_program("CARETCHECK_NVIM", "nvim");
        what_a_mapping_reads_is_found_by_running_it,
        arguments_answer_what_is_read,
        a_crash_has_its_place_in_the_plugin,
        warnings_and_restarts_are_told,
        settings_are_proposed,
        a_missing_module_names_its_folder,
    )
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    // Lua shortens a long path in its messages.
    let folder = TempDir::with_prefix("a folder whose name is longer than Lua likes ").unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn open(folder: &TempDir) -> Box<dyn Target> {
    let launch = Launch { loads: vec![folder.path().into()], ..Launch::default() };
    driver_named("nvim").unwrap().open(None, &launch).unwrap()
}

const READERS: &str = r#"
    local map, fn = vim.keymap.set, vim.fn
    local function key() return fn.nr2char(fn.getchar()) end
    local function prepend(text) fn.setline('.', text .. fn.getline('.')) end
    function _G.mark()
      local char = key()
      prepend(char == 't' and fn.input('Tag: ') or char)
    end
    map({ 'n', 'x' }, '<Plug>(mark)', function()
      vim.o.operatorfunc = 'v:lua.mark'
      return 'g@'
    end, { expr = true })
    map({ 'n', 'x' }, 'Qm', '<Plug>(mark)', { desc = 'Mark it.' })
    map('n', '<Plug>(alone)', 'x')
    map('n', '<Plug>OldAlone', 'x')
    map('n', 'Qc', function()
      local old = key()
      if old:find('[([{]') and fn.getline('.'):find(old, 1, true) then
        fn.setline('.', (fn.getline('.'):gsub(vim.pesc(old), (key():gsub('%%', '%%%%')))))
      end
    end)
    map('n', 'Qe', function() if fn.getline('.') ~= '' then prepend(key()) end end)
    map('n', 'Ql', function() prepend(fn.input('Name: ')) end)
    map('n', 'Qf', 'f')
    map('n', 'Qk', function() repeat until key() == ',' prepend(',') end)
    map('n', 'Qo', 'o')
    map('n', 'Qq', '<Cmd>qall!<CR>')
    map('n', 'Qr', ';')
    map('i', '<C-B>', function() prepend(key()) end)
    map('o', 'iq', function() vim.cmd('normal! vt' .. key()) end)"#;

fn what_a_mapping_reads_is_found_by_running_it() {
    let folder = folder_with(&[("plugin/a.lua", READERS)]);
    let commands = open(&folder).commands(&Globs { only_loaded: true, ..Globs::default() });
    let commands = commands.unwrap();
    let line = |it: &Command| format!("{} {}", it.signature(), it.modes.join(" "));
    assert_eq!(
        commands.iter().map(line).collect::<Vec<_>>(),
        [
            "<Plug>(alone)(count) normal",
            "Qc(count, char, char2) normal",
            "Qe(count, nothing, char) normal",
            "Qf(count, char) normal",
            "Qk(count, char) normal",
            "Ql(count, line) normal",
            "Qm(count, motion, char) normal visual visual-line visual-block",
            "Qo(count) normal",
            "Qq(count) normal",
            "Qr(count) normal",
            "ciq(count, char) normal",
            "diq(count, char) normal",
            "i_<C-B>(char) insert",
            "yiq(count, char) normal",
        ]
    );
    let find = |name| commands.iter().find(|it| it.name == name).unwrap();
    let values = |name, at: usize| find(name).params[at].domain.as_ref().unwrap().to_string();
    assert_eq!([values("Qe", 2), values("Ql", 1)], ["char", "word"]);
    assert_eq!(values("Qc", 1), r#"["(", "[", "{", ")", "]", "}"]"#);
    assert!(values("Qm", 1).contains("2w") && values("Qm", 2).contains("thello"));
    assert_eq!(find("Qm").doc, "Mark it.");
    assert_eq!(find("Qr").needs[0], [Step::Keys("f{char}".into())]);
    assert!(find("Qo").needs.is_empty());
}

fn arguments_answer_what_is_read() {
    let folder = folder_with(&[("plugin/a.lua", READERS)]);
    let with = |name, args: &[&str]| Step::run(name, args.iter().map(|&it| it.into()).collect());
    let table = [
        (case("|ab", [run("Qm iw *")]), "|*ab"),
        (case("|ab", [run("Qm iw*")]), "|*ab"),
        (case("|ab", [run("Qm"), Step::Keys("iw*".into())]), "|*ab"),
        (case("|ab", [run("Qm")]), "|ab mode=…"),
        (case("^a|b", [with("Qm", &["", "*"])]), "|*ab…"),
        (case("^a|b", [run("Qm *")]), "|*ab…"),
        (case("|ab", [run("Qm e t em")]), "|emab"),
        (case("|ab", [run("Ql one")]), "|oneab"),
        (case("|ab", [with("Ql", &["o", "ne\r"])]), "|oneab"),
        (case("|a(", [run("Qc ( x")]), "|ax"),
        (case("|a<", [run("Qf <")]), "a|<"),
        (case("|ab", [run("Qr")]), "|ab signal: beep"),
        // These end early, and the rest would be a command.
        (case("|ab", [run("Qc ( x")]), "|ab"),
        (case("|", [with("Qe", &["", "o"])]), "|"),
        (case("|ab", [run("Qo new text")]), "ab\nnewtext| mode=…"),
    ];
    check(&mut *open(&folder), &table);
}

fn a_crash_has_its_place_in_the_plugin() {
    let folder = folder_with(&[
        (
            "plugin/a.lua",
            "vim.keymap.set('n', 'Qa', function() require('p.deep').outer() end)\n\
             vim.keymap.set('n', 'Qb', function() require('p.deep').misuse() end)",
        ),
        (
            "lua/p/deep.lua",
            "local M = {}\nfunction M.inner() error('broken') end\n\
             function M.outer() M.inner() end\n\
             function M.misuse() vim.api.nvim_buf_get_lines(0, 7, 9, true) end\nreturn M",
        ),
        (
            "autoload/p.vim",
            "function s:inner()\n  let a = [1,\n    \\ 2]\n  return nope\nendfunction\n\
             function p#outer()\n  call s:inner()\nendfunction",
        ),
    ]);
    let typing = |keys: &str| case("|a", [Step::Keys(keys.into())]);
    let in_vim = "crash 0: E121: Undefined variable: nope, at autoload/p.vim:4\n  \
                  from autoload/p.vim:7 in p#outer";
    let in_lua = "crash 0: broken, at lua/p/deep.lua:2\n  from lua/p/deep.lua:3 in outer";
    let table = [
        (typing("Qa"), &*format!("{in_lua}\n  from plugin/a.lua:1")),
        (typing("Qb"), "crash 0: Index out of bounds, at lua/p/deep.lua:4\n  from plugin/a.lua:2"),
        (typing(":call p#outer()<CR>"), in_vim),
        (typing(":call p#outer()<CR>"), in_vim),
        (case("|a", [Step::Eval("do require('p.deep').outer() end".into())]), in_lua),
    ];
    check(&mut *open(&folder), &table);
}

fn warnings_and_restarts_are_told() {
    let lua = "vim.keymap.set('n', 'Qa', function()
        vim.notify('outdated', vim.log.levels.WARN) vim.notify('news')
      end)";
    let vim = "function Warn()
        echomsg 'news'
        echohl WarningMsg | echomsg 'careful' | echohl None
      endfunction";
    // Its autocommand is no cause for a restart, and is not there for the next case.
    let lazy = "augroup lazy#group\nautocmd CmdlineEnter * call setline(1, 'late')\naugroup END\n\
                function lazy#load()\nendfunction";
    let folder =
        folder_with(&[("plugin/a.lua", lua), ("plugin/a.vim", vim), ("autoload/lazy.vim", lazy)]);
    let mut target = open(&folder);
    let keys = ["Qa", ":call lazy#load()<CR>", ":call Warn()<CR>rb", ":map Z z<CR>", "l"];
    let results = ["|ab", "|ab", "|bb", "|ab", "a|b"];
    let cases = keys.map(|keys| case("|ab", [Step::Keys(keys.into())]));
    check(&mut *target, &cases.into_iter().zip(results).collect::<Vec<_>>());
    let because = "a case changed mappings, commands, autocommands, the folder or the environment";
    assert_eq!(
        target.take_events(),
        [
            Event::Warning("outdated".into()),
            Event::Warning("careful".into()),
            Event::Restart(because.into())
        ]
    );
}

fn settings_are_proposed() {
    let module = "
        local M = { options = { keymaps = { enabled = false } } }
        function M.setup(given)
          if not (given and given.keymaps and given.keymaps.enabled) then return end
          for keys, action in pairs({
            Qa = 'x', Qb = '<Cmd>set number<CR>', Qc = '<Cmd>cnext<CR>', Qd = '<Cmd>new<CR>',
            Qe = function() if vim.bo.filetype ~= '' then vim.fn.setline(1, '') end end,
            ['@(inner)'] = 'x',
          }) do vim.keymap.set('n', keys, action) end
        end
        return M";
    let folder = folder_with(&[("lua/tidy/init.lua", module)]);
    let proposal = (driver_named("nvim").unwrap().starter.propose)(&[folder.path().into()]);
    let exclude = [
        ("Only other mappings use these.", "@(inner)"),
        ("These set options.", "Qb"),
        ("These only gave errors, as for an empty quickfix list.", "Qc"),
        ("These go to another buffer or window, or open the command line.", "Qd"),
    ];
    let expected = Proposal {
        prelude: vec!["require('tidy').setup({ keymaps = { enabled = true } })".into()],
        languages: vec!["lua".into(), "c".into()],
        exclude: BTreeMap::from(exclude.map(|(why, name)| (why.into(), vec![name.into()]))),
        ..Proposal::default()
    };
    assert_eq!(proposal.unwrap(), expected);
}

fn a_missing_module_names_its_folder() {
    let folder = folder_with(&[
        ("one/plugin/a.lua", "require('helper.text')"),
        ("two/lua/helper/text.lua", ""),
        ("three/lua/three.lua", "require('absent')"),
    ]);
    let notes = |name| {
        let propose = driver_named("nvim").unwrap().starter.propose;
        propose(&[folder.path().join(name)]).unwrap().notes.join("\n")
    };
    let beside = format!("not found; add `--load {}`", folder.path().join("two").display());
    assert!(notes("one").contains(&beside), "{}", notes("one"));
    assert!(notes("three").contains("`--load FOLDER` for the plugin that has lua/absent.lua"));
}
