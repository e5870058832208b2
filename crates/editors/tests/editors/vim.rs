//! Vim. What can be said in a `.caret` file is in `corpus/vim`.

use std::time::Duration;

use caretcheck_core::{Case, Step, Target};
use caretcheck_editors::{Launch, driver_named};
use libtest_mimic::Trial;

use crate::neovim::{
    check_help, check_lanes, check_leaks, check_refusals, check_round_trips, check_vim_script,
};
use crate::support::{case, check, missing_program, run, trials, with_setup};

pub(crate) fn trials() -> Vec<Trial> {
    trials!(missing_program("CARETCHECK_VIM", "vim");
        states_come_back_exactly,
        refuses_by_name,
        tells_signals_from_crashes_and_prompts,
        survives_hangs_and_deaths,
        nothing_leaks,
        vim_script_is_put_back_without_a_restart,
        the_fast_lane_agrees_with_the_main_loop,
        an_error_in_the_fast_lane_is_a_refusal,
        documents_commands_from_the_help,
        a_language_brings_indent_and_syntax,
        names_what_fails_to_start,
    )
}

fn vim() -> Box<dyn Target> {
    driver_named("vim").unwrap().open(None, &Launch::default()).unwrap()
}

fn keys(keys: &str) -> Step {
    Step::Keys(keys.to_owned())
}

fn eval(code: &str) -> Step {
    Step::Eval(code.to_owned())
}

fn is(code: &str) -> Step {
    Step::Check(code.to_owned())
}

fn in_language(language: &str, case: Case) -> Case {
    Case { language: Some(language.into()), ..case }
}

fn states_come_back_exactly() {
    check_round_trips(&mut *vim());
}

fn refuses_by_name() {
    let mut target = vim();
    check_refusals(&mut *target, "Vim");
    let table = [
        (with_setup(case("|a", []), "call Nope()"), "rejected: the setup failed: E117…"),
        (case("|a", [is("setline(1, 'b') == 0")]), "rejected 0: a `check` must change nothing…"),
        (case("|a b", [run("viw"), run("J")]), "rejected 1: `J` is no command in visual mode…"),
        (case("|e\u{301}^", []), "rejected: Vim cannot hold a backward selection of one…"),
        (in_language("nope", case("|a", [])), "rejected: Vim has no filetype for the language…"),
        (in_language("c|quit", case("|a", [])), "rejected: Vim has no filetype for the language…"),
    ];
    check(&mut *target, &table);
}

fn tells_signals_from_crashes_and_prompts() {
    let (more_keys, prompt) = ("blocked 0: the command waits…", "blocked 0: the command asks…");
    let table = [
        (case("|ab", [keys("hx")]), "|ab signal: beep"),
        (case("|ab", [keys(".")]), "|ab signal: beep"),
        (case("|ab", [keys(";")]), "|ab signal: beep"),
        (case("|ab", [keys("p")]), "|ab signal: E353: Nothing in register \""),
        (case("|ab", [keys(":echoerr 'no'<CR>")]), "|ab signal: no"),
        (case("|ab", [keys(":silent! call Nope()<CR>l")]), "a|b"),
        (case("|ab", [keys(":silent! call Nope()<CR>h")]), "|ab signal: beep"),
        (case("|ab", [keys(":echo \"a\\nb\"<CR>l")]), "a|b"),
        (case("|ab", [keys(":set paste<CR>ix")]), "x|ab mode=\"insert\""),
        (case("|ab cd", [keys("A <C-N>"), keys("<C-N>")]), "ab cd cd| mode=\"insert\""),
        (case("|ab", [keys(":sleep 30m<CR>l")]), "a|b"),
        (case("|ab", [keys("i<b><lt>é<C-V>\0<Esc>")]), "<b><é|\0ab"),
        (case("|ab", [eval("call timer_start(20, {-> setline(1, 'late')})")]), "|late"),
        (case("|ab", [eval("let n = 1"), is("n == 1\n&& n != 2")]), "|ab"),
        (case("|ab", [is("has('nope')")]), "|ab signal: it gave 0"),
        (case("|ab", [is("'1'")]), "|ab signal: it gave '1'"),
        (case("|ab", [run("c"), is("0"), run("l")]), "|b clipboard=\"a\" mode=\"insert\""),
        (case("|ab", [eval("normal! h")]), "|ab signal: beep"),
        (case("|ab", [keys(":call Nope()<CR>")]), "crash 0: E117: Unknown function: Nope"),
        (case("|ab", [eval("echo nope")]), "crash 0: E121…"),
        (case("|ab", [eval("throw 'up'")]), "crash 0: E605…"),
        (case("|ab", [is("1 == 2 | echo 1")]), "crash 0: E110…"),
        (
            case("|ab", [eval("call setline(1, \"\\xff\")")]),
            "crash 0: the text is no longer valid…",
        ),
        (case("|ab", [keys("f"), keys("b")]), more_keys),
        (case("|ab", [keys("2")]), more_keys),
        (case("|ab", [keys("di")]), more_keys),
        (case("|ab", [keys(":call getchar()<CR>")]), more_keys),
        (case("|ab", [eval("while 1 | call getchar() | endwhile")]), more_keys),
        (case("|ab", [keys("/b")]), prompt),
        (case("|ab", [keys("q:")]), prompt),
        (case("|ab", [keys("gQ")]), prompt),
        (case("|ab", [keys(":s/a/b/c<CR>")]), prompt),
        (case("|ab", [eval("call input('? ')")]), prompt),
        (case("|ab", [keys(":nmap h l<CR>:nmap hh x<CR>h")]), "a|b"),
        (case("|ab", [keys(":nmap h l<CR>:nmap hh $<CR>A c<Esc>0hh")]), "ab |c"),
    ];
    check(&mut *vim(), &table);
}

