vim9script
# Sets Vim up, then answers the requests of `session.rs`.

import './case.vim'
import './keyboard.vim'
import './messages.vim'
import './plain.vim'
import './plugins.vim'
import './reply.vim'
import './reset.vim'

const REQUEST = $CARETCHECK_DRIVER .. '/request.json'

# The cases of the present request, and the index of the next one.
var cases: list<any>
var next = 0
var in_fast_lane = false

def Configure()
  set encoding=utf-8 nomodeline noswapfile viminfo= nomore noshowmode noshowcmd noruler
  set lines=24 columns=80 showtabline=0 report=999999999 shortmess+=IsS updatetime=999999999
  set backspace=indent,eol,start belloff=all
  keyboard.Configure()
  messages.Configure()
  # Nobody watches, so Vim need not draw, nor pause for a message to be read.
  test_override('redraw', 1)
  test_override('ui_delay', 1)
  test_override('no_wait_return', 1)
  # A case's buffer has no name to detect a type from.
  g:did_load_filetypes = 1
  runtime! ftplugin.vim indent.vim
  syntax enable
enddef

def Hello(request: dict<any>)
  Configure()
  reset.ExcludeScriptsSoFar()
  const failure = plugins.Load(request.load, request.prelude)
  if failure != ''
    reply.GiveUp(failure)
  endif
  messages.Forget()
  # Plugins that wait for the start-up to end were loaded after it.
  keyboard.Press("\<Cmd>silent doautocmd <nomodeline> VimEnter\<CR>", (_) => {
    const heard = messages.Take()
    set nomodeline
    reset.SetBaseline(!empty(request.load + request.prelude))
    const definitions = {mappings: plugins.Mappings(), commands: plugins.Commands()}
    reply.Send({hello: {version: v:versionlong, runtime: $VIMRUNTIME, heard: heard, definitions: definitions}})
    Listen()
  })
enddef

def RunCases()
  while next < len(cases) && in_fast_lane && type(cases[next]) == v:t_list
    next = plain.Run(cases, next)
  endwhile
  if next == len(cases)
    Listen()
    return
  endif
  const is_plain = type(cases[next]) == v:t_list
  const obstacle = reset.Renew(is_plain ? [] : cases[next].setup)
  in_fast_lane = is_plain
  if obstacle != ''
    reply.Send({restart: obstacle})
    qall!
  elseif is_plain
    reset.OpenBuffer(() => {
      plain.Enter()
      RunCases()
    })
  else
    next += 1
    case.Run(cases[next - 1], RunCases)
  endif
enddef

# A request is in a file, and a key announces it. No other key ever comes from outside.
def Listen()
  getchar()
  const request = json_decode(readfile(REQUEST, 'b')[0])
  if request.op == 'hello'
    Hello(request)
  else
    [cases, next] = [request.cases, 0]
    keyboard.Later(RunCases)
  endif
enddef

keyboard.Later(Listen)
