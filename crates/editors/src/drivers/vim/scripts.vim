vim9script
# Puts back what Vim script holds: `g:` and `s:` variables, and the set of functions.
#
# A script that a case autoloaded loses its functions and variables, so the next call loads it again.

const FIRST_VIM9_VERSION = 999999

# Each list and dictionary, beside a shallow copy. It is put back in place, for those who share it.
var kept: list<list<any>>
# The scripts up to this number have been looked at, or are the driver's own.
var known_scripts = 0
# What each Vim9 script held when it was first seen. Its variables can be read, but not put back.
var vim9_variables: dict<any>
var function_listing = ''
var known_functions: dict<bool>
var known_groups: list<string>
# The paths of the scripts that cases have autoloaded, by what their names start with: `a#b`.
var autoloaded: dict<string>
# Those of them that this case has not loaded again.
var unloaded: dict<string>

# Vim itself autoloads a script only once.
def LoadAgain(function_name: string)
  const prefix = matchstr(function_name, '^\%(g:\)\=\zs.*\ze#')
  if has_key(unloaded, prefix)
    execute 'source' fnameescape(remove(unloaded, prefix))
  endif
enddef

augroup caretcheck_autoload
  autocmd FuncUndefined *#* ++nested LoadAgain(expand('<amatch>'))
augroup END

export def ExcludeSoFar()
  known_scripts = len(getscriptinfo())
enddef

# `outer` holds the values that this one is in, so that a cycle ends.
def KeepDeeply(value: any, outer: list<any>)
  if indexof(outer, (_, other) => type(other) == type(value) && other is value) >= 0
    return
  endif
  add(kept, [value, copy(value)])
  for inner in type(value) == v:t_dict ? values(value) : value
    if type(inner) == v:t_dict || type(inner) == v:t_list
      KeepDeeply(inner, outer + [value])
    endif
  endfor
enddef

var scope: any

def TakeScope(variables: any)
  scope = variables
enddef

# The `s:` of a legacy script. A mapping can claim to be from any script, and runs as part of it.
def ScopeOf(id: number): any
  execute $'nnoremap <Plug>(caretcheck) <ScriptCmd>call {expand("<SID>")}TakeScope(s:)<CR>'
  mapset(extend(maparg('<Plug>(caretcheck)', 'n', false, true), {sid: id, scriptversion: 1}))
  scope = {}
  execute "noautocmd normal \<Plug>(caretcheck)"
  nunmap <Plug>(caretcheck)
  return scope
enddef

def Variables(id: number): string
  return string(getscriptinfo({sid: id})[0].variables)
enddef

# Of a script that a case has loaded, the variables are to be removed. False if they cannot be.
def KeepNewScripts(is_baseline: bool): bool
  const count = len(getscriptinfo())
  var all_kept = true
  for id in range(known_scripts + 1, count)
    const script = getscriptinfo({sid: id})[0]
    if script.version >= FIRST_VIM9_VERSION
      vim9_variables[id] = Variables(id)
      # Vim's own scripts keep nothing that a later case could see.
      all_kept = all_kept && (is_baseline || stridx(script.name, $VIMRUNTIME) == 0)
    elseif is_baseline
      KeepDeeply(ScopeOf(id), [])
    else
      add(kept, [ScopeOf(id), {}])
      autoloaded[tr(matchstr(script.name, '.*/autoload/\zs.*\ze\.vim$'), '/', '#')] = script.name
    endif
  endfor
  known_scripts = count
  return all_kept
enddef

# Without those that are private to a Vim9 script, as the driver's are.
def Headings(listing: string): list<string>
  return split(listing, "\n")->filter((_, it) => it !~ '^def <SNR>')
enddef

# Takes Vim script as it is now for what every case starts with.
export def Keep()
  KeepDeeply(g:, [])
  KeepNewScripts(true)
  known_groups = getcompletion('', 'augroup')
  function_listing = execute('function')
  for heading in Headings(function_listing)
    known_functions[heading] = true
  endfor
enddef

# In legacy script, which compares values of different types without complaint.
function RestoreValues(kept) abort
  for [value, old] in filter(copy(a:kept), 'v:val[0] !=# v:val[1]')
    if type(value) == v:t_list
      call extend(filter(value, 0), old)
      continue
    endif
    for key in filter(keys(value), '!has_key(old, v:val)')
      call remove(value, key)
    endfor
    call extend(value, filter(copy(old), '!has_key(value, v:key) || value[v:key] isnot# v:val'))
  endfor
endfunction

# Deletes the new groups of autocommands that autoloaded scripts made, as they will again.
def DeleteNewGroups()
  for group in getcompletion('', 'augroup')->filter((_, name) => index(known_groups, name) < 0)
    const origins = split(execute('verbose autocmd ' .. group, 'silent!'), "\n")
      ->filter((_, line) => line =~ 'Last set from ')
    const are_autoloaded = indexof(origins, (_, it) => it !~ '/autoload/' || stridx(it, $VIMRUNTIME) >= 0) < 0
    if !empty(origins) && are_autoloaded
      execute 'autocmd!' group
      execute 'augroup!' group
    endif
  endfor
enddef

# False if one of the known functions is gone.
def DeleteNewFunctions(): bool
  const listing = execute('function')
  if listing == function_listing
    return true
  endif
  DeleteNewGroups()
  var missing = len(known_functions)
  for heading in Headings(listing)
    const name = matchstr(heading, '^\%(function\|def\) \zs[^(]*')
    if has_key(known_functions, heading)
      missing -= 1
    elseif !has_key(vim9_variables, matchstr(name, '^<SNR>\zs\d\+')) && !IsVim9Export(name)
      execute 'legacy delfunction' name
    endif
  endfor
  function_listing = execute('function')
  return missing == 0
enddef

def IsVim9Export(name: string): bool
  const file = '/autoload/' .. tr(matchstr(name, '.*\ze#'), '#', '/') .. '.vim'
  return name =~ '#' && indexof(getscriptinfo(),
    (_, it) => it.version >= FIRST_VIM9_VERSION && it.name[-len(file) :] == file) >= 0
enddef

# Says what cannot be put back, if anything.
export def Restore(): string
  if !KeepNewScripts(false)
    return 'a case loaded a Vim9 script'
  endif
  for [id, variables] in items(vim9_variables)
    if Variables(str2nr(id)) != variables
      return 'a case changed the variables of a Vim9 script'
    endif
  endfor
  if stridx(function_listing .. "\n", " closure\n") >= 0
    return 'a Vim script function is defined with `closure`'
  endif
  unloaded = copy(autoloaded)
  try
    RestoreValues(kept)
    if DeleteNewFunctions()
      return ''
    endif
  catch
    return 'Vim script could not be put back: ' .. v:exception
  endtry
  return 'a case deleted a function'
enddef
