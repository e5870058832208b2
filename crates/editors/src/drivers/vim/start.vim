" The driver's entry point. It is in legacy script so that any Vim can say that it is too old.

if has('nvim') || !has('patch-9.0.1378') || !has('timers')
  let s:why = has('nvim') ? 'this is Neovim; use the target `nvim`'
        \ : 'caretcheck needs version 9.0.1378 or later, with +timers'
  call writefile(['', $CARETCHECK_REPLY_PREFIX . '{"error":"' . s:why . '"}'], '/dev/stdout', 'a')
  cquit
endif

source <sfile>:h/main.vim
