-- Takes one step in the main loop, and tells a refusal from a programming error.

local backtrace = require('caretcheck.backtrace')
local beeps = require('caretcheck.beeps')
local builtins = require('caretcheck.builtins')
local conditions = require('caretcheck.conditions')
local errors = require('caretcheck.errors')
local plugins = require('caretcheck.plugins')
local keyboard = require('caretcheck.keyboard')
local timers = require('caretcheck.timers')
local warnings = require('caretcheck.warnings')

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

-- How often a step waits for short timers, each of which may start another.
local TIMER_ROUNDS = 3

---Does something, waits for all that it sets off, and says how that ended.
---@param start function May return a test of whether it still runs.
---@param any_beep_refuses boolean?
---@return Ending
function M.observe(start, any_beep_refuses)
  -- A setup may have unset the option, by which an error stops the typing.
  api.nvim_command('noautocmd set errorbells')
  errors.forget()
  beeps.listen()
  keyboard.begin_step()
  local blocked = keyboard.settle(start())
  for _ = 1, TIMER_ROUNDS do
    local is_running = not blocked and timers.short_ones()
    if not is_running then
      break
    end
    -- A timer's callback may only have scheduled the real work.
    blocked = keyboard.settle(is_running) or keyboard.settle()
  end
  beeps.stop()
  if blocked then
    return { blocked = blocked }
  end
  local beeped, refused = beeps.heard()
  local ending = errors.shown(beeped)
  warnings.read_history()
  return ending or { signal = (refused or beeped and any_beep_refuses) and 'beep' or nil }
end

---@param blocked boolean Neovim is in the middle of a command, where its messages cannot be read.
---@return boolean
local function has_failed(blocked)
  local beeped, refused = beeps.heard()
  return refused or beeped and not blocked and errors.shown(beeped) ~= nil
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
  local ok, value, traceback
  -- Keys that the test's code runs itself are the test's own, and so is their beep.
  local runs_keys = code:find('%f[%a]norm%f[%A]') or code:find('%f[%a]normal[! ]') or code:find('feedkeys')
  local ending = M.observe(function()
    vim.schedule(function()
      ok, value = xpcall(chunk, function(fault)
        traceback = debug.traceback('')
        return fault
      end)
    end)
    return function()
      return ok == nil
    end
  end, runs_keys ~= nil)
  if ok == false and not ending.blocked then
    local message = type(value) == 'string' and value or vim.inspect(value)
    local whole = message .. (traceback or '')
    return message:find('Vim[(:]') and errors.classify(whole) or { crash = backtrace.locate(message, whole) }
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
  if conditions.drops_a_comparison(code) then
    return { reject = conditions.DROPPED }
  end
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
---@param type_keys fun(keys: string, has_failed: function)
---@return Ending
local function press(keys, type_keys)
  return M.observe(function()
    type_keys(keys, has_failed)
  end)
end

---@param name string
---@param args any[]
---@param mode string
---@return Ending
local function run(name, args, mode)
  local added, builtin = plugins.commands[name], builtins.commands[name]
  local keys, refusal, answers
  if added and added.modes[mode] then
    keys, refusal, answers = plugins.keys(name, args, mode)
    if keys and answers then
      local may_go_on = answers[1] ~= nil and plugins.begins_another(name, answers[1], mode)
      return M.observe(function()
        keyboard.type_mapping(keys, answers, may_go_on, has_failed)
      end)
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
