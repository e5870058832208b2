-- Puts back the global values of options.
--
-- Reading them all takes longer than most commands do. Neovim's own list of those that are not at
-- their defaults is short and quick, and tells which to read.

local api, fn = vim.api, vim.fn
local M = {}

-- The first has the options that are only global, and the second the global values of the others.
local LISTING = 'execute(["set!", "setglobal!"])'
-- A list with a value that Neovim has cut short is at least this long.
local LONGEST_WHOLE = 1000

---@type table<string, any>
local values = {}
local listing = ''
local buffer_is_stale = false

---Takes the options as they are now for what every case starts with. The buffer must be a new one.
function M.keep()
  for name in pairs(api.nvim_get_all_options_info()) do
    local exists, value = pcall(api.nvim_eval, '&g:' .. name)
    if exists then
      values[name] = value
    end
  end
  listing = api.nvim_eval(LISTING)
end

---@param name string
local function restore_one(name)
  local kept = values[name]
  -- The global value of 'binary' goes back only with the buffer's own.
  for _, scope in ipairs({ 'g:', '' }) do
    if kept ~= nil and api.nvim_eval('&g:' .. name) ~= kept then
      buffer_is_stale = buffer_is_stale or name ~= 'operatorfunc'
      pcall(api.nvim_command, ('noautocmd let &%s%s = %s'):format(scope, name, fn.string(kept)))
    end
  end
end

---Puts back the options of the lines that only the first listing has.
---@param one string
---@param other string
local function restore_listed(one, other)
  other = other .. '\n'
  for line in one:gmatch('\n[^\n]+') do
    if #line >= LONGEST_WHOLE or not other:find(line .. '\n', 1, true) then
      restore_one(line:match('^\n..(%l+)') or '')
    end
  end
end

---The buffer must be a new one.
---@return boolean buffer_is_stale It may have taken a value that has now been put back.
function M.restore()
  buffer_is_stale = false
  local present = api.nvim_eval(LISTING)
  if present == listing and #present < LONGEST_WHOLE then
    return false
  end
  restore_listed(present, listing)
  restore_listed(listing, present)
  -- Setting one option can change another.
  if api.nvim_eval(LISTING) ~= listing then
    local names = vim.tbl_keys(values)
    table.sort(names)
    vim.tbl_map(restore_one, names)
  end
  return buffer_is_stale
end

return M
