vim9script
# Makes scripts of the code in tests, so that it runs as it would in a file of its own.

# By their text. Vim never forgets a script, so the same code is given the same one.
var paths: dict<string>

export def Script(code: string): string
  if !has_key(paths, code)
    paths[code] = $'{$CARETCHECK_DRIVER}/code-{len(paths)}.vim'
    writefile(split(code, "\n", true), paths[code], 'S')
  endif
  return fnameescape(paths[code])
enddef

export def Count(): number
  return len(paths)
enddef

# The value of an expression in legacy script, which may take several lines.
export def Evaluate(expression: string): any
  const continued = substitute(expression, '\n\%(\s*\\\)\=', '\n\\ ', 'g')
  execute 'source' Script($'let g:caretcheck_value = ({continued})')
  return remove(g:, 'caretcheck_value')
enddef
