vim9script
# Reads errors and beeps from the history of messages.
#
# With 'debug' set to "beep", each beep leaves a message. Like an error, one from inside a script
# or a function comes under a heading that says where.

const HEADING = '^\%(Error detected while \%(processing\|compiling\) .*\|line \+\d\+\):$'

# What was shown since `Take`.
var shown: list<string>
var error = ''
var beeped = false

export def Configure()
  set debug=beep noerrorbells
enddef

# Takes in the new messages. Tells whether there was an error, and a beep outside any script.
export def Collect(): dict<bool>
  const lines = split(execute('messages'), "\n")->filter((_, line) => line !~ '^Messages maintainer')
  # `:silent!` sets v:errmsg too, but shows nothing.
  const failed = v:errmsg != '' && !empty(lines)
    && stridx(join(lines, "\n"), matchstr(v:errmsg, '[ -~]*$')) >= 0
  error = failed ? v:errmsg : error
  v:errmsg = ''
  if empty(lines)
    return {error: false, beep: false}
  endif
  const in_script = match(lines, HEADING) >= 0
  if in_script
    # Vim leaves out a heading that is the same as the last. A beep from here makes it differ.
    silent wincmd ;
  endif
  messages clear
  shown += lines
  const beep = index(lines, 'Beep!') >= 0
  beeped = beeped || beep
  return {error: failed, beep: beep && !in_script}
enddef

# The file and line of each function that these headings name.
def Places(lines: list<string>): dict<list<any>>
  var places = {}
  for heading in copy(lines)->filter((_, line) => line =~ '^Error detected')
    for call in split(matchstr(heading, 'function \zs.*\ze:$'), '\.\.')
      const name = substitute(call, '^function \|\[\d\+\]$', '', 'g')
      const listing = name !~ '^\%(<SNR>\)\=[[:alnum:]_#]\+$' ? ''
        : execute('legacy verbose function ' .. substitute(name, '^\d\+$', '{&}', ''), 'silent!')
      const found = matchlist(listing, 'Last set from \([^\n]*\) line \(\d\+\)')
      if !empty(found)
        places[name] = [fnamemodify(found[1], ':p'), str2nr(found[2])]
      endif
    endfor
  endfor
  v:errmsg = ''
  return places
enddef

# What has been heard since the last call, as `errors.rs` reads it.
export def Take(): dict<any>
  Collect()
  var heard: dict<any> = {beeped: beeped}
  if error != ''
    extend(heard, {error: error, messages: shown, functions: Places(shown)})
  endif
  [shown, error, beeped] = [[], '', false]
  return heard
enddef

export def Forget()
  Collect()
  [shown, error, beeped] = [[], '', false]
enddef
