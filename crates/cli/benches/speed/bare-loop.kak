# The least that Kakoune can do for a case: the baseline of the editors' benchmark.
define-command bare-case -params 2 %{
    set-register dquote %arg{1}
    execute-keys -save-regs '' '%R'
    select %arg{2}
    execute-keys -save-regs '' d
    set-option -add global bare_sum %val{cursor_byte_offset}
    execute-keys -save-regs '' '%'
    nop %val{selection}
}
declare-option int bare_sum
