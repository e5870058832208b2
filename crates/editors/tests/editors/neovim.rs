//! Neovim. What can be said in a `.caret` file is in `corpus/neovim`. Vim takes the public checks too.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use caretcheck_core::{Case, Command, Domain, Globs, Step, Target, Value, run_all, stable_hash};
use caretcheck_editors::{Launch, driver_named};
use libtest_mimic::Trial;
use pretty_assertions::assert_eq;

use crate::support::{case, check, missing_program, run, show, trials, with_setup, with_side};

pub(crate) fn trials() -> Vec<Trial> {
    trials!(missing_program("CARETCHECK_NVIM", "nvim");
        states_come_back_exactly,
        refuses_by_name,
        tells_signals_from_crashes_and_prompts,
        survives_hangs_and_deaths,
        nothing_leaks,
        vim_script_is_put_back_without_a_restart,
        the_fast_lane_agrees_with_the_main_loop,
        documents_commands_from_the_help,
        lists_what_a_plugin_adds,
        names_what_fails_to_start,
    )
}

fn neovim() -> Box<dyn Target> {
    driver_named("nvim").unwrap().open(None, &Launch::default()).unwrap()
}

fn keys(keys: &str) -> Step {
    Step::Keys(keys.to_owned())
}

fn eval(code: &str) -> Step {
    Step::Eval(code.to_owned())
}

fn in_mode(mode: &str, case: Case) -> Case {
    with_side(case, "mode", mode)
}

fn registers(name: &str, kind: &str, text: &str) -> Value {
    Value::List(vec![Value::List(vec![name.into(), kind.into(), text.into()])])
}

fn states_come_back_exactly() {
    check_round_trips(&mut *neovim());
}

pub(crate) fn check_round_trips(target: &mut dyn Target) {
    let normal =
        ["|", "a\n|", "|\n\n", "é\n😀|ß", "a|\r\nb", "\0|\0e\u{301}", "e\u{301}|\t", "|\u{feff}"];
    let visual = ["^a|", "|ab^", "a^\n|b", "|a\n^b", "^e\u{301}😀|", "|😀e\u{301}^\n", "a\n^|"];
    let typing = ["ab|", "|", "é|\nb", "a|b"];
    let mut cases: Vec<Case> = normal.map(|marked| in_mode("normal", case(marked, []))).into();
    for mode in ["visual", "visual-line", "visual-block"] {
        cases.extend(visual.map(|marked| in_mode(mode, case(marked, []))));
    }
    for mode in ["insert", "replace"] {
        cases.extend(typing.map(|marked| in_mode(mode, case(marked, []))));
    }
    let held = [("char", "a\0\r\n"), ("line", "é\n\n"), ("block", "a\nbc"), ("block-5", "a\nb")];
    for (kind, text) in held {
        let clipboard = with_side(case("|a", []), "clipboard", text);
        cases.push(with_side(clipboard, "clipboard-kind", kind));
        cases.push(with_side(case("|a", []), "registers", registers("z", kind, text)));
    }
    cases.iter_mut().for_each(|case| case.steps.push(keys("")));
    for (case, result) in cases.iter().zip(run_all(target, &cases).unwrap()) {
        let trace = result.unwrap();
        assert!(trace.start.satisfies(&case.start), "{:?} became {:?}", case.start, trace.start);
        assert_eq!(trace.outcomes[0].state(), Some(&trace.start));
    }
}

fn refuses_by_name() {
    let mut target = neovim();
    check_refusals(&mut *target, "Neovim");
    let table = [
        (with_setup(case("|a", []), "nope()"), "rejected: the setup failed: setup:1: attempt…"),
        (
            case("|a", [Step::Check("vim.cmd('normal! x')".into())]),
            "rejected 0: a `check` must change nothing…",
        ),
    ];
    check(&mut *target, &table);
}