fn survives_hangs_and_deaths() {
    let launch = Launch { timeout: Some(Duration::from_secs(1)), ..Launch::default() };
    let table = [
        (case("|ab", [run("l")]), "a|b"),
        (case("|ab", [run("l"), eval("while 1 | endwhile")]), "hang 1: …"),
        (case("|ab", [keys("ZQ")]), "crash 0: Vim died…"),
        (case("|ab", [run("l")]), "a|b"),
    ];
    check(&mut *driver_named("vim").unwrap().open(None, &launch).unwrap(), &table);
}

fn nothing_leaks() {
    let setups = [
        "let g:n = get(g:, 'n', 0) + 1 | call setline(1, 'counted ' .. g:n)",
        "let s:n = get(s:, 'n', 0) + 1 | call setline(1, 'counted ' .. s:n)",
        "nmap <unique> Q x",
        "set paste! | call setline(1, 'paste ' .. &paste)",
    ];
    let traces = [
        (":set debug= timeout ei=all<CR>", &["hx", "2", "dw"][..]),
        (":cexpr 'a'<CR>", &[":put =len(getqflist())<CR>"]),
        (":set compatible<CR>", &["xxuu"]),
    ];
    check_leaks(vim, &traces, &setups, "const g:once = 1");
}

fn vim_script_is_put_back_without_a_restart() {
    check_vim_script("vim");
}

fn the_fast_lane_agrees_with_the_main_loop() {
    check_lanes(&mut *vim(), 3);
}

/// Vim puts the name of a tag into a pattern without escaping it.
fn an_error_in_the_fast_lane_is_a_refusal() {
    let tags = r"<a\)>|b</a\)>";
    let refusal = r"<a\)>|b</a\)> signal: E55: Unmatched \)";
    let table = [(case(tags, [run("dit")]), refusal), (case("|ab", [run("l")]), "a|b")];
    check(&mut *vim(), &table);
}

fn documents_commands_from_the_help() {
    check_help(&mut *vim());
}

fn a_language_brings_indent_and_syntax() {
    let in_string = is("synIDattr(synID(1, 6, 1), 'name') =~ 'String'");
    let table = [
        (in_language("py", case("|if a:", [keys("ob<Esc>")])), "if a:\n    |b"),
        (in_language("python", case("|a = 'b'", [in_string])), "|a = 'b'"),
        (in_language("lua", case("|if a then", [keys("ob<Esc>")])), "if a then\n\t|b"),
        (case("|if a:", [keys("ob<Esc>")]), "if a:\n|b"),
    ];
    let twice: Vec<_> = table.into_iter().flat_map(|row| [row.clone(), row]).collect();
    check(&mut *vim(), &twice);
}

fn names_what_fails_to_start() {
    let error = |program, launch| {
        driver_named("vim").unwrap().open(program, &launch).err().unwrap().to_string()
    };
    let missing = error(Some("no-such-vim"), Launch::default());
    assert!(missing.contains("`no-such-vim`; install Vim"), "{missing}");
    let prelude = error(None, Launch { preludes: vec!["call Nope()".into()], ..Launch::default() });
    assert_eq!(prelude, "Vim: the prelude failed: E117: Unknown function: Nope");
    let load = error(None, Launch { loads: vec!["/no/such.vim".into()], ..Launch::default() });
    assert!(load.starts_with("Vim: loading /no/such.vim failed:"), "{load}");
}
