" :make runs the tests, and :make % those of this file.
if exists('g:current_compiler')
  finish
endif
let g:current_compiler = 'caretcheck'

execute 'CompilerSet makeprg='
      \ . escape(shellescape(get(g:, 'caret_program', 'caretcheck')) . ' test', ' \|"')
CompilerSet errorformat=%f:%l:%c:\ %m