pub(crate) fn check_refusals(target: &mut dyn Target, editor: &str) {
    let cannot = |what| format!("rejected: {editor} cannot hold {what}…");
    let starts = [
        (case("ab|", [run("w")]), cannot("a caret at the end of a line in normal mode")),
        (case("e|\u{301}", []), cannot("a caret inside a composed character")),
        (case("|ae^\u{301}", []), cannot("a selection that ends inside a composed character")),
        (case("a^|b", []), cannot("an empty selection")),
        (case("|a^b", []), cannot("a backward selection of one character")),
        (in_mode("insert", case("^a|", [])), cannot("a selection in insert mode")),
        (in_mode("visual", case("|a", [])), cannot("visual mode without a selection")),
        (in_mode("operator", case("|a", [])), cannot("a start in operator mode")),
        (in_mode("emacs", case("|a", [])), cannot("`emacs` as its mode")),
        (with_side(case("|a", []), "clipboard-kind", "odd"), cannot("`odd` as the kind")),
        (with_side(case("|a", []), "clipboard-kind", "line"), cannot("a linewise register")),
        (with_side(case("|a", []), "registers", registers("%", "char", "")), cannot("these")),
    ];
    check(target, &starts.each_ref().map(|(case, reason)| (case.clone(), reason.as_str())));
    let steps = [
        (case("|a", [run("w"), run("gUiww")]), "rejected 1: there is no command `gUiww`; did you…"),
        (case("|a", [run("w 0")]), "rejected 0: the count of `w` must be a number from 1…"),
        (case("|a", [run("0 2")]), "rejected 0: `0` takes no arguments"),
        (case("|a", [run("f")]), "rejected 0: `f` takes a character, after a count or none"),
        (case("|a", [run("f xy")]), "rejected 0: `f` takes one character, in quotes"),
        (case("|a", [run("i"), run("w")]), "rejected 1: `w` is no command in insert mode; use…"),
        (case("^a|", [run("J")]), "rejected 0: `J` is no command in visual mode; use `run v_J`"),
    ];
    check(target, &steps);
}

fn tells_signals_from_crashes_and_prompts() {
    let is = |code: &str| Step::Check(code.to_owned());
    let (more_keys, prompt) = ("blocked 0: the command waits…", "blocked 0: the command asks…");
    let table = [
        (case("|ab", [keys("hx")]), "|ab signal: beep"),
        (case("|ab", [keys("p")]), "|ab signal: E353: Nothing in register \""),
        (case("|ab", [keys(":echoerr 'no'<CR>")]), "|ab signal: no"),
        (case("|ab", [keys(":silent! call Nope()<CR>l")]), "a|b"),
        (case("|ab", [keys(":silent! call Nope()<CR>h")]), "|ab signal: beep"),
        (case("|ab", [keys(":echo \"a\\nb\"<CR>l")]), "a|b"),
        (case("|ab", [keys(":set paste<CR>ix")]), "x|ab mode=\"insert\""),
        (case("|ab cd", [keys("A <C-N>"), keys("<C-N>")]), "ab cd cd| mode=\"insert\""),
        (case("|ab", [keys(":sleep 5m<CR>l")]), "a|b"),
        (case("|ab", [is("vim.fn.has('nope')")]), "|ab signal: it gave 0"),
        (case("|ab", [run("c"), is("false"), run("l")]), "|b clipboard=\"a\" mode=\"insert\""),
        (case("|ab", [keys(":call Nope()<CR>")]), "crash 0: E117: Unknown function: Nope"),
        (case("|ab", [keys("<Cmd>lua nope()<CR>")]), "crash 0: E5108…"),
        (case("|ab", [eval("vim.cmd('echo nope')")]), "crash 0: E121…"),
        (case("|ab", [eval("local = 1")]), "crash 0: eval:1:…"),
        (case("|ab", [eval("vim.schedule(function() nope() end)")]), "crash 0: …"),
        (
            case("|ab", [eval("vim.fn.setline(1, '\\255')")]),
            "crash 0: the text is no longer valid…",
        ),
        (case("|ab", [keys("f"), keys("b")]), more_keys),
        (case("|ab", [keys("2")]), more_keys),
        (case("|ab", [keys(":call getchar()<CR>")]), more_keys),
        (case("|ab", [eval("while true do vim.fn.getchar() end")]), more_keys),
        (case("|ab", [keys("/b")]), prompt),
        (case("|ab", [keys("q:")]), prompt),
        (case("|ab", [keys(":s/a/b/c<CR>")]), prompt),
        (case("|ab", [eval("vim.fn.input('? ')")]), prompt),
        (case("|ab", [keys(":nmap h l<CR>:nmap hh x<CR>h")]), "a|b"),
        (case("|ab", [keys(":nmap h l<CR>:nmap hh $<CR>A c<Esc>0hh")]), "ab |c"),
    ];
    check(&mut *neovim(), &table);
}

