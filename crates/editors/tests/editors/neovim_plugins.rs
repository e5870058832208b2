//! Neovim with small plugins and with filetypes: beeps, errors, and what must not outlive a case.

use std::fs;

use caretcheck_core::{Case, Step, Target, run_all};
use caretcheck_editors::{Launch, driver_named};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;
use tempfile::TempDir;

use crate::support::{case, check, missing_program, show, trials, with_setup, with_side};

pub(crate) fn trials() -> Vec<Trial> {
    trials!(missing_program("CARETCHECK_NVIM", "nvim");
        a_beep_inside_a_plugin_is_no_refusal,
        errors_in_autocommands_and_callbacks_are_crashes,
        programming_errors_are_no_refusals,
        lua_state_is_put_back_without_a_restart,
        what_cannot_be_put_back_does_not_leak,
        a_check_drops_no_comparison,
        a_filetype_brings_indent_and_syntax,
        a_filetype_costs_no_restart,
        a_filetype_is_warmed_once,
        a_filetypes_files_run_in_their_order,
        every_option_is_put_back,
        a_changed_mapping_does_not_leak,
        a_module_runs_again_in_each_case,
        neovims_own_modules_cost_no_restart,
    )
}

const MAP: &str = "local function map(keys, action) vim.keymap.set('n', keys, action) end\n";

/// Neovim with a plugin of these two scripts. The Lua one has `map(keys, action)`.
fn with_plugin(lua: &str, vim_script: &str) -> (Box<dyn Target>, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let plugin = folder.path().join("plugin");
    fs::create_dir(&plugin).unwrap();
    fs::write(plugin.join("a.lua"), format!("{MAP}{lua}")).unwrap();
    fs::write(plugin.join("a.vim"), vim_script).unwrap();
    let launch = Launch { loads: vec![folder.path().into()], ..Launch::default() };
    (driver_named("nvim").unwrap().open(None, &launch).unwrap(), folder)
}

fn neovim() -> Box<dyn Target> {
    driver_named("nvim").unwrap().open(None, &Launch::default()).unwrap()
}

fn typing(marked: &str, keys: &str) -> Case {
    case(marked, [Step::Keys(keys.to_owned())])
}

fn with_filetype(filetype: &str, case: Case) -> Case {
    with_setup(case, &format!("vim.bo.filetype = '{filetype}'"))
}

const PROCESS: &str = ":call setline(1, getpid())<CR>";

/// Each of these keys, typed on `|ab`, gives a result that starts and goes on as said.
#[track_caller]
fn check_parts(target: &mut dyn Target, table: &[(&str, &str, &str)]) {
    let cases: Vec<Case> = table.iter().map(|(keys, ..)| typing("|ab", keys)).collect();
    let shown = run_all(target, &cases).unwrap().iter().map(show).collect::<Vec<_>>();
    let wrong = table
        .iter()
        .zip(shown)
        .filter(|((_, start, part), shown)| !(shown.starts_with(start) && shown.contains(part)));
    assert_eq!(wrong.collect::<Vec<_>>(), []);
}

fn a_beep_inside_a_plugin_is_no_refusal() {
    let lua = r"
        map('Qa', function() vim.cmd('normal! h') vim.cmd('normal! rx') end)
        map('Qb', function() vim.cmd('normal! rx') vim.cmd('normal! \27') end)
        map('Qc', function() vim.api.nvim_feedkeys('h', 'nx', false) end)
        map('Qd', '<Esc>rx')
        map('Qe', 'hrx')
        map('Qf', ':normal! h<CR>h')
        map('Qg', function() vim.cmd('normal! h') vim.api.nvim_err_writeln('no') end)
        function _G.edit() vim.cmd('normal! h') end";
    let (mut target, _folder) = with_plugin(lua, "nnoremap Qh :call execute('normal! h')<CR>");
    let table = [
        (typing("|ab", "QaA!<Esc>"), "xb|!"),
        (typing("|ab", "QbA!<Esc>"), "xb|!"),
        (typing("|ab", "QcA!<Esc>"), "ab|!"),
        (typing("|ab", "QdA!<Esc>"), "xb|!"),
        (typing("|ab", "QhA!<Esc>"), "ab|!"),
        (typing("|ab", "Qb"), "|xb"),
        (typing("|ab", "QeA!<Esc>"), "|ab signal: beep"),
        (typing("|ab", "QfA!<Esc>"), "|ab signal: beep"),
        (typing("|ab", "QgA!<Esc>"), "|ab signal: no"),
        (typing("|ab", "QahA!<Esc>"), "|xb signal: beep"),
        (typing("|ab", "<Esc>A!<Esc>"), "|ab signal: beep"),
        (with_setup(typing("|ab", "l"), "edit()"), "a|b"),
        (case("|ab", [Step::Eval("vim.cmd('normal! h')".into())]), "|ab signal: beep"),
    ];
    check(&mut *target, &table);
}

