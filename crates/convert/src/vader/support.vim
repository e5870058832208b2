" The commands and functions that Vader tests use.
let s:saved = {}
function! s:assert(holds, ...) abort
  if !a:holds
    throw get(a:, 1, 'the assertion is false')
  endif
endfunction
function! s:compare(equal, wanted, got, ...) abort
  if type(a:wanted) != type(a:got) || (a:wanted ==# a:got) != a:equal
    throw get(a:, 1, printf('expected %s%s, got %s',
          \ a:equal ? '' : 'another value of the type of ', string(a:wanted), string(a:got)))
  endif
endfunction
function! s:throws(command) abort
  let [g:vader_exception, g:vader_throwpoint] = ['', '']
  try
    execute a:command
  catch
    let [g:vader_exception, g:vader_throwpoint] = [v:exception, v:throwpoint]
    return
  endtry
  throw 'nothing was thrown by ' . a:command
endfunction
function! s:names(list) abort
  return map(split(a:list, ','), {_, name -> trim(name, " \t'\"")})
endfunction
function! s:save(list) abort
  for name in s:names(a:list)
    let s:saved[name] = exists(name) ? [deepcopy(eval(name))] : []
  endfor
endfunction
function! s:restore(list) abort
  for name in filter(a:list ==# '' ? keys(s:saved) : s:names(a:list), 'has_key(s:saved, v:val)')
    if !empty(s:saved[name]) || name[0] ==# '$'
      execute 'let' name '= deepcopy(get(s:saved[name], 0, ""))'
    else
      execute 'unlet!' name
    endif
  endfor
endfunction
command! -nargs=+ Assert call s:assert(<args>)
command! -nargs=+ AssertEqual call s:compare(1, <args>)
command! -nargs=+ AssertNotEqual call s:compare(0, <args>)
command! -nargs=+ AssertThrows call s:throws(<q-args>)
command! -nargs=+ Log call string(<args>)
command! -nargs=+ Save call s:save(<q-args>)
command! -nargs=* Restore call s:restore(<q-args>)
function! SyntaxAt(...) abort
  syntax sync fromstart
  let [row, column] = a:0 > 1 ? a:000[:1] : [line('.'), get(a:, 1, col('.'))]
  " This makes Vim parse the line again, which synID() alone does not after :syntax sync.
  call synstack(row, column)
  return synIDattr(synID(row, column, 1), 'name')
endfunction
function! SyntaxOf(pattern, ...) abort
  let view = winsaveview()
  call cursor(1, 1)
  let rows = map(range(max([get(a:, 1, 1), 1])), {index -> search(a:pattern, index ? 'W' : 'cW')})
  let name = min(rows) > 0 ? SyntaxAt() : ''
  call winrestview(view)
  return name
endfunction
" Plays keys as a macro: a beep ends them, and is no failure.
function! VaderDo(keys) abort
  call setreg('x', substitute(a:keys, '\\<[^>]\+>', {key -> eval('"' . key[0] . '"')}, 'g'), 'c')
  normal! @x
endfunction
function! VaderExecute(lines) abort
  let script = tempname()
  call writefile(a:lines, script, 'DS')
  execute 'source' fnameescape(script)
endfunction
function! s:fill(home, lines, filetype) abort
  call win_gotoid(a:home.window)
  execute 'buffer!' a:home.buffer
  execute 'setlocal modifiable filetype=' . a:filetype
  silent %delete _
  " Folds that depend on the next line come out otherwise if the text is set all at once.
  for row in range(len(a:lines))
    call append(row, a:lines[row])
  endfor
  silent $delete _
  execute "normal! \<C-\>\<C-N>gg0"
  let &undolevels = &undolevels
endfunction
function! s:succeeds(lines) abort
  try
    call VaderExecute(a:lines)
    return 1
  catch
    return 0
  endtry
endfunction
" Runs the first cases of g:vader_earlier for what they leave behind, then puts the text back.
function! VaderStart(count, filetype) abort
  set debug=
  setlocal buftype=nofile
  silent file \[Vader-workbench\]
  let [home, start, given] = [{'window': win_getid(), 'buffer': bufnr()}, getline(1, '$'), []]
  for case in slice(g:vader_earlier, 0, a:count)
    let given = get(case, 'given', given)
    call s:fill(home, given, get(case, 'filetype', ''))
    let g:vader_case_ok = indexof(case.blocks, {_, lines -> !s:succeeds(lines)}) < 0
    if has_key(case, 'after')
      call s:succeeds(case.after)
    endif
  endfor
  call s:fill(home, start, a:filetype)
  let g:vader_case_ok = 1
endfunction
unlet! g:did_load_filetypes
filetype on
call chdir($CARETCHECK_STARTED_IN)
