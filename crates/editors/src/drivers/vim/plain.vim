vim9script
# The fast lane, for cases of built-in commands in a Vim without plugins.
#
# Such a command reads only the text, the cursor and the selection, and writes only those and the
# unnamed register. So nothing else needs resetting, and the main loop is not needed.

import './reply.vim'
import './buffer.vim'

# A write costs as much as several cases, so this many share one.
const MOST_HELD = 128

var done = 0

# Makes a clean buffer ready for any number of cases.
export def Enter()
  setlocal undolevels=-1
enddef

# Runs some cases from the index `first` on, and gives the index of the next one.
# A case is its lines, the cursor's row and column, any selection, and its `:normal` commands.
export def Run(cases: list<any>, first: number): number
  # After a hang the first unanswered case is suspected, so a new process holds nothing back.
  const last = min([len(cases), first + (done < MOST_HELD ? 1 : MOST_HELD)])
  const debug = &debug
  &debug = ''
  var results: list<any>
  var next = first
  while next < last && type(cases[next]) == v:t_list
    var [lines, row, column, selection, commands] = cases[next]
    next += 1
    if line('$') > len(lines)
      deletebufline('', len(lines) + 1, '$')
    endif
    setline(1, lines)
    if selection != null
      buffer.Select(selection)
    endif
    cursor(row, column)
    for command in commands
      var failure: string
      try
        failure = assert_nobeep(command) == 0 ? '' : 'beep'
      catch
        failure = v:exception
      endtry
      # The register is unset before each command, which shows whether that yanks.
      const yanked = getreg('"', 1, true)
      const kind = getregtype()
      add(results, [getline(1, '$'), line('.'), col('.'), mode() == 'n' ? null : buffer.Selection(),
        failure, yanked, kind, len(kind) > 1 ? max(mapnew(yanked, (_, it) => strwidth(it))) : 0])
      if !empty(yanked)
        setreg('"', [])
      endif
    endfor
    if mode() != 'n'
      execute "normal! \<Esc>"
    endif
  endwhile
  v:errors = []
  &debug = debug
  done += next - first
  reply.Send({plain: results})
  return next
enddef
