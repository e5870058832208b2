vim9script
# Runs one case in the main loop, and replies with what was seen. `main_loop.rs` interprets that.

import './code.vim'
import './keyboard.vim'
import './messages.vim'
import './reply.vim'
import './reset.vim'
import './buffer.vim'

var case: dict<any>
var result: dict<any>
var Done: func()

export def Run(request: dict<any>, Then: func())
  [case, result] = [request, {steps: []}]
  Done = Then
  if case.filetype != null && !IsKnown(case.filetype)
    Finish()
  else
    reset.OpenBuffer(PutStart)
  endif
enddef

var known_filetypes: dict<bool>

# Whether a runtime file or an autocommand is there for this filetype.
def IsKnown(filetype: string): bool
  if !has_key(known_filetypes, filetype)
    known_filetypes[filetype] = filetype =~ '^[[:alnum:]_.-]\+$'
      && (index(getcompletion(filetype, 'filetype'), filetype) >= 0 || exists('#FileType#' .. filetype))
  endif
  return known_filetypes[filetype]
enddef

def PutStart()
  noautocmd setlocal undolevels=-1 modifiable
  setline(1, case.lines)
  noautocmd setlocal undolevels=-123456 nomodified
  for [name, lines, kind] in case.registers
    setreg(name, lines, kind)
  endfor
  if case.selection != null
    noautocmd buffer.Select(case.selection)
  endif
  # The start of insert mode at the end of a line is `A`, for which any column will do.
  cursor(case.cursor)
  clearjumps
  delmarks!
  result.placed = {state: buffer.Read(), waits_for: ''}
  keyboard.Press(substitute(case.mode_keys, '<Insert>', "\<Insert>", '') .. "\<Ignore>", (waits_for) => {
    extend(result.placed, {waits_for: waits_for, heard: messages.Take()})
    if waits_for == ''
      RunSetup(0, winsaveview())
    else
      Finish()
    endif
  })
enddef

def Source(text: string, Then: func(string))
  keyboard.Press($"\<Cmd>source {code.Script(text)}\<CR>", Then)
enddef

def RunSetup(index: number, view: dict<number>)
  if index < len(case.setup)
    Source(case.setup[index], function(AfterSetup, [index, view]))
    return
  endif
  if index > 0
    if !reset.AcceptSetup()
      result = {restart: reset.DEFINITIONS_CHANGED}
      Finish()
      return
    endif
    if view == winsaveview()
      # The column that `j` aims for must follow options such as 'tabstop'.
      cursor(line('.'), col('.'))
    endif
    result.options = [&filetype, &matchpairs, &commentstring, &quoteescape]
  endif
  result.start = buffer.Read()
  TakeStep()
enddef

def AfterSetup(index: number, view: dict<number>, waits_for: string)
  const heard = messages.Take()
  if waits_for == '' && !has_key(heard, 'error')
    RunSetup(index + 1, view)
  else
    result.failed_setup = {waits_for: waits_for, heard: heard}
    Finish()
  endif
enddef

def Check(expression: string)
  const view = winsaveview()
  var step: dict<any>
  try
    const value = code.Evaluate(expression)
    const is_true = index([v:t_number, v:t_bool], type(value)) >= 0 && !!value
    step = is_true ? {} : {gave: string(value)}
  catch
    step = {thrown: v:exception}
  endtry
  if view != winsaveview()
    winrestview(view)
  endif
  messages.Forget()
  add(result.steps, extend(step, {state: buffer.Read()}))
  # By way of the main loop, so that many checks do not nest too deep.
  keyboard.Later(TakeStep)
enddef

def AfterStep(waits_for: string, refused: bool)
  add(result.steps, {
    waits_for: waits_for,
    refused: refused,
    heard: messages.Take(),
    state: waits_for == '' ? buffer.Read() : null,
  })
  if waits_for == ''
    TakeStep()
  else
    Finish()
  endif
enddef

# A step is a list of actions, each with the modes that it is for.
def TakeStep()
  const mode = buffer.Mode()
  const step: list<dict<any>> = get(case.steps, len(result.steps), [])
  const action = copy(step)->filter((_, it) => index(it.modes, mode) >= 0)->get(0, {})
  if empty(action)
    Finish()
    return
  endif
  if action.kind != 'builtin'
    reset.NoteCode()
  endif
  if action.kind == 'builtin'
    keyboard.TypeUnmapped(action.keys, AfterStep)
  elseif action.kind == 'keys'
    keyboard.Type(action.keys, AfterStep)
  elseif action.kind == 'mapping'
    keyboard.TypeMapping(action.keys, action.answers, action.may_go_on, AfterStep)
  elseif action.kind == 'eval'
    Source(action.code, (waits_for) => AfterStep(waits_for, false))
  else
    Check(action.code)
  endif
enddef

# The reply comes last, since the key that announces the next request may follow it at once.
def Finish()
  keyboard.Escape((escaped) => {
    if !escaped
      reset.Spend('a case could not be brought back to normal mode')
    endif
    reply.Send(has_key(result, 'restart') ? result : {ran: result})
    if has_key(result, 'restart')
      qall!
    endif
    Done()
  })
enddef