fn survives_hangs_and_deaths() {
    let launch = Launch { timeout: Some(Duration::from_secs(1)), ..Launch::default() };
    let table = [
        (case("|ab", [run("l")]), "a|b"),
        (case("|ab", [run("l"), eval("while true do end")]), "hang 1: …"),
        (case("|ab", [keys("ZQ")]), "crash 0: Neovim died…"),
        (case("|ab", [run("l")]), "a|b"),
    ];
    check(&mut *driver_named("nvim").unwrap().open(None, &launch).unwrap(), &table);
}

/// Keys that leave a trace, and keys that would see it.
const TRACES: &[(&str, &[&str])] = &[
    ("\"ayyddx", &["p", "\"ap", "\"1p", "\"-p", "u", ".", "`[", "`.", "g;"]),
    ("yy", &["vp"]),
    ("\"ayy", &["v\"ap"]),
    ("yw", &["p", "\"0p", "w", "dFz"]),
    ("mamAG", &["`a", "`A", "``", "<C-O>"]),
    ("cwnew<Esc>", &[".", "\".p", "i<C-A>", "gi"]),
    ("fo", &[";", ","]),
    ("?one<CR>", &["n", "/<Up><CR>", "//<CR>"]),
    ("vey", &[":put =visualmode()<CR>", "gv", "1v", "`>"]),
    ("$", &["j", "j<Ignore>"]),
    ("qa", &["qx"]),
    ("qalq@a", &["qahq@@"]),
    ("\"=1<CR>p", &["\"=<CR>p"]),
    (":s/one/1/g<CR>", &["&", "@:", ":s/two/~/<CR>", ":<Up><CR>", "\":p", ":s//2/<CR>"]),
    (":set isk+=-<CR>", &["w", "w<Ignore>"]),
    (":setl noma<CR>", &["x"]),
    (":nmap w x<CR>", &["w"]),
    (":iab a b<CR>", &["ia <Esc>"]),
    (":au InsertEnter * s/o/0<CR>", &["i"]),
    (":let g:x = 1<CR>", &[":echo g:x<CR>"]),
    (":exe \"fu F()\\nendfu\"<CR>", &[":call F()<CR>"]),
    (":cd ..<CR>", &[":put =fnamemodify(getcwd(), ':t')<CR>"]),
    ("zfj", &["x"]),
    (":new<CR>", &["<C-W>w"]),
    ("Vj", &["l"]),
    ("i", &["l"]),
    ("d", &["l"]),
    ("f", &["l"]),
    (":", &["l"]),
    ("\"a", &["x"]),
];

fn nothing_leaks() {
    let setups = [
        "vim.g.n = (vim.g.n or 0) + 1 vim.fn.setline(1, 'counted ' .. vim.g.n)",
        "if not vim.g.done then vim.g.done = 1 vim.cmd('setl isk+=-') end",
        "vim.cmd('nmap <unique> Q x')",
        "vim.cmd('set paste!') vim.fn.setline(1, 'paste ' .. tostring(vim.o.paste))",
    ];
    let in_lua = (":lua x = 1<CR>", &[":lua assert(not x)<CR>"][..]);
    check_leaks(neovim, &[in_lua], &setups, "assert(not vim.x) vim.x = 1");
}

/// Each case is held against its result in a new process: right after its trace, then shuffled.
/// `setups` and `code` each see the trace that they leave.
pub(crate) fn check_leaks(
    open: fn() -> Box<dyn Target>,
    more_traces: &[(&str, &[&str])],
    setups: &[&str],
    code: &str,
) {
    let text = "one t|wo-x one\nthree four five";
    let typing = |typed| case(text, [keys(typed)]);
    let mut cases: Vec<Case> = TRACES
        .iter()
        .chain(more_traces)
        .flat_map(|(leaving, seeing)| seeing.iter().flat_map(|seeing| [*leaving, seeing]))
        .map(typing)
        .collect();
    let with_code = setups.iter().map(|setup| with_setup(typing("w"), setup));
    cases.extend(with_code.chain([case(text, [eval(code)])]).flat_map(|case| [case.clone(), case]));
    let mut alone = HashMap::new();
    for case in &cases {
        let fresh = || run_all(&mut *open(), std::slice::from_ref(case)).unwrap().remove(0);
        alone.entry(case.clone()).or_insert_with(fresh);
    }
    let mut target = open();
    for round in 0..3 {
        let results = run_all(&mut *target, &cases).unwrap();
        for (index, (case, result)) in cases.iter().zip(results).enumerate() {
            let earlier = cases[..index].last().map(|case| &case.steps);
            assert_eq!(result, alone[case], "{:?} after {earlier:?}", case.steps);
        }
        cases.sort_by_cached_key(|case| stable_hash(&format!("{round} {case:?}")));
    }
}