fn errors_in_autocommands_and_callbacks_are_crashes() {
    let lua = r"
        local function broken() error('broken') end
        local function on(event) vim.api.nvim_create_autocmd(event, { buffer = 0, callback = broken }) end
        map('Qa', function() on('TextChanged') end)
        map('Qb', function() on('CursorMoved') end)
        map('Qc', function() vim.api.nvim_buf_attach(0, false, { on_lines = broken }) end)
        map('Qd', function() vim.defer_fn(broken, 30) end)
        map('Qe', function() vim.fn.timer_start(30, broken) end)
        map('Qf', function() vim.loop.new_timer():start(30, 0, broken) end)
        map('Qg', function() vim.schedule(broken) vim.schedule(function() vim.cmd('silent! s/z/') end) end)
        map('Qh', function() vim.schedule(broken) vim.schedule(function() vim.v.errmsg = '' end) end)
        map('Qi', function() vim.o.errorbells = false broken() end)
        map('Qj', function() vim.defer_fn(function() vim.fn.setline(1, 'late') end, 30) end)";
    let (mut target, _folder) = with_plugin(lua, "");
    let broken = ["Qax", "Qbl", "Qcx", "Qd", "Qe", "Qf", "Qg", "Qh", "Qi"];
    check_parts(&mut *target, &broken.map(|keys| (keys, "crash 0: ", "broken")));
    check(&mut *target, &[(typing("|ab", "Qj"), "|late")]);

    let at_the_start = "crash 0: while the start was put in place: …";
    for (event, mode) in [("BufEnter", "normal"), ("InsertEnter", "insert")] {
        let (mut target, _folder) = with_plugin("", &format!("autocmd {event} * call Nope()"));
        let start = with_side(typing("|ab", "<Right>"), "mode", mode);
        check(&mut *target, &[(start.clone(), at_the_start), (start, at_the_start)]);
    }
    let preludes = vec!["vim.schedule(function() error('broken') end)".into()];
    let opened =
        driver_named("nvim").unwrap().open(None, &Launch { preludes, ..Launch::default() });
    let error = opened.err().unwrap().to_string();
    assert!(error.contains("loading failed") && error.contains("broken"), "{error}");
}

fn programming_errors_are_no_refusals() {
    let lua = r"
        local function tell(message) vim.notify(message, vim.log.levels.ERROR) end
        map('Qa', function() tell(select(2, pcall(function() return (nil).x end))) end)
        map('Qb', function() vim.fn.search('\\(') end)
        map('Qc', function() vim.api.nvim_buf_get_lines(0, 7, 9, true) end)
        map('Qd', function() vim.cmd('setlocal shiftwidth=x') end)
        map('Qe', function() tell('nothing here') end)
        map('Qf', function() vim.cmd('s/z/') end)";
    let vim_script = "
        function Twice()
          call Nope()
          echoerr 'nothing here'
        endfunction
        function Throw()
          throw 'up'
        endfunction
        function Unpack()
          let [a, b] = [1]
        endfunction
        function Match()
          call match('a', '\\(')
        endfunction";
    let (mut target, _folder) = with_plugin(lua, vim_script);
    let table = [
        ("Qa", "crash 0: ", "attempt to index"),
        ("Qb", "crash 0: ", "E54"),
        ("Qc", "crash 0: ", "out of bounds"),
        ("Qd", "crash 0: ", "E521"),
        (":call Twice()<CR>", "crash 0: ", "E117"),
        (":call Throw()<CR>", "crash 0: ", "E605"),
        (":call Unpack()<CR>", "crash 0: ", "E688"),
        (":call Match()<CR>", "crash 0: ", "E54"),
        ("Qe", "|ab signal: ", "nothing here"),
        ("Qf", "|ab signal: ", "E486"),
        ("/\\(<CR>", "|ab signal: ", "E54"),
    ];
    check_parts(&mut *target, &table);
}

