vim9script
# Resets Vim between cases: what can be put back is, and the rest is noticed.

import './code.vim'
import './keyboard.vim'
import './messages.vim'
import './scripts.vim'

export const DEFINITIONS_CHANGED =
  'a case changed mappings, commands, autocommands, the folder or the environment'

const MOST_SCRIPTS = 200
const REGISTERS = split('abcdefghijklmnopqrstuvwxyz0123456789-', '\zs')
# Before 9.1, an empty character to search for is found everywhere. No text has this other one.
const NO_CHARACTER = has('patch-9.1.0') ? '' : "\U10FFFF"

# What `".`, `1v`, `.`, `@@`, `&` and `@:` recall cannot be unset, only overwritten. `.` is left to
# delete up to a fold, and `&` to look for line 0, which both fail. A function would undo some of
# this as it returned, so it is typed.
const OVERWRITING = "i\<Esc>v\"_y\"_dzj@_\<Cmd>substitute/\\%0l//e | let @/ = ''\<CR>:\"\<CR>"

var has_plugins = false
var option_names: list<string>
var option_values: list<any>
var option_listing = ''
# Never set this option under `:noautocmd`, which puts its old value back.
var ignored_events = ''
var lasting_timers: list<number>
var baseline_definitions: list<any>
# The setup of the last case, and the definitions once it had run.
var last_setup: list<string>
var setup_definitions: list<any>
# Whether any but built-in commands have run since the last reset.
var code_ran = false
# Why no further case can run here.
var spent = ''

export def NoteCode()
  code_ran = true
enddef

export def Spend(why: string)
  spent = why
enddef

export def ExcludeScriptsSoFar()
  scripts.ExcludeSoFar()
enddef

def WipeOtherBuffers()
  for info in getbufinfo()
    if info.bufnr != bufnr()
      execute 'silent! bwipeout!' info.bufnr
    endif
  endfor
enddef

# Leaves only an empty buffer, so that what plugins do when theirs close is over before the next case.
def CloseBuffers()
  popup_clear(true)
  noautocmd silent! tabnew
  silent! tabonly!
  WipeOtherBuffers()
enddef

# Whatever code can define and we cannot take back. While these are equal, a case runs alike.
def Definitions(): list<any>
  const listed = execute(['map', 'map!', 'lmap', 'abbreviate', 'command', 'autocmd'])
  return [listed, getcwd(), environ()]
enddef

# Quicker than reading them. `:setglobal` lists only the options that also have a local value.
def ListOptions(): string
  return execute(['set!', 'setglobal!'])
enddef

def ReadOptions(): list<any>
  return eval('[&g:' .. join(option_names, ', &g:') .. ']')
enddef

# Takes Vim as it is now for what every case starts with.
export def SetBaseline(loaded_anything: bool)
  has_plugins = loaded_anything
  keyboard.Configure()
  messages.Configure()
  CloseBuffers()
  lasting_timers = timer_info()->mapnew((_, timer) => timer.id)
  scripts.Keep()
  option_names = getcompletion('', 'option')->filter((_, name) => exists('+' .. name))
  option_values = ReadOptions()
  option_listing = ListOptions()
  ignored_events = &eventignore
  baseline_definitions = Definitions()
enddef

def RestoreOptions()
  if ListOptions() == option_listing
    return
  endif
  # These two change others.
  noautocmd set nopaste
  if &compatible
    noautocmd set nocompatible
  endif
  const values = ReadOptions()
  for index in range(len(values))
    if values[index] != option_values[index]
      execute $'noautocmd silent! &g:{option_names[index]} = option_values[{index}]'
    endif
  endfor
  option_listing = ListOptions()
enddef

# Makes this process as good as a new one for a case with this setup, or says why it cannot.
export def Renew(setup: list<string>): string
  if spent != '' || code.Count() > MOST_SCRIPTS
    return spent ?? 'the cases have run many scripts'
  endif
  if reg_recording() != ''
    normal! q
  endif
  if code_ran
    CloseBuffers()
    for timer in timer_info()->filter((_, it) => index(lasting_timers, it.id) < 0)
      timer_stop(timer.id)
    endfor
    RestoreOptions()
    setqflist([], 'f')
    silent! :%argdelete
    const obstacle = scripts.Restore()
    if obstacle != ''
      return obstacle
    endif
    # What the same setup defines again is compared once it has run.
    if (empty(setup) || setup != last_setup) && Definitions() != baseline_definitions
      return DEFINITIONS_CHANGED
    endif
  endif
  if setup != last_setup
    [last_setup, setup_definitions] = [setup, []]
  endif
  code_ran = has_plugins || !empty(setup)
  return ''
enddef

# Whether the definitions are as they were after this setup in every earlier case.
export def AcceptSetup(): bool
  var definitions = Definitions()
  definitions[0] = substitute(definitions[0], '<buffer=\d\+>', '<buffer>', 'g')
  if empty(setup_definitions)
    setup_definitions = definitions
  endif
  return definitions == setup_definitions
enddef

def Clear()
  noautocmd silent! tabonly!
  noautocmd WipeOtherBuffers()
  for name in REGISTERS
    if name == '0' || getregtype(name) != ''
      # An unset register keeps its kind, which shows when it is put over a selection.
      setreg(name, '', 'v')
      setreg(name, [])
    endif
  endfor
  setreg('"', [])
  setreg('=', '')
  setcharsearch({char: NO_CHARACTER, forward: 1, until: 0})
  for history in [':', '/', '=', '@']
    histdel(history)
  endfor
  visualmode(1)
  delmarks A-Z0-9
enddef

# Opens a new buffer in a new window, alone, with nothing to undo or repeat.
export def OpenBuffer(Then: func())
  set eventignore=all
  setlocal modifiable undolevels=-1 foldmethod=manual
  setline(1, ['a', 'b', 'c'])
  :2,3fold
  cursor(1, 1)
  keyboard.PressAll(OVERWRITING, function(EnterTab, [Then]))
enddef

def EnterTab(Then: func())
  messages.Forget()
  # The buffer that is left was never entered, as far as plugins know.
  &eventignore = join([ignored_events, 'BufLeave,WinLeave,TabLeave']->filter('v:val != ""'), ',')
  # As keys, so that an autocommand's error is shown and not thrown at the driver.
  keyboard.PressAll("\<Cmd>tabnew\<CR>", () => {
    &eventignore = ignored_events
    Clear()
    Then()
  })
enddef
