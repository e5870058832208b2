" Highlighting for caretcheck's .caret files.
scriptencoding utf-8

if exists('b:current_syntax')
  finish
endif

syntax case ignore
" No item goes past the end of its line.
syntax sync maxlines=1

syntax match caretComment /\%(^\|\s\|"\)\@1<=#.*/
syntax match caretNumber /\s\@1<=\%([-+]\=\d\+\|true\|false\)\S\@!/
syntax match caretArrow /->/
syntax region caretState start=/"/ skip=/\\./ end=/"/ oneline contains=caretMarker,caretEscape
syntax match caretState /^\s*>\%( .*\)\=$/ contains=caretMarker
syntax match caretMarker /\C[|¦«»ˇ]\|<[pm][01]\=>\|<p+>\|<[()]>\|#[[(]\|[])]#/ contained
syntax match caretEscape /\\\%(u{\x\+}\|.\)/ contained

" A keyword starts a line, or follows the arrow of a row.
function! s:Keywords(words, next) abort
  execute 'syntax match caretKeyword /\%(^\s*\|->\s*\)\@<=\%(' . join(a:words, '\|') . '\)\S\@!/'
        \ (empty(a:next) ? '' : 'skipwhite nextgroup=' . a:next)
endfunction

call s:Keywords(['test'], 'caretName')
call s:Keywords(['run', 'cases'], 'caretCommand')
call s:Keywords(['eval', 'check', 'assert', 'prelude', 'setup', '\.\.\.'], 'caretCode')
call s:Keywords(['target', 'load', 'origin', 'note'], 'caretCode')
call s:Keywords(['keys', 'save', 'given', 'motion', 'with', 'language', 'notation', 'markers', 'skip', 'xfail'], '')
call s:Keywords(['unchanged', 'not', 'text', 'signals', 'survives', '?'], '')

syntax match caretName /\S.*/ contained
syntax match caretCommand /[^" \t]\S*/ contained
syntax match caretCode /\S.*/ contained

highlight default link caretComment Comment
highlight default link caretNumber Number
highlight default link caretArrow Operator
highlight default link caretState String
highlight default link caretMarker Todo
highlight default link caretEscape SpecialChar
highlight default link caretKeyword Keyword
highlight default link caretName Title
highlight default link caretCommand Function

let b:current_syntax = 'caret'
