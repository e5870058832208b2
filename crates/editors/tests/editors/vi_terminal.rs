//! The drivers against a Vim and a Neovim that run in a terminal, on random keys.

use std::path::Path;
use std::{env, fs};

use caretcheck_core::{Step, run_all, stable_hash};
use caretcheck_editors::{Launch, driver_named};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

use crate::support::{case, missing_program, trials, with_setup};
use crate::terminal::{Terminal, missing_tmux};

pub(crate) fn trials() -> Vec<Trial> {
    let missing =
        |editor: &Editor| missing_program(editor.variable, editor.name).or(missing_tmux());
    let mut trials = trials!(missing(&NEOVIM); random_keys_do_the_same_in_neovim);
    trials.extend(trials!(missing(&VIM); random_keys_do_the_same_in_vim));
    trials
}

struct Editor {
    name: &'static str,
    variable: &'static str,
    /// For a start with filetypes and without plugins.
    args: &'static [&'static str],
    /// The name and text of mappings whose own keys beep, always or at the edge of a line.
    plugin: (&'static str, &'static str),
    set_filetype: fn(&str) -> String,
}

const NEOVIM: Editor = Editor {
    name: "nvim",
    variable: "CARETCHECK_NVIM",
    args: &["--clean", "--cmd", "set noloadplugins"],
    plugin: ("plugin.lua", LUA_PLUGIN),
    set_filetype: |name| format!("vim.bo.filetype = '{name}'"),
};

const VIM: Editor = Editor {
    name: "vim",
    variable: "CARETCHECK_VIM",
    args: &["-u", "NONE", "-N", "--cmd", "syntax on | filetype plugin indent on | set bs=2"],
    plugin: ("plugin.vim", VIM_PLUGIN),
    set_filetype: |name| format!("setlocal filetype={name}"),
};

const CASES: usize = 160;
const COMMANDS_IN_A_CASE: usize = 8;

/// A file's ending, its filetype and its text.
const FILES: &[(&str, &str, &str)] = &[
    ("none", "", "one (a two) three\n\n  é \"a b\". Last {x}"),
    ("lua", "lua", "local a = { 1 }\nif a then\nprint('a (b')\nend"),
    ("py", "python", "def f(a):\n    if a:  # a (b\n        return [a,\n  2]"),
    ("c", "c", "int f(int a) {\n/* a } */\nreturn (a);\n}"),
];

/// Each goes from normal mode to normal mode. Spaces divide its steps, since the driver drops the
/// rest of a step that is refused and a terminal does not. No mapping comes right after `f`: of keys
/// that are typed ahead, Vim expands it early, and throws it away if `f` fails.
#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "h", "l", "j", "k", "w", "b", "e", "$", "0", "G", "gg", "%", "}", "fa l", ";", "3l", "x", "dd",
    "dw", "di(", "da{", "J", "p", "P", "yy", "yiw", "~", "rz", ">>", "==", "=G", "u", ".", "<Esc>",
    "ox<Esc>", "Oend<Esc>", "A:<CR>y<Esc>", "i{<CR>}<Esc>", "cw l <Esc>", "v e d", "V j >",
    "v i( <Esc>", "QA!<Esc>", "ZiZ<Esc>", "\\A?<Esc>",
];

const LUA_PLUGIN: &str = r"
    vim.keymap.set('n', 'Q', function() vim.cmd('normal! 99k') vim.cmd('normal! hx') end)
    vim.keymap.set('n', 'Z', function() vim.cmd('normal! \27') end)
    vim.keymap.set('n', '\\', '<Esc>0')
";

const VIM_PLUGIN: &str = r#"
    function s:delete_left()
      normal! 99k
      normal! hx
    endfunction
    function s:escape()
      execute "normal! \<Esc>"
    endfunction
    nnoremap Q :call <SID>delete_left()<CR>
    nnoremap Z <Cmd>call <SID>escape()<CR>
    nnoremap \ <Esc>ix<Esc>
"#;

