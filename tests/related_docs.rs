//! Documentation beyond the docstring: help files, READMEs, Vim's help, and other docstrings.

use serde_json::Value;

use crate::support::{Project, editor, evil_folder};

const PLUGIN: &str = r"
_G.Skip = { far = function() vim.cmd('normal! $') end }
local function back() vim.cmd('silent! normal! h') end
vim.keymap.set('n', '<Plug>(skip-ahead)', back, { desc = 'Skip' })
vim.keymap.set('n', ',a', '<Plug>(skip-ahead)')
for _, keys in ipairs({ ',b', ',c', ',d', ',e', ',f', ',g', ',z', 'x' }) do
  vim.keymap.set('n', keys, function() end)
end
vim.keymap.set('n', ',h', Skip.far)
vim.keymap.set('o', 'iz', 'l')
";

const HELP: &str = "*skip.txt*  Skipping about

                                              *<Plug>(skip-ahead)*
    Move forward one character.

  *,b*
  *,c{motion}*

      Rest for a while.

Further notes ~

Those in a hurry can use the *,d* mapping,
which waits less.

    before    after

Nothing else waits.
==========================================
                                              *Skip.far()*
Go a long way.
";

const README: &str = "# Skip

| Keys | Effect |
|---|---|
| `,e`, `,b` | Yawn. |
| `iz` | A snore, much like `,f` |

## `,f`

Nap.

## Others

- To stretch, press `,g`
  twice.
- Then get up.
";

/// A line for each piece of each command: its name, `own` or `other`, the title and the text.
fn related(listing: &Value) -> Vec<String> {
    let pieces = listing["commands"].as_array().unwrap().iter().flat_map(|command| {
        command["related"].as_array().unwrap().iter().map(|doc| {
            let role = if doc["own"] == true { "own" } else { "other" };
            let [name, title, text] =
                [&command["name"], &doc["title"], &doc["text"]].map(|it| it.as_str().unwrap());
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            format!("{name} {role} [{title}] {text}")
        })
    });
    pieces.collect()
}

/// An expected line that ends in `…` matches any rest.
#[track_caller]
fn check(project: &Project, args: &[&str], expected: &[&str]) {
    let mut found =
        related(&project.run(&[&["commands", "--json"], args].concat()).exits(0).json());
    for (line, wanted) in found.iter_mut().zip(expected) {
        if wanted.strip_suffix('…').is_some_and(|start| line.starts_with(start)) {
            *line = (*wanted).into();
        }
    }
    pretty_assertions::assert_eq!(found, expected);
}

fn plugin() -> Option<Project> {
    editor("nvim")?;
    let files =
        [("skip/plugin/skip.lua", PLUGIN), ("skip/doc/skip.txt", HELP), ("skip/README.md", README)];
    Some(Project::with(&files))
}

#[test]
fn a_mapping_gets_its_section_of_the_help_file_or_the_readme() {
    let Some(project) = plugin() else { return };
    let expected = [
        ",a own [skip.txt, on `<Plug>(skip-ahead)`] Move forward one character.",
        ",a other [What the keys are mapped to] <Plug>(skip-ahead)",
        ",b own [skip.txt, on `,b`] ,b ,c{motion} Rest for a while.",
        ",c own [skip.txt, on `,c`] ,c{motion} Rest for a while.",
        ",d own [skip.txt, on `,d`] Those in a hurry can use the ,d mapping, which waits less. before after",
        ",e own [README.md, on `,e`] Keys: `,e`, `,b` Effect: Yawn.",
        ",f own [README.md, on `,f`] ## `,f` Nap.",
        ",g other [README.md, where it mentions `,g`] - To stretch, press `,g` twice.",
        ",h own [skip.txt, on `Skip.far`] Go a long way.",
        ",h other [What the keys are mapped to] Skip.far",
        "diz other [The operator: Neovim's `d`] Delete …",
        "diz other [The object or motion: README.md, on `iz`] Keys: `iz` Effect: A snore, much like `,f`",
        "x other [Neovim's built-in `x`, which this mapping replaces] Delete …",
    ];
    check(&project, &["nvim", "--load", "skip", ",*", "diz", "x"], &expected);
    project
        .run(&["commands", "nvim", "--load", "skip", ",h"])
        .says("    skip.txt, on `Skip.far`:\n      Go a long way.\n");

    project.write("skip/doc/skip.txt", format!("*,z*\n{}", "    Snore on and on.\n".repeat(500)));
    let listing = project.run(&["commands", "nvim", "--load", "skip", ",z", "--json"]).json();
    let text = listing["commands"][0]["related"][0]["text"].as_str().unwrap();
    assert!(text.len() < 2100 && text.ends_with("on.\n…"), "{text}");
}

#[test]
fn claims_read_the_section_and_an_approval_outlasts_a_change_to_it() {
    let Some(project) = plugin() else { return };
    let audit = |more: &[&str]| {
        let args = ["audit", "nvim", "--load", "skip", ",a", "--cases", "60", "--jobs", "1"];
        project.run(&[&args, more].concat())
    };
    audit(&["--html", "page.html"]).exits(1).says("Move forward one character.");
    assert!(project.read("page.html").contains("skip.txt, on `"));
    let pending = project.run(&["review", "--list", "--json"]).json();
    let findings = pending["findings"].as_array().unwrap();
    assert_eq!(findings[0]["related"][0]["text"], "Move forward one character.");
    project.run(&["review", "findings", "--correct"]).exits(0);
    project.write("skip/doc/skip.txt", HELP.replace("character.", "character.\n    It is quick."));
    let report = audit(&["--json"]).json();
    assert_eq!(report["findings"], serde_json::json!([]));
}

#[test]
fn a_docstring_brings_those_that_it_refers_to() {
    let Some(_) = editor("emacs") else { return };
    let package = r#"(defun my-trim () "Trim it." nil)
        (defun my-chop () "Like `kill-word', with `my-trim', `my-chop', `fill-column' and `not'."
          (interactive))"#;
    let expected = [
        "my-chop other [`kill-word`, which the docstring refers to] Kill …",
        "my-chop other [`my-trim`, which the docstring refers to] Trim it.",
    ];
    let project = Project::with(&[("my.el", package)]);
    check(&project, &["emacs", "--load", "my.el", "my-chop"], &expected);
}

#[test]
fn evils_commands_get_vims_help() {
    let (Some(_), Some(_), Some(evil)) = (editor("emacs"), editor("nvim"), evil_folder()) else {
        return;
    };
    let expected = [
        "diw other [Vim's help for the operator `d`, which evil imitates] [\"x]d{motion} Delete …",
        "diw other [Vim's help for the motion or object `iw`, which evil imitates] iw \"inner word\"…",
        "evil-join other [Vim's help for `J`, which evil imitates] J Join …",
    ];
    let project = Project::with(&[("start.el", "(require 'evil)")]);
    check(
        &project,
        &["emacs", "--load", &evil, "--load", "start.el", "diw", "evil-join"],
        &expected,
    );
}
