-- Follows keys by recording a macro, for Neovim before 0.10.

local api, fn = vim.api, vim.fn
local M = {}

local REGISTER = 'z'
local MODIFIERS = { { 4, 'C-' }, { 2, 'S-' }, { 8, 'M-' } }

---By a key's bytes, what stands between its angle brackets.
---@type table<string, string>
local NAMES = {}
local SPECIAL = 'Esc CR Tab S-Tab BS Del Insert Up Down Left Right Home End PageUp PageDown lt Nul '
  .. 'S-Up S-Down S-Left S-Right C-Left C-Right F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12'
for byte = 1, 31 do
  NAMES[string.char(byte)] = 'C-' .. string.char(byte + 64)
end
for name in SPECIAL:gmatch('%S+') do
  NAMES[api.nvim_replace_termcodes('<' .. name .. '>', true, true, true)] = name
end

---Like `keytrans`, which 0.7 lacks. Events that are no keys are left out.
---@param bytes string As in a register, where the byte 128 starts a code of three.
---@return string[]
local function notation(bytes)
  local keys, at, modifiers = {}, 1, ''
  while at <= #bytes do
    local lead = bytes:byte(at)
    local length = lead >= 240 and 4 or (lead >= 224 or lead == 128) and 3 or lead >= 192 and 2 or 1
    local key = bytes:sub(at, at + length - 1)
    at = at + length
    if key:find('^\128\252') then
      for _, modifier in ipairs(MODIFIERS) do
        modifiers = modifiers .. (math.floor(key:byte(3) / modifier[1]) % 2 == 1 and modifier[2] or '')
      end
    elseif NAMES[key] or not key:find('^\128') then
      local is_named = NAMES[key] or modifiers ~= ''
      keys[#keys + 1], modifiers = is_named and ('<%s%s>'):format(modifiers, NAMES[key] or key) or key, ''
    end
  end
  return keys
end

---How many of the last keys are a mapping that stops the recording.
---@param keys string[]
---@return integer?
local function mapping_length(keys)
  for _, mode in ipairs({ 'n', 'v', 'i' }) do
    for _, mapping in ipairs(api.nvim_get_keymap(mode)) do
      local own = notation(api.nvim_replace_termcodes(mapping.lhs, true, true, true))
      local last = vim.list_slice(keys, math.max(1, #keys - #own + 1))
      if (mapping.rhs or ''):find('CaretStop') and vim.deep_equal(own, last) then
        return #own
      end
    end
  end
end

---@return { note: fun(key: string, mode: string), stop: fun(): string[] }
function M.start()
  if fn.reg_recording() ~= '' then
    error('stop recording the macro first', 0)
  end
  local saved, colons = fn.getreginfo(REGISTER), 0
  vim.cmd('normal! q' .. REGISTER)
  local macro = {}

  ---Counts the colons of the latest command line, with the one that opened it.
  function macro.note(key, mode)
    colons = (mode:find('^c') and colons or 0) + (key == ':' and 1 or 0)
  end

  function macro.stop()
    if fn.reg_recording() == REGISTER then
      vim.cmd('normal! q')
    end
    local keys = notation(fn.getreg(REGISTER) --[[@as string]])
    fn.setreg(REGISTER, next(saved) and saved or {})
    local length = mapping_length(keys)
    if length then
      return vim.list_slice(keys, 1, #keys - length)
    end
    while colons > 0 and #keys > 0 do
      colons = colons - (table.remove(keys) == ':' and 1 or 0)
    end
    return keys[#keys] == '<C-O>' and vim.list_slice(keys, 1, #keys - 1) or keys
  end

  return macro
end

return M