fn vim_script_is_put_back_without_a_restart() {
    check_vim_script("nvim");
}

pub(crate) fn check_vim_script(editor: &str) {
    let plugin = tempfile::tempdir().unwrap();
    let eager = "let s:n = 0 | let s:seen = {'all': []} | let g:all = s:seen.all | let g:n = 0
        function Eager()
          let s:n += 1 | let g:n += 1 | call add(s:seen.all, 1)
          call setline(1, s:n . g:n . len(g:all))
        endfunction";
    let lazy = "if exists('s:loaded') | finish | endif
        const s:loaded = 1 | let s:n = 0 | let g:lazy#word = 'w'
        function s:count()
          let s:n += 1 | return s:n
        endfunction
        function lazy#count()
          call setline(1, s:count())
        endfunction";
    for (name, text) in [("plugin/eager.vim", eager), ("autoload/lazy.vim", lazy)] {
        let path = plugin.path().join(name);
        fs::create_dir(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let launch = Launch { loads: vec![plugin.path().into()], ..Launch::default() };
    let mut target = driver_named(editor).unwrap().open(None, &launch).unwrap();
    let typing = |line| case("|", [keys(&format!(":{line}<CR>"))]);
    let process = |target: &mut dyn Target| target.run(&[typing("call setline(1, getpid())")]);
    let first = process(&mut *target);
    let counts = [
        (typing("call Eager()"), "|111"),
        (typing("call lazy#count() | call lazy#count()"), "|2"),
        (typing("call setline(1, exists('*lazy#count'))"), "|0"),
    ];
    check(&mut *target, &[counts.clone(), counts].concat());
    assert_eq!(process(&mut *target), first);
    let only_autoloaded_once = [
        (typing("noautocmd call lazy#count()"), "|1"),
        (typing("call setline(1, g:lazy#word)"), "|w"),
        (typing("delfunction Eager"), "|"),
        (typing("call Eager()"), "|111"),
    ];
    check(&mut *target, &only_autoloaded_once);
}

fn the_fast_lane_agrees_with_the_main_loop() {
    check_lanes(&mut *neovim(), 1);
}

/// Tries one command in `every`. A setup, even an empty one, keeps a case out of the fast lane.
pub(crate) fn check_lanes(target: &mut dyn Target, every: usize) {
    let starts = [
        "One (t|wo [é]) \"a b\". <i>x-1</i>\n\n\t{ 3 }\n",
        "  |a.\nb e\u{301}\n  \nc",
        "|",
        "a ^(b|) c\nd",
        "a\n|b c^ d",
    ];
    let mut fast = Vec::new();
    for (index, command) in
        target.commands(&Globs::default()).unwrap().iter().step_by(every).enumerate()
    {
        let mut args = Vec::new();
        if command.count_index().is_some() && index % 3 == 0 {
            args.push(Value::Int(2));
        }
        args.extend(command.params.iter().any(|param| param.name == "char").then(|| "b".into()));
        let fitting = starts.iter().filter(|start| {
            let unmet = if start.contains('^') { "==" } else { "!=" };
            !command.requires.iter().any(|condition| condition.contains(unmet))
        });
        let steps = [Step::run(&*command.name, args)];
        let cases = fitting.map(|start| with_side(case(start, steps.clone()), "clipboard", "z"));
        fast.extend(cases);
    }
    for typed in ["2dw", "d2w", "fa", "2f ", "vi(", "2vi(", "0", "20", "di<", "rx", "v_x", "dwx"] {
        fast.extend(starts.map(|start| case(start, [keys(typed), keys("j")])));
    }
    let slow: Vec<Case> = fast.iter().map(|case| with_setup(case.clone(), "")).collect();
    let [fast_results, slow_results] = [&fast, &slow].map(|all| run_all(target, all).unwrap());
    let both = fast.iter().zip(fast_results.iter().zip(&slow_results));
    let wrong = both.filter(|(_, (fast, slow))| fast != slow || fast.is_err());
    let told = wrong.map(|(case, (fast, slow))| {
        format!(
            "{} on {:?}: {:?}, not {:?}",
            case.steps[0],
            case.start.text(),
            show(fast),
            show(slow)
        )
    });
    assert_eq!(told.collect::<Vec<_>>(), Vec::<String>::new());
}

fn find<'a>(commands: &'a [Command], name: &str) -> &'a Command {
    commands.iter().find(|command| command.name == name).unwrap()
}

