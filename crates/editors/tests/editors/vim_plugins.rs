//! Vim with small plugins: their beeps and errors, and what is learned about their mappings.

use std::fs;

use caretcheck_core::{Case, Command, Globs, Step, Target};
use caretcheck_editors::{Launch, driver_named};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;
use tempfile::TempDir;

use crate::support::{case, check, missing_program, run, trials};

pub(crate) fn trials() -> Vec<Trial> {
    trials!(missing_program("CARETCHECK_VIM", "vim");
        a_beep_inside_a_plugin_is_no_refusal,
        a_crash_names_its_place,
        no_event_stays_ignored,
        what_a_vim9_script_holds_does_not_leak,
        what_mappings_read_is_learned_and_answered,
    )
}

fn with_plugin(script: &str) -> (Box<dyn Target>, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("plugin")).unwrap();
    fs::write(folder.path().join("plugin/a.vim"), script).unwrap();
    let launch = Launch { loads: vec![folder.path().into()], ..Launch::default() };
    (driver_named("vim").unwrap().open(None, &launch).unwrap(), folder)
}

fn typing(marked: &str, keys: &str) -> Case {
    case(marked, [Step::Keys(keys.to_owned())])
}

fn no_event_stays_ignored() {
    let (mut target, _folder) =
        with_plugin("autocmd WinLeave * if getline(1) == 'a' | call setline(1, 'left') | endif");
    let leaving = || (typing("|a", "<C-W>s"), "|left");
    let ignoring = (typing("|a", ":set eventignore=all<CR><C-W>s"), "|a");
    check(&mut *target, &[leaving(), leaving(), ignoring, leaving()]);
}

fn a_beep_inside_a_plugin_is_no_refusal() {
    let (mut target, _folder) = with_plugin(
        "function s:left()
          normal! h
        endfunction
        nnoremap Qa :call <SID>left()<CR>
        nnoremap Qb <Esc>rx
        nnoremap Qc hrx
        nnoremap Qd :echoerr 'no'<CR>",
    );
    let table = [
        (typing("|ab", "QaQaA!<Esc>"), "ab|!"),
        (typing("|ab", "QaA!<Esc>"), "ab|!"),
        (typing("|ab", "QbA!<Esc>"), "xb|!"),
        (typing("|ab", "QcA!<Esc>"), "|ab signal: beep"),
        (typing("|ab", "QdA!<Esc>"), "|ab signal: no"),
        (typing("|ab", "QahA!<Esc>"), "|ab signal: beep"),
        (typing("|ab", "QbhA!<Esc>"), "|xb signal: beep"),
    ];
    check(&mut *target, &table);
}

fn a_crash_names_its_place() {
    let (mut target, _folder) = with_plugin(
        "function s:inner()
          call Nope()
          echoerr 'a later refusal'
        endfunction
        function Outer()
          call s:inner()
        endfunction
        function Match()
          call match('a', '\\(')
        endfunction
        nnoremap Qa :autocmd TextChanged <buffer> call Outer()<CR>",
    );
    let located =
        "crash 0: E117: Unknown function: Nope, at plugin/a.vim:2\n  from plugin/a.vim:6 in Outer";
    let table = [
        (typing("|ab", ":call Outer()<CR>"), located),
        (typing("|ab", ":call Outer()<CR>"), located),
        (typing("|ab", "Qax"), located),
        (typing("|ab", ":call Match()<CR>"), "crash 0: E54: Unmatched \\(, at plugin/a.vim:9"),
        (typing("|ab", "/\\(<CR>"), "|ab signal: E54…"),
    ];
    check(&mut *target, &table);
    let (mut target, _folder) = with_plugin("autocmd BufEnter * call Nope()");
    check(
        &mut *target,
        &[(typing("|ab", "l"), "crash 0: while the start was put in place: E117…")],
    );
}

fn what_a_vim9_script_holds_does_not_leak() {
    let (mut target, _folder) = with_plugin(
        "vim9script
        var seen: list<number>
        def Count()
          add(seen, 1)
          setline(1, len(seen))
        enddef
        def Broken()
          var n: number = 'a'
        enddef
        nnoremap Qa <ScriptCmd>Count()<CR>
        nnoremap Qb <ScriptCmd>Broken()<CR>",
    );
    let table = [(typing("|", "QaQa"), "|2"), (typing("|", "Qb"), "crash 0: E1012…")];
    check(&mut *target, &[table.clone(), table].concat());
}

fn what_mappings_read_is_learned_and_answered() {
    let (mut target, _folder) = with_plugin(
        "function s:wrap(kind)
          let mark = getcharstr()
          call setline('.', mark .. getline('.') .. mark)
        endfunction
        nnoremap <Plug>(wrap) <Cmd>set operatorfunc=<SID>wrap<CR>g@
        nmap Q <Plug>(wrap)
        nnoremap Ql <Cmd>call setline('.', input('? '))<CR>
        nnoremap Z P
        onoremap il :<C-U>normal! ^vg_<CR>
        inoremap ( ()<Left>
        command -range Up <line1>,<line2>normal! gUU
        command -nargs=1 Say call setline(1, <q-args>)",
    );
    let mut commands = target.commands(&Globs { only_loaded: true, ..Globs::default() }).unwrap();
    driver_named("vim").unwrap().learn.unwrap()(&mut *target, None, &mut commands).unwrap();
    assert_eq!(
        commands.iter().map(Command::signature).collect::<Vec<_>>().join(" "),
        ":Say(args) :Up() Q(count, motion, char) Ql(count, line) Z(count) cil(count) dil(count) \
         i_(() yil(count)"
    );
    let table = [
        (case("|a b", [run("Q iw *")]), "|*a b*"),
        (case("|a b", [run("Ql new")]), "|new"),
        (case(" |a ", [run("dil")]), " |  clipboard=\"a\""),
        (case("|a", [run("i_(")]), "(|)a mode=\"insert\""),
        (case("^a\nb|\nc", [run(":Up")]), "A\n|B\nc mode=\"normal\""),
        (case("|a", [run(":Say b")]), "|b"),
    ];
    check(&mut *target, &table);
}