fn lua_state_is_put_back_without_a_restart() {
    let lua = r"
        local function put(value) vim.fn.setline(1, tostring(value)) end
        local function count(holder) holder.n = (holder.n or 0) + 1 put(holder.n) end
        local behind = setmetatable({}, { __index = { inner = {} } })
        map('Qa', function() count(behind.inner) end)
        local keyed = { [{}] = true }
        map('Qb', function() count(next(keyed)) end)
        local wrapped = 0
        map('Qc', vim.schedule_wrap(function() wrapped = wrapped + 1 put(wrapped) end))
        package.loaded['vim-like'] = {}
        map('Qd', function() count(require('vim-like')) end)
        local bare = {}
        map('Qe', function() put(getmetatable(bare) and 2 or 1) setmetatable(bare, {}) end)
        map('Qf', setfenv(function() n = n + 1 show(n) end, { n = 0, show = function(n) put(n) end }))
        local notify = vim.notify
        map('Qg', function() put(vim.notify == notify and 1 or 2) vim.notify = print end)
        local heard = 0
        map('Qh', function() put(heard + 1) vim.on_key(function() heard = 1 end) end)
        local closed
        vim.api.nvim_create_autocmd('BufUnload', { callback = function(event)
          closed = closed or vim.b[event.buf].marked
        end })
        map('Qi', function() put(closed and 2 or 1) vim.b.marked = true end)
        map('Qj', function() put(#vim.fn.timer_info() + 1) vim.fn.timer_start(60000, print) end)
        local timer = vim.loop.new_timer()
        map('Qk', function() put(timer:is_active() and 2 or 1) timer:start(60000, 0, print) end)
        map('Qz', function() put(math.random(1e9)) end)";
    let (mut target, _folder) = with_plugin(lua, "");
    let unchanging = [typing("|", PROCESS), typing("|", "Qz")];
    let first = target.run(&unchanging);
    let twice = ('a'..='k').flat_map(|key| [key, key]);
    let table: Vec<_> = twice.map(|key| (typing("|", &format!("Q{key}")), "|1")).collect();
    check(&mut *target, &table);
    assert_eq!(target.run(&unchanging), first);
}

fn what_cannot_be_put_back_does_not_leak() {
    let lua = r"
        local next_number = coroutine.wrap(function() for n = 1, 9 do coroutine.yield(n) end end)
        map('Qa', function() vim.fn.setline(1, tostring(next_number())) end)
        local function count_from(n)
          map('Qb', function() vim.fn.setline(1, tostring(n)) count_from(n + 1) end)
        end
        count_from(1)";
    let closure = "
        function s:make()
          let n = 0
          function Count() closure
            let n += 1 | call setline(1, n)
          endfunction
        endfunction
        call s:make()";
    for (lua, vim_script, keys) in
        [(lua, "", "Qa"), (lua, "", "Qb"), ("", closure, ":call Count()<CR>")]
    {
        let (mut target, _folder) = with_plugin(lua, vim_script);
        check(&mut *target, &vec![(typing("|", keys), "|1"); 3]);
    }
}

fn a_check_drops_no_comparison() {
    let dropped = "rejected 0: this `check` drops the result of a comparison…";
    let table = [
        ("vim.fn.col('.') == 99\nvim.fn.col('.') == 1", dropped),
        ("local a = 1\na ~= 1\nreturn true", dropped),
        ("vim.fn.col('.') > 9; return true", dropped),
        ("1 == 1, 1 == 2", dropped),
        ("local a = 1\nreturn a == 1, a == 2", dropped),
        ("vim.deep_equal({ 1 }, { 2 })\nreturn true", dropped),
        ("local a = vim.deep_equal({ 1, 2 }, { 1, 2 })\nassert(a == true)\nreturn a", "|ab"),
        ("local function two() return 1, 2 end\ntwo()\nreturn two() == 1", "|ab"),
        ("select(2, (function() return 1, 2 end)()) == 2", "|ab"),
        ("('a, b'):find(',') -- found, or not", "|ab"),
        ("local a = 1\nreturn a == 2", "|ab signal: it gave false"),
    ];
    let table = table.map(|(code, shown)| (case("|ab", [Step::Check(code.into())]), shown));
    check(&mut *neovim(), &table);
}

fn a_filetype_brings_indent_and_syntax() {
    let in_string =
        Step::Check("vim.fn.synIDattr(vim.fn.synID(1, 6, 1), 'name'):find('String')".into());
    let parses = "vim.fn.has('nvim-0.10') == 0 or vim.treesitter.get_node():type() == 'identifier'";
    let table = [
        (with_filetype("python", typing("|if a:", "ob<Esc>")), "if a:\n    |b"),
        (with_filetype("python", case("|a = 'b'", [in_string])), "|a = 'b'"),
        (with_filetype("lua", typing("|if a then", "ob<Esc>")), "if a then\n\t|b"),
        (with_filetype("lua", case("|a = 1", [Step::Check(parses.into())])), "|a = 1"),
        (typing("|if a:", "ob<Esc>"), "if a:\n|b"),
    ];
    let twice: Vec<_> = table.into_iter().flat_map(|row| [row.clone(), row]).collect();
    check(&mut *neovim(), &twice);
}

fn a_filetype_costs_no_restart() {
    let filetypes = "c cpp css go help html java javascript json lisp lua make markdown python query \
        ruby rust sh sql tex toml typescript vim xml yaml";
    let restarting = filetypes.split(' ').filter(|filetype| {
        let cases = ["ox<Esc>", "==", "x"]
            .map(|keys| with_filetype(filetype, typing("|a", &format!("{keys}ggdG{PROCESS}"))));
        let results = run_all(&mut *neovim(), &cases).unwrap();
        let process = |index: usize| {
            let state = results[index].as_ref().unwrap().outcomes[0].state().unwrap();
            state.text().parse::<u32>().unwrap()
        };
        process(0) != process(2)
    });
    assert_eq!(restarting.collect::<Vec<_>>(), Vec::<&str>::new());
}

/// Neovim with a plugin of these files.
fn with_files(files: &[(&str, &str)]) -> (Box<dyn Target>, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let launch = Launch { loads: vec![folder.path().into()], ..Launch::default() };
    (driver_named("nvim").unwrap().open(None, &launch).unwrap(), folder)
}

fn a_filetype_is_warmed_once() {
    // The plugin hears of each case's buffer, and not of the one that warms.
    let script = "let g:heard = 0
        autocmd FileType lua let g:heard += 1
        autocmd BufEnter * let b:warm = exists('*GetLuaIndent')";
    let (mut target, _folder) = with_plugin("", script);
    let line =
        ":call setline(1, b:warm . g:heard . get(g:, 'lua_version', 5)) | let lua_version = 9<CR>";
    check(&mut *target, &vec![(with_filetype("lua", typing("|", line)), "|115"); 3]);
}

fn a_filetypes_files_run_in_their_order() {
    let (mut target, _folder) = with_files(&[
        ("ftplugin/own.vim", "let b:ran = 'a'"),
        ("ftplugin/own_more.vim", "let b:ran .= 'b'"),
        ("ftplugin/own/most.vim", "let b:ran .= 'c'"),
        ("after/ftplugin/own.vim", "let b:ran .= 'd'"),
        ("after/ftplugin/own.lua", "vim.b.ran = vim.b.ran .. 'e'"),
        ("indent/own.vim", "let b:ran .= 'f' . getline(1)"),
        ("syntax/own.vim", "let b:ran .= 'g'"),
    ]);
    let on = |text| with_filetype("own", typing(text, ":call setline(1, b:ran)<CR>"));
    check(&mut *target, &[(on("|1"), "|abcdef1g"), (on("|2"), "|abcdef2g")]);
}

/// Changes each option that takes another value, alone, and reads them all in the next case.
fn every_option_is_put_back() {
    let lua = r"
        local names = vim.tbl_filter(function(name)
          return pcall(vim.api.nvim_eval, '&g:' .. name)
        end, vim.tbl_keys(vim.api.nvim_get_all_options_info()))
        table.sort(names)
        local all = '[&g:' .. table.concat(names, ', &g:') .. ']'
        local usual
        vim.api.nvim_create_autocmd('VimEnter', { callback = function() usual = vim.fn.eval(all) end })
        local stop_the_test = { verbose = 1, writedelay = 1, timeoutlen = 1, insertmode = 1, secure = 1 }
        map('Qa', function()
          local name = names[tonumber(vim.fn.getline(1))] or 'wrap'
          local value = vim.fn.eval('&g:' .. name)
          if type(value) == 'number' and not stop_the_test[name] then
            pcall(vim.cmd, ('let &g:%s = %d'):format(name, value == 1 and 0 or value + 1))
          elseif name:find('path$') or name:find('prg$') or name:find('^is') then
            pcall(vim.cmd, ('setglobal %s+=x'):format(name))
          end
        end)
        map('Qb', function()
          for index, value in ipairs(vim.fn.eval(all)) do
            if value ~= usual[index] then vim.fn.setline(1, names[index]) end
          end
        end)";
    let (mut target, _folder) = with_plugin(lua, "");
    let cases: Vec<Case> =
        (1..400).flat_map(|n| [typing(&format!("|{n}"), "Qa"), typing("|", "Qb")]).collect();
    let results = run_all(&mut *target, &cases).unwrap();
    let mut leaked: Vec<String> = results.iter().skip(1).step_by(2).map(show).collect();
    leaked.sort();
    leaked.dedup();
    assert_eq!(leaked, ["|"]);
}

fn a_changed_mapping_does_not_leak() {
    let lua = r"
        local function put(text) return function() vim.fn.setline(1, text) end end
        map('Qa', put('a'))
        map('Qb', 'rb')
        function _G.replace() vim.keymap.del('n', 'Qa') map('Qa', function() end) end";
    let (mut target, _folder) = with_plugin(lua, "");
    let changes = [
        "lua replace()",
        "nunmap Qb",
        "nunmap Qb| nnoremap Qb rc",
        "nnoremap <lt>expr> Qb rb",
        "nnoremap <lt>buffer> Qb rc",
        "nnoremap Q rc",
    ];
    for change in changes {
        let table = [
            (typing("|x", &format!(":{change}<CR>")), "|x"),
            (typing("|x", "Qa"), "|a"),
            (typing("|x", "Qb"), "|b"),
            (typing("|x", ":call setline(1, maparg('Q') ==# 'rc')<CR>"), "|0"),
        ];
        check(&mut *target, &table);
    }
}

fn a_module_runs_again_in_each_case() {
    let module = "setfenv(1, setmetatable({ n = (n or 0) + 1 }, { __index = getfenv() }))
        local calls = 0
        return function() calls = calls + 1 vim.fn.setline(1, n .. ' ' .. calls) end";
    let (mut target, _folder) = with_files(&[("lua/late.lua", module)]);
    check(&mut *target, &vec![(typing("|", ":lua require('late')()<CR>"), "|1 1"); 3]);
}

fn neovims_own_modules_cost_no_restart() {
    let (mut target, _folder) = with_plugin("map('Qa', function() require('vim.lsp') end)", "");
    let results = target.run(&["Qa", "Qa"].map(|keys| typing("|", &format!("{keys}{PROCESS}"))));
    let results = results.unwrap();
    assert_eq!(results[0], results[1]);
}
