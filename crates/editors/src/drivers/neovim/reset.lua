-- Resets Neovim between cases: what can be put back is, and the rest is noticed.

local coverage = require('caretcheck.coverage')
local filetypes = require('caretcheck.filetypes')
local internals = require('caretcheck.internals')
local mappings = require('caretcheck.mappings')
local memory = require('caretcheck.memory')
local options = require('caretcheck.options')
local registers = require('caretcheck.registers')
local scripts = require('caretcheck.scripts')
local timers = require('caretcheck.timers')

local api, fn = vim.api, vim.fn
local M = {}

local NEW_TAB = api.nvim_replace_termcodes('<Cmd>tabnew<CR>', true, true, true)

-- Those of opening a tab page with a new buffer, and of closing the others.
local BUFFER_EVENTS = {
  event = vim.tbl_filter(function(event)
    return event:find('^Buf') and not (event:find('Read') or event:find('Write') or event:find('File'))
      or event:find('^Tab')
      or event:find('^Win')
  end, fn.getcompletion('', 'event')),
}
-- Whether the buffer that `restore` left is untouched, and no autocommand would have heard of it.
local has_new_buffer = false

---@param events string
local function set_ignored_events(events)
  api.nvim_command(("noautocmd let &eventignore = '%s'"):format(events))
end

local function delete_other_buffers()
  local current = api.nvim_get_current_buf()
  for _, buffer in ipairs(api.nvim_list_bufs()) do
    if buffer ~= current then
      pcall(api.nvim_buf_delete, buffer, { force = true })
    end
  end
end

---Leaves only an empty buffer, so that what plugins do when theirs close is over before the next case.
local function close_buffers()
  api.nvim_command('noautocmd silent! tabnew')
  -- With this variable, tree-sitter would load the syntax file for a buffer that it lets go of.
  local syntax_on = vim.g.syntax_on
  vim.g.syntax_on = nil
  api.nvim_command('silent! tabonly!')
  delete_other_buffers()
  vim.g.syntax_on = syntax_on
end

---Takes options, variables and Lua as they are now for what every case starts with.
function M.set_baseline()
  close_buffers()
  timers.keep()
  memory.keep()
  scripts.install()
  scripts.keep()
  options.keep()
end

---@param filetype string
---@return boolean succeeded
local function open_and_close(filetype)
  local ignored = vim.o.eventignore
  api.nvim_command('noautocmd tabnew')
  local succeeded = filetypes.warm(filetype)
  set_ignored_events('all')
  close_buffers()
  set_ignored_events(ignored)
  return succeeded
end

---Makes what Neovim's own files for a filetype define part of the baseline, as if a buffer of that
---type had been opened and closed. Then they have less to do in each case, and less is to be undone.
---@param filetype string
function M.add_to_baseline(filetype)
  if not filetypes.can_warm() then
    return
  end
  -- Some of those files define other things the second time.
  if open_and_close(filetype) and open_and_close(filetype) then
    scripts.keep()
    options.keep()
  end
  M.restore()
end

---@return string? obstacle
function M.restore()
  local is_unwatched = not api.nvim_get_autocmds(BUFFER_EVENTS)[1]
  close_buffers()
  timers.stop_all()
  if not coverage.compiled(memory.restore) then
    return 'a case resumed a coroutine that a plugin keeps'
  end
  has_new_buffer = not options.restore() and is_unwatched
  return scripts.restore()
end

local DEFINITIONS = "[execute(['map <buffer>', 'map! <buffer>', 'lmap <buffer>', 'abbreviate']),"
  .. "execute('command'), execute('autocmd'), getcwd(), string(environ())]"
-- How many of the definitions are lists that may name a callback or a buffer.
local NUMBERED = 4

---@param listed string
---@return string
local function without_numbers(listed)
  -- A callback is listed with a number that differs each time it is defined.
  listed = listed:gsub('<[Ll][ua][am][%a ]*>?%d+', '')
  -- So does the buffer's number, in a pattern or at the end of a group's name.
  return (listed:gsub('<buffer=%d+>', '<buffer>'):gsub('(\n[^%s%d]+)%d+  ', '%1  '))
end

---Whatever code can define and we cannot take back. While these are the same, a case runs alike.
---@return string[]
function M.definitions()
  return { coverage.compiled(mappings.list_global), unpack(api.nvim_eval(DEFINITIONS)) }
end

---@param usual string[]
---@param after_setup boolean A setup has just run, and may have defined its own again.
---@return boolean
function M.has_definitions(usual, after_setup)
  for index, listed in ipairs(M.definitions()) do
    local may_be_renumbered = after_setup and index <= NUMBERED
    local is_same = listed == usual[index]
      or may_be_renumbered and without_numbers(listed) == without_numbers(usual[index])
    if not is_same then
      return false
    end
  end
  return true
end

local function open_buffer()
  -- The buffer that is left was never entered, as far as plugins know.
  local ignored = vim.o.eventignore
  api.nvim_command('noautocmd set eventignore+=BufLeave,WinLeave,TabLeave')
  -- As keys, so that an autocommand's error is shown. Neovim 0.7 loses it under `nvim_command`.
  api.nvim_feedkeys(NEW_TAB, 'nx', false)
  set_ignored_events(ignored)
  api.nvim_command('noautocmd silent! tabonly!')
  delete_other_buffers()
end

---A new buffer in a new window, alone, with nothing to undo or repeat.
---@param lines string[]
function M.new_buffer(lines)
  if not has_new_buffer then
    open_buffer()
  end
  has_new_buffer = false
  -- What `".`, `@@` and `~` in a substitution recall cannot be unset, only overwritten.
  if fn.reg_recording() ~= '' then
    api.nvim_command('normal! q')
  end
  api.nvim_exec(
    [[
      setlocal undolevels=-1 modifiable
      noautocmd silent! normal! i
      silent! normal! @_
      noautocmd silent! keeppatterns substitute/^//e
      call setcharsearch({'char': '', 'forward': 1, 'until': 0})
      call map([':', '/', '=', '@'], 'histnr(v:val) > 0 && histdel(v:val)')
      let v:searchforward = 1
      call visualmode(1)
    ]],
    false
  )
  api.nvim_buf_set_lines(0, 0, -1, false, lines)
  api.nvim_command('setlocal undolevels=-123456 nomodified | clearjumps | delmarks! | delmarks A-Z0-9')
  registers.clear_all()
  internals.forget_repeats()
end

return M
