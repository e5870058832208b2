vim9script
# Places the cursor and the selection, and reads the buffer back, in the terms of `layout.rs`.

import './reply.vim'

const NAMED = split('abcdefghijklmnopqrstuvwxyz', '\zs')

# By the start of what `mode(1)` gives. Select mode counts as visual.
const MODES = {
  n: 'normal', no: 'operator', i: 'insert', R: 'replace',
  v: 'visual', s: 'visual', V: 'visual-line', S: 'visual-line',
  "\<C-V>": 'visual-block', "\<C-S>": 'visual-block',
}

# Empty at a prompt.
export def Mode(): string
  const code = mode(1)
  return get(MODES, code[: 1], get(MODES, code[0], ''))
enddef

# `selection` is the key that starts it, and the row and column of its other end.
export def Select(selection: list<any>)
  execute 'normal!' selection[0]
  cursor(selection[1], selection[2])
  normal! o
enddef

# In bytes, with what is composed with it. The end of a line counts as one.
def CharLength(row: number, column: number): number
  return &selection == 'exclusive' ? 0 : max([1, len(strpart(getline(row), column - 1, 1, true))])
enddef

# The mode, the other end of the selection, and how far each end reaches. Only for visual mode.
export def Selection(): list<any>
  const row = min([line('v'), line('$')])
  const column = min([col('v'), len(getline(row)) + 1])
  return [Mode(), row, column, CharLength(row, column), CharLength(line('.'), col('.'))]
enddef

def Register(name: string): list<any>
  # Vim records these keys, which do nothing, where it has waited for more.
  const lines = getreg(name, 1, true)->mapnew((_, line) => stridx(line, "\x80\xfd") < 0 ? line
    : split(line, '\zs')->join("\n\n")->substitute("\x80\n\n\xfd\n\n[5a]\\|\n\n", '', 'g'))
  return [reply.Readable(lines), getregtype(name), max(mapnew(lines, (_, line) => strwidth(line)))]
enddef

export def Read(): dict<any>
  const lines = getline(1, '$')
  const readable = reply.Readable(lines)
  var named = {}
  for name in NAMED
    if getreg(name) != ''
      named[name] = Register(name)
    endif
  endfor
  return {
    lines: readable,
    is_utf8: readable == lines,
    cursor: [line('.'), col('.')],
    mode: Mode(),
    selection: Mode() =~ '^visual' ? Selection() : null,
    unnamed: Register('"'),
    named: named,
  }
enddef