/// Only in the terminal: `:Record` notes the text with its cursor, and `:Finish` hands all over.
const RECORDER: &str = r#"
    let [g:loaded_python3_provider, g:loaded_python_provider, s:seen] = [0, 0, []]
    function s:record()
      let [lines, line, at] = [getline(1, '$'), getline('.'), col('.') - 1]
      let lines[line('.') - 1] = strpart(line, 0, at) .. '|' .. strpart(line, at)
      call add(s:seen, join(lines, "\n"))
      call writefile([], len(s:seen) .. '.done')
    endfunction
    command Record call s:record()
    command Finish call writefile([json_encode(s:seen)], 'partial') | call rename('partial', 'seen')
    autocmd VimEnter * call timer_start(0, { -> writefile([], 'ready') })
"#;

fn steps_of(index: usize) -> Vec<&'static str> {
    let random = (0..COMMANDS_IN_A_CASE).flat_map(|place| {
        let hash = stable_hash(&format!("{index} {place} keys")) >> 16;
        COMMANDS[hash as usize % COMMANDS.len()].split(' ')
    });
    // These overwrite what `;`, `.` and `p` would recall from the terminal's earlier cases.
    ["fa", "x"].into_iter().chain(random).collect()
}

fn in_a_terminal(editor: &Editor, folder: &Path) -> Vec<String> {
    fs::write(folder.join("recorder.vim"), RECORDER).unwrap();
    let named = env::var(editor.variable).ok().filter(|name| !name.is_empty());
    let program = named.as_deref().unwrap_or(editor.name);
    let terminal = Terminal(folder);
    let window = ["new-session", "-d", "-x", "80", "-y", "24", program];
    let scripts = ["-n", "-S", editor.plugin.0, "-S", "recorder.vim"];
    terminal.tmux(&[&window[..], editor.args, &scripts].concat());
    terminal.wait_for("ready");
    let type_in = |keys: String| {
        // A bare escape would merge with the key after it.
        fs::write(folder.join("typed"), keys.replace("<Esc>", "\x1b[27u").replace("<CR>", "\r"))
            .unwrap();
        terminal.tmux(&["load-buffer", "typed", ";", "paste-buffer", "-r"]);
    };
    // One case at a time, since Vim 9.2 loses keys from a long paste.
    for index in 0..CASES {
        let (ending, _, text) = FILES[index % FILES.len()];
        fs::write(folder.join(format!("{index}.{ending}")), format!("{text}\n")).unwrap();
        type_in(format!(":silent edit! {index}.{ending}\r{}:Record\r", steps_of(index).concat()));
        terminal.wait_for(&format!("{}.done", index + 1));
    }
    type_in(":Finish\r".into());
    serde_json::from_str(&terminal.wait_for("seen")).unwrap()
}

fn random_keys_do_the_same_in_neovim() {
    check(&NEOVIM);
}

fn random_keys_do_the_same_in_vim() {
    check(&VIM);
}

fn check(editor: &Editor) {
    let folder = tempfile::tempdir().unwrap();
    let plugin = folder.path().join(editor.plugin.0);
    fs::write(&plugin, editor.plugin.1).unwrap();
    let real = in_a_terminal(editor, folder.path());
    assert_eq!(real.len(), CASES);
    let launch = Launch { loads: vec![plugin], ..Launch::default() };
    let mut target = driver_named(editor.name).unwrap().open(None, &launch).unwrap();
    let (mut wanted, mut got) = (Vec::new(), Vec::new());
    // One filetype after another, since a new setup needs a new process.
    for (first, (_, filetype, text)) in FILES.iter().enumerate() {
        for index in (first..CASES).step_by(FILES.len()) {
            let steps = steps_of(index);
            let typing = case(&format!("|{text}"), steps.iter().map(|&it| Step::Keys(it.into())));
            let typing = with_setup(typing, &(editor.set_filetype)(filetype));
            let trace = run_all(&mut *target, &[typing]).unwrap().remove(0).unwrap();
            let last = trace.outcomes.last().unwrap();
            let state = last.state().unwrap_or_else(|| panic!("{steps:?}: {last:?}"));
            let mut marked: Vec<char> = state.text().chars().collect();
            marked.insert(state.primary().caret, '|');
            wanted.push(format!("{filetype} {steps:?}: {:?}", real[index]));
            got.push(format!("{filetype} {steps:?}: {:?}", String::from_iter(marked)));
        }
    }
    assert_eq!(wanted, got);
}
