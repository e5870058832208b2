# Kakoune's half of the driver. `caretcheck_begin` and `caretcheck_end` are declared before it.

# Writes one record, whose first word is its kind. See records.rs.
define-command -hidden -params 1.. caretcheck-say %{
    echo -to-file /dev/stdout -quoting kakoune -- %opt{caretcheck_begin} %arg{@} %opt{caretcheck_end}
}

# Batches
# -------

# <focus_in> never reaches a mode, a macro or `.`, so it can come between any two keys of a case.
# Each one runs the next piece of the batch, which names the piece after it. See script.rs.
define-command -hidden caretcheck-begin-batch %{ source %opt{caretcheck_batch} }
alias global caretcheck-next caretcheck-begin-batch
hook -always global FocusIn .* caretcheck-next

hook -always global RuntimeError .* %{ caretcheck-say error %val{hook_param} }
hook -always global ClientClose .* %{ caretcheck-say quit }

# Modes
# -----

# The first word of the mode's name: normal, insert, prompt, next or menu.
declare-option -hidden str caretcheck_mode normal

hook -always global ModeChange '\w+:[^:]*:([a-z]+).*' %{
    try %{
        # This fails in a draft context, whose modes are its own.
        nop %val{client_pid}
        set-option global caretcheck_mode %val{hook_param_capture_1}
        caretcheck-say mode %val{hook_param}
        "caretcheck-entered-%val{hook_param_capture_1}"
    }
}
define-command -hidden caretcheck-entered-insert %{
    caretcheck-real-alias global caretcheck-forget-insertion caretcheck-leave
}

# Fails unless the editor is in this mode.
define-command -hidden -params 1 caretcheck-expect %{ "caretcheck-%arg{1}-is-%opt{caretcheck_mode}" }
define-command -hidden caretcheck-normal-is-normal nop
define-command -hidden caretcheck-insert-is-insert nop
define-command -hidden caretcheck-prompt-is-prompt nop
define-command -hidden caretcheck-next-is-next nop

# These two stand round an argument of a plugin's command. A prompt gets <ret> after it. If nothing
# waits for it, the commands given here swallow its keys.
define-command -hidden -params 1 caretcheck-before-argument %{
    try %{
        caretcheck-expect prompt
        caretcheck-real-alias global caretcheck-after-argument caretcheck-press-return
    } catch %{
        caretcheck-real-alias global caretcheck-after-argument nop
        caretcheck-expect next
    } catch %arg{1}
}
define-command -hidden caretcheck-press-return %{
    caretcheck-try %{ execute-keys -with-hooks -with-maps -save-regs '' <ret> }
}

define-command -hidden -params 1 caretcheck-try %{
    try %arg{1} catch %{ caretcheck-say error %val{error} }
}

# Between cases
# -------------

define-command -hidden caretcheck-reset %{
    try %{ caretcheck-expect normal } catch caretcheck-leave
    caretcheck-forget-insertion
    caretcheck-clear-registers
}

# The buffer of the case before goes last, and takes the jump list with it.
define-command -hidden -params 1 caretcheck-open %{
    caretcheck-reset
    # This drops a count or a register that was typed for the next command.
    execute-keys -save-regs '' <esc>
    edit -existing %arg{1}
    delete-buffer! text
    rename-buffer -file text
}

define-command -hidden -params 1 caretcheck-refill %{
    caretcheck-reset
    set-register dquote %arg{1}
    execute-keys -save-regs '' '%R'
}

# A change of buffer ends every mode. An insertion that ends so, before any key, leaves `.` empty.
alias global caretcheck-forget-insertion nop
define-command -hidden caretcheck-leave %{
    evaluate-commands -no-hooks %{
        edit -scratch *between*
        delete-buffer! text
        execute-keys -save-regs '' <esc>i
        edit -scratch text
        delete-buffer! *between*
    }
    caretcheck-real-alias global caretcheck-forget-insertion nop
    caretcheck-say left
}

