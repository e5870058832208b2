-- Lists the global mappings, which for a large plugin takes longer than all the rest of a case.
--
-- So the last list is used again while Neovim's own records of the mappings are as they were. Those
-- are read through the FFI, in the versions whose layout is known.

local ffi = require('ffi')

local M = {}

ffi.cdef([[
  void **caretcheck_old_mapping_chain(int, void *) asm("get_maphash");
  void **caretcheck_mapping_chain(int, int) asm("get_maphash_list");
  int caretcheck_compare_bytes(const void *, const void *, size_t) asm("memcmp");
  int caretcheck_compare_text(const void *, const void *) asm("strcmp");
]])
---@type any
local C = ffi.C

-- A record starts with these pointers: the next record, from 0.10 or so its twin, the keys, and the
-- right-hand side twice. Then come a reference to any Lua callback, the modes and the flags.
local CHAINS, NORMAL_MODE, FLAG_BYTES = 256, 1, 24
local POINTERS, NUMBERS = ffi.typeof('void **'), ffi.typeof('int *')
local registry = debug.getregistry()

---@param symbol string
---@return boolean
local function exports(symbol)
  return (pcall(function()
    return C[symbol]
  end))
end

local has_chains = exports('caretcheck_mapping_chain')

---@param index integer
---@return any record
local function first_of_chain(index)
  return has_chains and C.caretcheck_mapping_chain(NORMAL_MODE, index)
    or C.caretcheck_old_mapping_chain(index, nil)
end

---Finds the layout from a mapping that is made for the purpose.
---@return integer? keys_at Which pointer of a record leads to its keys.
local function find_layout()
  if vim.fn.has('nvim-0.13') == 1 or not (has_chains or exports('caretcheck_old_mapping_chain')) then
    return nil
  end
  vim.api.nvim_set_keymap('n', '~caretcheck', 'layout', {})
  local record = first_of_chain(('~'):byte())
  local at = record ~= nil and (record[1] == nil and 2 or 1)
  local is_right = at and ffi.string(record[at]) == '~caretcheck' and ffi.string(record[at + 1]) == 'layout'
  vim.api.nvim_del_keymap('n', '~caretcheck')
  return is_right and at or nil
end

local KEYS_AT = find_layout()
local RECORD_BYTES = KEYS_AT and (KEYS_AT + 3) * ffi.sizeof(POINTERS) + FLAG_BYTES

---@param record any
---@return function?
local function callback_of(record)
  return registry[ffi.cast(NUMBERS, record + KEYS_AT + 3)[0]]
end

---@type {bytes: string, keys: string, rhs: string?, callback: function?}[]
local copies = {}
---@type string?
local listing

local function copy_records()
  copies = {}
  for chain = 0, CHAINS - 1 do
    local record = first_of_chain(chain)
    while record ~= nil do
      copies[#copies + 1] = {
        bytes = ffi.string(record, RECORD_BYTES),
        keys = ffi.string(record[KEYS_AT]),
        rhs = record[KEYS_AT + 1] ~= nil and ffi.string(record[KEYS_AT + 1]) or nil,
        callback = callback_of(record),
      }
      record = ffi.cast(POINTERS, record[0])
    end
  end
end

---@return boolean
local function records_are_as_copied()
  local count = 0
  for chain = 0, CHAINS - 1 do
    local record = first_of_chain(chain)
    while record ~= nil do
      count = count + 1
      local copy = copies[count]
      -- The same bytes are not enough, since memory and references that were freed are used again.
      local is_same = copy
        and C.caretcheck_compare_bytes(record, copy.bytes, RECORD_BYTES) == 0
        and C.caretcheck_compare_text(record[KEYS_AT], copy.keys) == 0
        and (not copy.rhs or C.caretcheck_compare_text(record[KEYS_AT + 1], copy.rhs) == 0)
        and rawequal(callback_of(record), copy.callback)
      if not is_same then
        return false
      end
      record = ffi.cast(POINTERS, record[0])
    end
  end
  return count == #copies
end

---@type table<function, integer>
local numbers = setmetatable({}, { __mode = 'k' })
local numbered = 0

---In the form of Neovim's own lists, but with a number that no other callback gets.
---@param callback function
---@return string
local function describe(callback)
  if not numbers[callback] then
    numbered = numbered + 1
    numbers[callback] = numbered
  end
  local place = debug.getinfo(callback, 'S')
  return ('<Lua %d: %s:%d>'):format(numbers[callback], place.short_src, place.linedefined)
end

---@return string
local function list()
  local lines = {}
  for _, modes in ipairs({ '', '!', 'l', 't' }) do
    for _, it in ipairs(vim.api.nvim_get_keymap(modes)) do
      local action = type(it.callback) == 'function' and describe(it.callback) or it.rhs or ''
      lines[#lines + 1] = table.concat({ it.mode, it.lhs, it.noremap, it.expr, it.nowait, action }, ' ')
    end
  end
  return table.concat(lines, '\n')
end

---@return string
function M.list_global()
  if not (listing and KEYS_AT and records_are_as_copied()) then
    listing = list()
    if KEYS_AT then
      copy_records()
    end
  end
  return listing
end

return M
