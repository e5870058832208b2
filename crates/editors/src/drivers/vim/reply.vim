vim9script
# Writes replies to standard output, between whatever Vim prints there.

const PREFIX = $CARETCHECK_REPLY_PREFIX

export def Send(value: any)
  writefile(['', PREFIX .. json_encode(value)], '/dev/stdout', 'aS')
enddef

export def GiveUp(why: string)
  Send({error: why})
  cquit
enddef

# JSON has no way to hold a stray byte, such as those of a recorded key. This makes it `<80>`.
export def Readable(lines: list<string>): list<string>
  if json_decode(json_encode(lines)) == lines
    return lines
  endif
  const Spell = (_, char: string): string =>
    len(char) == 1 && char2nr(char) > 127 ? printf('<%02x>', char2nr(char)) : char
  return mapnew(lines, (_, line) => split(line, '\zs')->map(Spell)->join(''))
enddef
