if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

compiler caretcheck
let b:undo_ftplugin = 'setlocal makeprg< errorformat<'

if has('nvim-0.7') && get(g:, 'caret_lsp', 1)
  lua require('caret.lsp').attach()
endif
