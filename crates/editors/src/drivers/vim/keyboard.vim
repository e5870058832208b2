vim9script
# Types into Vim's real main loop, one key at a time, as a person would.
#
# Unlike `:normal`, that leaves insert and operator mode in place between steps, records macros,
# splits undo and fires autocommands. Vim runs a timer only while it waits, so each function here
# feeds keys, starts a timer and returns. What is to happen afterwards is its last argument.

import './messages.vim'
import './reply.vim'
import './buffer.vim'

# In milliseconds. What is put off for no longer than this is part of the step.
const SHORT_TIMER = 50
# How often a step waits for short timers, each of which may start another.
const TIMER_ROUNDS = 3

# In keys.
const LONGEST_MAPPING = 50
# As `maparg()` names them, by what `mode()` gives.
const MAP_MODES = {
  i: 'i', R: 'i', c: 'c', v: 'x', V: 'x', "\<C-V>": 'x', s: 's', S: 's', "\<C-S>": 's',
}

var Continue: func()
# Whether Vim has come to rest between two commands since the last key.
var is_at_rest = false
var probe_was_mapped = false
var last_key = ''

export def Configure()
  # No result may depend on how long a key takes to come.
  set notimeout nottimeout
  augroup caretcheck
    autocmd!
    autocmd SafeState * is_at_rest = true
  augroup END
enddef

def Wake(_: number)
  try
    Continue()
  catch
    reply.GiveUp($'the driver failed: {v:exception}, at {v:throwpoint}')
  endtry
enddef

export def Later(Then: func(), delay = 0)
  Continue = Then
  timer_start(delay, Wake)
enddef

def Feed(keys: string, flags: string, Then: func())
  is_at_rest = false
  feedkeys(keys, flags)
  Later(Then)
enddef

def HasUnreadKeys(): bool
  return state('m') != ''
enddef

def NoteProbe(): string
  probe_was_mapped = true
  return "\<Ignore>"
enddef

# Feeds `<Ignore>`, which does nothing wherever it is read, and waits until it has been.
# Only at the start of a command is it looked up as a mapping.
def Probe(Then: func())
  probe_was_mapped = false
  noremap <expr> <Ignore> NoteProbe()
  noremap! <expr> <Ignore> NoteProbe()
  Feed("\<Ignore>", 'm', function(AwaitProbe, [Then]))
enddef

def AwaitProbe(Then: func())
  if HasUnreadKeys()
    # The command sleeps.
    Later(function(AwaitProbe, [Then]), 1)
    return
  endif
  const error = v:errmsg
  silent! unmap <Ignore>
  silent! unmap! <Ignore>
  v:errmsg = error
  Then()
enddef

# A command that fails throws the probe away, and so may have one that a longer mapping held up.
def AfterProbe(was_held_up: bool, Then: func(string))
  if was_held_up
    Settle(Then)
  elseif buffer.Mode() == '' || getcmdwintype() != ''
    Then(mode() == 'c' && getcmdtype() =~ '[@/?]' ? 'line' : 'command')
  else
    const in_count = last_key =~ '^\d$' && buffer.Mode() !~ 'insert\|replace'
    const is_completing = mode(1) =~ '^[iR]v\=c'
    Then((probe_was_mapped || is_at_rest || is_completing) && !in_count ? '' : 'char')
  endif
enddef

# Waits for the end of all that was typed. `Then` is told what Vim still waits for, if anything:
# a "char", a "line", or a "command" after `:` or at another prompt.
def Settle(Then: func(string))
  if is_at_rest && !HasUnreadKeys() && buffer.Mode() != '' && getcmdwintype() == ''
    Then('')
  else
    Probe(function(AfterProbe, [HasUnreadKeys(), Then]))
  endif
enddef

# As `Settle`, and then waits for short timers.
def Finish(Then: func(string), rounds: number)
  Settle(function(AwaitTimers, [Then, rounds]))
enddef

def AwaitTimers(Then: func(string), rounds: number, waits_for: string)
  const short = timer_info()->filter((_, it) => it.time <= SHORT_TIMER && it.repeat == 1
    && !it.paused && string(it.callback) !~ '_Wake''')
  if waits_for != '' || rounds == 0 || empty(short)
    Then(waits_for)
    return
  endif
  const longest = max(mapnew(short, (_, it) => it.remaining) + [0])
  Later(() => Feed("\<Ignore>", 'n', function(Finish, [Then, rounds - 1])), longest + 3)
enddef

# Runs keys that nobody typed, without mappings.
export def Press(keys: string, Then: func(string))
  last_key = ''
  Feed(keys, 'n', function(Finish, [Then, TIMER_ROUNDS]))
enddef

# Types the driver's own keys, which all run though one fails.
export def PressAll(keys: string, Then: func())
  last_key = ''
  Feed(keys, 'nt', Then)
enddef

# Gets back to normal mode from anywhere. `Then` is told whether that worked.
export def Escape(Then: func(bool), tries = 8)
  if is_at_rest && mode(1) == 'n' && getcmdwintype() == '' && !HasUnreadKeys()
    Then(true)
  elseif tries == 0
    Then(false)
  else
    const keys = getcmdwintype() != '' ? "\<C-C>" : tries % 2 == 0 ? "\<Esc>" : "\<C-\>\<C-N>"
    Press(keys, (_) => Escape(Then, tries - 1))
  endif
