-- Tells the beep of a refused command from one that a plugin's own keys cause along the way.
--
-- Neovim only records that it beeped, so a beep is put down to the last key taken before it. A key of a
-- `:normal`, or an <Esc> that nobody typed, stops nothing around it: a macro would go on.

local internals = require('caretcheck.internals')

local M = {}

local LISTENER = vim.api.nvim_create_namespace('caretcheck.beeps')

local any, refused, last_key_counts = false, false, true

local function collect()
  if internals.beeped() then
    internals.forget_beep()
    any, refused = true, refused or last_key_counts
  end
end

---@param key string
local function on_key(key)
  collect()
  last_key_counts = not internals.in_normal_command() and (key ~= '\27' or internals.key_was_typed())
end

function M.listen()
  internals.forget_beep()
  any, refused, last_key_counts = false, false, true
  vim.on_key(on_key, LISTENER)
end

function M.stop()
  collect()
  vim.on_key(nil, LISTENER)
end

---@return boolean any Whether Neovim beeped since `listen`. With 'errorbells' set, an error beeps too.
---@return boolean refused Whether a command's own failure was among the causes.
function M.heard()
  collect()
  return any, refused
end

return M
