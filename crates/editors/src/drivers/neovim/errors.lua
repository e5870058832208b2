-- Tells a refusal from a programming error, by what Neovim showed.

local backtrace = require('caretcheck.backtrace')
local internals = require('caretcheck.internals')

local M = {}

---@param codes integer[]
---@return table<string, boolean>
local function set_of(codes)
  local set = {}
  for _, code in ipairs(codes) do
    set[tostring(code)] = true
  end
  return set
end

-- Vim script's counterparts of a Lua error, as `vi/mod.rs` describes them.
local CODES = require('caretcheck.shared').read('faults')
local FAULTS, FAULTS_IN_CODE = set_of(CODES.always), set_of(CODES.in_code)

local LUA_ERRORS = {
  '^E51%d%d:',
  '^Error executing',
  '^Lua[%w :]*: ',
  '^[%w%._ ]+ callback:',
  -- What Lua itself raises stays a fault when a plugin catches it and shows it as an error.
  ':%d+: attempt to ',
  ':%d+: bad argument #',
  ':%d+: stack overflow',
  ":%d+: module '.*' not found",
}

-- Neovim 0.7 only prints the error of a Lua function that Vim script calls, as a timer's is.
local PRINTS_LUA_ERRORS = vim.fn.has('nvim-0.8') == 0

---@param whole string One error, with any traceback.
---@param calls string? The script, function or autocommand that it came from.
---@return Ending
function M.classify(whole, calls)
  local in_code = calls ~= nil
  local message = vim.trim((whole:gsub('\nstack traceback:.*', '')))
  -- An error of Vim's that passed through Lua is still that error.
  local inner = message:match('.*Vim%(%a+%):(.*)') or message:match('.*Vim:(.*)')
  if inner then
    message, in_code = inner, true
  end
  local code = message:match('^E(%d+):')
  local is_fault = FAULTS[code] or in_code and FAULTS_IN_CODE[code]
  for _, pattern in ipairs(LUA_ERRORS) do
    is_fault = is_fault or message:find(pattern)
  end
  return is_fault and { crash = backtrace.locate(message, whole, calls) } or { signal = message }
end

---The first programming error in the history of messages, which a later error must not hide.
---@param history string
---@param last string The last error, which is known in full.
---@return string? crash
local function first_crash(history, last)
  local heading, calls
  local lines = vim.split(history, '\n', { plain = true })
  for index, line in ipairs(lines) do
    heading = line:match('^Error detected while processing (.*):$') or line:match('^Error in (.*):$')
      or heading
    local number = line:match('^line +(%d+):$')
    calls = heading and number and ('%s[%s]'):format(heading, number) or calls or heading
    if line ~= '' and last:sub(1, #line) == line then
      return M.classify(last, calls).crash
    end
    if PRINTS_LUA_ERRORS and line:find('^[/.].*%.lua:%d+: ') then
      return backtrace.locate(line, line)
    end
    -- Only these openings mark an error: the history also has what was merely printed.
    if line:find('^E%d+:') or line:find('^Error executing') or line:find('^[%w%._ ]+ callback:') then
      local whole = line:find(':%s*$') and line .. ' ' .. (lines[index + 1] or '') or line
      local below = table.concat(lines, '\n', index + 1)
      local traceback = (below .. '\n.'):match('^(stack traceback:.-)\n[^\t]')
      local crash = M.classify(traceback and whole .. '\n' .. traceback or whole, calls).crash
      if crash then
        return crash
      end
    end
  end
end

function M.forget()
  vim.api.nvim_command('messages clear')
  vim.api.nvim_set_vvar('errmsg', '')
  internals.forget_error_source()
end

---What the errors that were shown since `forget` amount to.
---@param beeped boolean Whether there was any beep, as there is with an error under 'errorbells'.
---@return Ending? ending None if no error was shown.
function M.shown(beeped)
  local last = vim.v.errmsg
  if last == '' and not beeped and not PRINTS_LUA_ERRORS then
    return nil
  end
  local history = vim.fn.execute('messages')
  local crash = first_crash(history, last)
  if crash then
    return { crash = crash }
  end
  -- `:silent!` sets v:errmsg too, but shows nothing.
  if last ~= '' and history:find(vim.trim(last):match('[%w%p ]*$'), 1, true) then
    return M.classify(last)
  end
end

return M