enddef

# The keys that are written in Vim's notation, each as `feedkeys()` takes it.
def Split(notation: string): list<string>
  var keys: list<string>
  var from = 0
  while from < len(notation)
    const name = matchstr(notation, '^<\%(\%(\a-\)*\w\+\|\%(\a-\)\+[^"]\)>', from)
    const code = name == '' ? ''
      : name ==? '<leader>' ? get(g:, 'mapleader', '\')
      : name ==? '<localleader>' ? get(g:, 'maplocalleader', '\')
      : eval('"\' .. name .. '"')
    const is_named = name != '' && (code !~ '^<.')
    const key = is_named ? code : matchstr(notation, '^\_.', from)
    from += len(is_named ? name : key)
    # Vim refuses a `<Cmd>` whose end has not been typed yet.
    if !empty(keys) && stridx(keys[-1], "\<Cmd>") == 0 && keys[-1] !~ '\r$'
      keys[-1] ..= key
    else
      add(keys, key)
    endif
  endwhile
  return keys
enddef

# The typing that is under way.
var keys_left: list<string>
var feed_flags = ''
var has_failed = false
var was_refused = false
# What Vim looked like when the keys of a mapping began. Empty outside one.
var before_mapping: list<any>

def Glance(): list<any>
  return [b:changedtick, getpos('.'), mode(1)]
enddef

# Vim does not say whose beep it was. One from a script's `:normal`, or from a mapping that went on
# to do something, would not have stopped a macro, and so is no refusal.
def NoteFailure()
  const heard = messages.Collect()
  was_refused = was_refused || heard.beep && (empty(before_mapping) || before_mapping == Glance())
  has_failed = has_failed || was_refused || heard.error
  if is_at_rest
    before_mapping = []
  endif
enddef

# How many of these keys the longest mapping takes; 0 if none begins them. They must be fed at once,
# since Vim does not wait for the rest of a mapping whose start was fed.
def MappingLength(keys: list<string>): number
  const mode = mode(1) =~ '^no' ? 'o' : get(MAP_MODES, mode(), 'n')
  var length = 0
  for last in range(min([len(keys), LONGEST_MAPPING]))
    const typed = keytrans(join(keys[: last], ''))
    if mapcheck(typed, mode) == ''
      break
    elseif maparg(typed, mode) != ''
      length = last + 1
    endif
  endfor
  return length
enddef

def TypeNext(Then: func())
  NoteFailure()
  if has_failed || empty(keys_left)
    Then()
    return
  endif
  const mapped = feed_flags == 'mt' ? MappingLength(keys_left) : 0
  if mapped > 0 && empty(before_mapping)
    before_mapping = Glance()
  endif
  last_key = join(remove(keys_left, 0, max([mapped, 1]) - 1), '')
  Feed(last_key, feed_flags, function(TypeNext, [Then]))
enddef

def Begin(keys: list<string>, flags: string, Then: func())
  [keys_left, feed_flags, before_mapping, last_key] = [keys, flags, [], '']
  [has_failed, was_refused] = [false, false]
  TypeNext(Then)
enddef

def End(Then: func(string, bool))
  Finish((waits_for) => {
    NoteFailure()
    Then(waits_for, was_refused)
  }, TIMER_ROUNDS)
enddef

# Types keys in Vim's notation, with mappings, up to the first that fails.
# `Then` is told what Vim still waits for, and whether it beeped to refuse.
export def Type(notation: string, Then: func(string, bool))
  Begin(Split(notation), 'mt', function(End, [Then]))
enddef

# Types one whole command, without mappings.
export def TypeUnmapped(characters: string, Then: func(string, bool))
  Begin([characters], 'nt', function(End, [Then]))
enddef

def Answer(answers: list<string>, first: bool, drops_the_rest: bool, Then: func(string, bool))
  NoteFailure()
  const has_ended = is_at_rest && buffer.Mode() =~ '^normal\|^visual'
  if empty(answers) || has_failed || has_ended && drops_the_rest
    End(Then)
    return
  endif
  const needs_enter = mode() == 'c' && join(answers, '') !~ "[\r\n]"
  keys_left = Split(answers[0]) + (needs_enter ? ["\r"] : [])
  const drops = drops_the_rest || first && (answers[0] == '' || !has_ended)
  TypeNext(function(Answer, [answers[1 :], false, drops, Then]))
enddef

# Types a mapping, and then the answers to what it reads. One at a prompt gets an <Enter>, unless
# it or a later one has its own. `may_go_on` says that the first continues a longer mapping.
#
# A command may end early, as when there is no pair to change. The answers that are left are then
# dropped, since they would run as commands. That does not hold if it ended before the first,
# unless that is empty.
export def TypeMapping(keys: string, answers: list<string>, may_go_on: bool, Then: func(string, bool))
  if may_go_on
    Begin(Split(keys) + Split(answers[0]), 'mt', function(Answer, [answers[1 :], false, true, Then]))
  else
    Begin(Split(keys), 'mt', function(Answer, [answers, true, false, Then]))
  endif
enddef