fn documents_commands_from_the_help() {
    check_help(&mut *neovim());
}

pub(crate) fn check_help(target: &mut dyn Target) {
    let commands = target.commands(&Globs::default()).unwrap();
    for command in &commands {
        let has_empty_part = command.doc.contains("`:\n\n") || command.doc.ends_with("`:");
        assert!(command.doc.len() > 15 && !has_empty_part, "{command:?}");
    }
    let doc = |name| &*find(&commands, name).doc;
    assert!(doc("w").starts_with("[count] words forward.") && !doc("w").contains("WORDS"));
    assert!(doc("W").contains("A WORD consists of"));
    let (operator, object) = doc("diw").split_once("\n\nObject `iw`:\n").unwrap();
    assert!(operator.starts_with("Operator `d`:\nDelete text that {motion} moves over"));
    assert!(object.starts_with("\"inner word\""));
    let signatures = ["w", "0", "df", "vi("].map(|name| find(&commands, name).signature());
    assert_eq!(signatures, ["w(count)", "0()", "df(count, char)", "vi((count)"]);
    assert_eq!(find(&commands, "f").params[1].domain, Some(Domain::Char));
    assert_eq!(find(&commands, "diw").requires, ["before.anchor == ()"]);
    assert_eq!(find(&commands, "iw").requires, ["before.anchor != ()"]);
    assert!(find(&commands, "w").requires.is_empty());
    assert_eq!(find(&commands, "d").modes, ["visual", "visual-line", "visual-block"]);
    assert_eq!(find(&commands, "dw").modes, ["normal"]);
    assert_eq!(find(&commands, "d;").needs[0], [keys("f{char}")]);
    assert!(find(&commands, "v_u").needs.is_empty());
}

fn lists_what_a_plugin_adds() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus/neovim");
    let loads = vec![corpus.join("plugin-sample"), corpus.join("shout.vim")];
    let mut target =
        driver_named("nvim").unwrap().open(None, &Launch { loads, ..Launch::default() }).unwrap();
    let built_in = neovim().commands(&Globs::default()).unwrap();
    let mut added = target.commands(&Globs::default()).unwrap();
    added.retain(|command| !built_in.contains(command));
    let signatures: Vec<String> = added.iter().map(Command::signature).collect();
    assert_eq!(
        signatures.join(" "),
        ":Prefix(args) :Reverse() :Shout() \\w(count, char) cil(count) dil(count) g+(count) g>(count) \
         gs(count) i_(() il(count) yil(count)"
    );
    let docs = [":Reverse", ":Shout", "il"].map(|name| &*find(&added, name).doc);
    assert_eq!(docs, ["Reverse the lines.", "", "The line, less its outer blanks."]);
}

fn names_what_fails_to_start() {
    let error = |program, launch| {
        driver_named("nvim").unwrap().open(program, &launch).err().unwrap().to_string()
    };
    let missing = error(Some("no-such-nvim"), Launch::default());
    assert!(missing.contains("`no-such-nvim`; install Neovim"), "{missing}");
    let prelude = error(None, Launch { preludes: vec!["nope()".into()], ..Launch::default() });
    assert!(prelude.starts_with("Neovim: the prelude failed: prelude:1:"), "{prelude}");
    let load = error(None, Launch { loads: vec!["/no/such.lua".into()], ..Launch::default() });
    assert!(load.starts_with("Neovim: loading /no/such.lua failed:"), "{load}");
}