# Q ends a recording. If it starts one instead, that ends with the command that typed it.
define-command -hidden caretcheck-stop-recording %{
    try %{ caretcheck-expect normal } catch caretcheck-leave
    execute-keys -save-regs : '<esc>:execute-keys -save-regs "" Q<ret>'
}

# Reading the state
# -----------------

# Lists are divided by `caretcheck_begin`. Registers other than " are read and cleared only once one
# of them has changed, since that takes as long as a whole case.
define-command -hidden caretcheck-say-state %{
    caretcheck-say-registers
    caretcheck-say-text %val{bufname} %opt{eolformat} \
        %opt{caretcheck_begin} %val{selections_desc} \
        %opt{caretcheck_begin} %val{buflist} \
        %opt{caretcheck_begin} %reg{dquote} %opt{caretcheck_begin}
}
define-command -hidden -params .. caretcheck-say-text %{
    evaluate-commands -draft %{
        select "1.1,%val{buf_line_count}.2000000000"
        caretcheck-say state %arg{@} %val{selection}
    }
}

alias global caretcheck-say-registers nop
alias global caretcheck-clear-registers nop
hook -always global RegisterModified '[^"]' %{
    caretcheck-real-alias global caretcheck-say-registers caretcheck-say-every-register
    caretcheck-real-alias global caretcheck-clear-registers caretcheck-clear-every-register
}
# registers.rs writes `caretcheck-say-every-register` and `caretcheck-empty-registers`.
define-command -hidden caretcheck-clear-every-register %{
    caretcheck-empty-registers
    caretcheck-hide-searches
    caretcheck-real-alias global caretcheck-say-registers nop
    caretcheck-real-alias global caretcheck-clear-registers nop
}

# A history cannot be emptied. An empty entry hides it until the register is saved and restored, which
# drops that entry. The one beneath shows when that has happened.
alias global caretcheck-hide-searches nop
hook -always global RegisterModified / %{
    caretcheck-real-alias global caretcheck-hide-searches caretcheck-cover-searches
}
define-command -hidden caretcheck-cover-searches %{
    set-register / caretcheck-old-search
    set-register / ''
}

# Errors in hooks, and what a shell writes to its standard error, show only in this buffer.
define-command -hidden caretcheck-say-log %{
    try %{
        evaluate-commands -no-hooks -buffer *debug* %{
            select "1.1,%val{buf_line_count}.2000000000"
            caretcheck-say log %val{selection}
        }
        delete-buffer! *debug*
    }
}

# Watching definitions
# --------------------

# Kakoune cannot list its commands and hooks, so each command that defines something is hidden by an
# alias that reports it. That tells what a plugin offers, and when a case changes the editor for good.
# The arguments are the command and its short name.
define-command -hidden -params 2 caretcheck-watch %{
    caretcheck-real-define-command -hidden -params .. "caretcheck-watched-%arg{1}" \
        "caretcheck-real-%arg{1} %%arg{@}; caretcheck-say ran %arg{1} %%arg{@}"
    caretcheck-real-alias global "caretcheck-real-%arg{1}" %arg{1}
    caretcheck-real-alias global %arg{1} "caretcheck-watched-%arg{1}"
    caretcheck-real-alias global %arg{2} "caretcheck-watched-%arg{1}"
}

hook -always global GlobalSetOption '(?!caretcheck_)(\w+)=.*' %{
    caretcheck-say ran set-option global %val{hook_param_capture_1}
}

alias global caretcheck-real-alias alias
alias global caretcheck-real-define-command define-command
caretcheck-watch add-highlighter addhl
caretcheck-watch alias alias
caretcheck-watch change-directory cd
caretcheck-watch declare-option decl
caretcheck-watch declare-user-mode declare-user-mode
caretcheck-watch define-command def
caretcheck-watch hook hook
caretcheck-watch map map
caretcheck-watch provide-module provide-module
caretcheck-watch remove-highlighter rmhl
caretcheck-watch remove-hooks rmhooks
caretcheck-watch require-module require-module
caretcheck-watch unalias unalias
caretcheck-watch unmap unmap
