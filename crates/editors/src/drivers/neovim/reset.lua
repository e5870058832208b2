-- Resets Neovim between cases: what can be put back is, and the rest is noticed.

local internals = require('caretcheck.internals')
local memory = require('caretcheck.memory')
local registers = require('caretcheck.registers')
local scripts = require('caretcheck.scripts')
local timers = require('caretcheck.timers')

local api, fn = vim.api, vim.fn
local M = {}

---@type string[]
local option_names = {}
---@type any[]
local option_values = {}
local all_options = '[]'

local NEW_TAB = api.nvim_replace_termcodes('<Cmd>tabnew<CR>', true, true, true)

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
  scripts.keep()
  option_names = vim.tbl_filter(function(name)
    return pcall(api.nvim_eval, '&g:' .. name)
  end, vim.tbl_keys(api.nvim_get_all_options_info()))
  table.sort(option_names)
  all_options = '[&g:' .. table.concat(option_names, ', &g:') .. ']'
  option_values = api.nvim_eval(all_options)
end

---@return string? obstacle
function M.restore()
  close_buffers()
  timers.stop_all()
  if not memory.restore() then
    return 'a case resumed a coroutine that a plugin keeps'
  end
  for index, value in ipairs(api.nvim_eval(all_options)) do
    local kept = option_values[index]
    if value ~= kept then
      local name = option_names[index]
      pcall(api.nvim_command, ('noautocmd let &g:%s = %s'):format(name, fn.string(kept)))
    end
  end
  return scripts.restore()
end

---Whatever code can define and we cannot take back. While these are equal, a case runs alike.
---@param after_setup boolean? A setup has just run, and may have defined its own again.
---@return table
function M.definitions(after_setup)
  local listed = fn.execute({ 'map', 'map!', 'lmap', 'abbreviate', 'command', 'autocmd' })
  if after_setup then
    -- A callback is listed with a number that differs each time it is defined.
    listed = listed:gsub('<[Ll][ua][am][%a ]*>?%d+', '')
    -- So does the buffer's number, in a pattern or at the end of a group's name.
    listed = listed:gsub('<buffer=%d+>', '<buffer>'):gsub('(\n[^%s%d]+)%d+  ', '%1  ')
  end
  return { listed, fn.getcwd(), fn.environ() }
end

---A new buffer in a new window, alone, with nothing to undo or repeat.
---@param lines string[]
function M.new_buffer(lines)
  -- The buffer that is left was never entered, as far as plugins know.
  local ignored = vim.o.eventignore
  api.nvim_command('noautocmd set eventignore+=BufLeave,WinLeave,TabLeave')
  -- As keys, so that an autocommand's error is shown. Neovim 0.7 loses it under `nvim_command`.
  api.nvim_feedkeys(NEW_TAB, 'nx', false)
  api.nvim_command('noautocmd let &eventignore = ' .. fn.string(ignored))
  api.nvim_command('noautocmd silent! tabonly!')
  delete_other_buffers()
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
      call map([':', '/', '=', '@'], 'histdel(v:val)')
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
