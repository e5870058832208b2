-- Takes one step in the main loop, and tells a refusal from a programming error.

local builtins = require('caretcheck.builtins')
local internals = require('caretcheck.internals')
local plugins = require('caretcheck.plugins')
local keyboard = require('caretcheck.keyboard')

local api, fn = vim.api, vim.fn
local M = {}

---@class Step
---@field run string?
---@field args any[]?
---@field keys string?
---@field eval string?
---@field check string?

---How a step ended. Empty when it simply did.
---@class Ending
---@field signal string?
---@field crash string?
---@field blocked string?
---@field reject string?

-- Vim script's counterparts of a Lua error: unknown names, wrong types, bad syntax, bad indexes.
local FAULTS = {}
for code in ([[
  15 107 108 110 111 114 115 116 117 118 119 120 121 129 132 169 170 171 492 518 684 689 691 700
  701 703 712 714 715 716 728 729 730 731 734 735 745 805 806 897 928 1174 1206 1210 1211
]]):gmatch('%d+') do
  FAULTS[code] = true
end

local LUA_ERRORS = { '^E51%d%d:', '^Error executing', '^Lua[%w :]*: ', '^[%w%._ ]+ callback:' }

---@param message string
---@return Ending
local function classify(message)
  message = vim.trim((message:gsub('\nstack traceback:.*', '')))
  -- An error of Vim's that passed through Lua is still that error.
  message = message:match('.*Vim%(%a+%):(.*)') or message:match('.*Vim:(.*)') or message
  for _, opening in ipairs(LUA_ERRORS) do
    if message:find(opening) then
      return { crash = message }
    end
  end
  return FAULTS[message:match('^E(%d+):')] and { crash = message } or { signal = message }
end

---@param start function Begins the step; may return a test of whether it still runs.
---@return Ending
local function observe(start)
  -- A setup may have unset the option, without which an error would go unheard.
  api.nvim_command('noautocmd set errorbells | messages clear')
  api.nvim_set_vvar('errmsg', '')
  internals.forget_beep()
  keyboard.begin_step()
  local blocked = keyboard.settle(start())
  if blocked then
    return { blocked = blocked }
  elseif not internals.beeped() then
    return {}
  end
  -- `:silent!` sets v:errmsg too, but shows nothing.
  local message = vim.v.errmsg
  local last_line = message:match('[%w%p ]*$')
  if message == '' or not fn.execute('messages'):find(last_line, 1, true) then
    return { signal = 'beep' }
  end
  return classify(message)
end

---Runs Lua outside the driver's coroutine, so that a prompt in it can be noticed.
---@param code string
---@param what string
---@return Ending ending
---@return any value
local function run_lua(code, what)
  local chunk, syntax_error = loadstring('return ' .. code, '=' .. what)
  if not chunk then
    chunk, syntax_error = loadstring(code, '=' .. what)
  end
  if not chunk then
    return { crash = syntax_error }
  end
  local ok, value
  local ending = observe(function()
    vim.schedule(function()
      ok, value = pcall(chunk)
    end)
    return function()
      return ok == nil
    end
  end)
  if ok == false and not ending.blocked then
    local message = type(value) == 'string' and value or vim.inspect(value)
    return message:find('Vim[(:]') and classify(message) or { crash = message }
  end
  return ending, value
end

---@param code string
---@return Ending
function M.setup(code)
  return (run_lua(code, 'setup'))
end

---@param code string
---@return Ending
local function check(code)
  local view = fn.winsaveview()
  local ending, value = run_lua(code, 'check')
  if ending.blocked or ending.crash then
    return ending
  end
  if not vim.deep_equal(view, fn.winsaveview()) then
    fn.winrestview(view)
  end
  -- Vim's functions say "no" with 0, which Lua would take for true.
  if not ending.signal and (not value or value == 0 or value == vim.NIL) then
    return { signal = 'it gave ' .. tostring(value) }
  end
  return ending
end

---@param keys string
---@param type_keys fun(keys: string)
---@return Ending
local function press(keys, type_keys)
  return observe(function()
    type_keys(keys)
  end)
end

---@param name string
---@param args any[]
---@param mode string
---@return Ending
local function run(name, args, mode)
  local added, builtin = plugins.commands[name], builtins.commands[name]
  local keys, refusal
  if added and added.modes[mode] then
    keys, refusal = plugins.keys(name, args, mode)
    if keys and added.mapping then
      return press(keys, keyboard.type)
    end
    keys = keys and keys .. '\r'
  elseif builtin and builtin.modes[mode] then
    keys, refusal = builtins.keys(name, args)
  else
    local other = mode:find('^visual') and builtins.commands['v_' .. name]
    local hint = other and ('`run v_%s`'):format(name) or '`keys`'
    refusal = ('`%s` is no command in %s mode; use %s'):format(name, mode, hint)
  end
  return keys and press(keys, keyboard.type_unmapped) or { reject = refusal }
end

---@param step Step
---@param mode string
---@return Ending
function M.take(step, mode)
  if step.run then
    return run(step.run, step.args or {}, mode)
  elseif step.keys then
    return press(step.keys, keyboard.type)
  elseif step.eval then
    return (run_lua(step.eval, 'eval'))
  end
  return check(step.check)
end

return M
