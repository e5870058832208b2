vim9script
# Loads the user's scripts and plugins, and lists the mappings and commands that there are.

import './code.vim'
import './reply.vim'

def LoadOne(path: string)
  if !isdirectory(path)
    execute 'source' fnameescape(path)
    return
  endif
  const entry = escape(path, ',[]*?{}')
  &runtimepath = $'{entry},{&runtimepath},{entry}/after'
  for folder in ['plugin', 'after/plugin']
    for script in globpath(entry, folder .. '/**/*.vim', true, true)
      execute 'source' fnameescape(script)
    endfor
  endfor
enddef

# Says what failed, if anything.
export def Load(paths: list<string>, preludes: list<string>): string
  var doing = ''
  try
    for path in copy(paths)->filter((at, it) => index(paths, it) == at)
      doing = 'loading ' .. path
      LoadOne(path)
    endfor
    doing = 'the prelude'
    for prelude in preludes
      execute 'source' code.Script(prelude)
    endfor
  catch
    const error = substitute(v:exception, '^Vim\%((\a*)\)\=:', '', '')
    const place = matchstr(v:throwpoint, '.*\.\.\%(script \)\=\zs.\{-}$')
    return $'{doing} failed: {error}' .. (stridx(place, $CARETCHECK_DRIVER) < 0 ? $', at {place}' : '')
  endtry
  return ''
enddef

# One for each of the modes `n`, `x`, `o` and `i` that a mapping is in.
export def Mappings(): list<dict<any>>
  var all: list<dict<any>>
  for mapping in maplist()->filter((_, it) => !it.buffer)
    const modes = get({' ': 'nxo', '!': 'i'}, mapping.mode, tr(mapping.mode, 'v', 'x'))
    const [keys, rhs] = reply.Readable([keytrans(mapping.lhsraw), mapping.rhs])
    for mode in split(modes, '\zs')->filter((_, it) => it =~ '[nxoi]')
      add(all, {mode: mode, keys: keys, rhs: rhs, is_expr: !!mapping.expr})
    endfor
  endfor
  return all
enddef

export def Commands(): list<dict<any>>
  var all: list<dict<any>>
  for line in split(execute('command'), "\n")
    # Flags, of which `b` means local to a buffer, then the name, the arguments and any range.
    const found = matchlist(line, '^[^b]\{4}\(\u\w*\)\s\+\([01?*+]\)\s\+\([.%] \|\d\+c\= \)\=')
    if !empty(found)
      add(all, {name: found[1], needs_arguments: found[2] =~ '[1+]', takes_range: found[3] != ''})
    endif
  endfor
  return all
enddef
