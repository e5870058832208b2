-- Registers as side state: `clipboard`, `clipboard-kind` and `registers`.

local internals = require('caretcheck.internals')
local positions = require('caretcheck.positions')

local fn = vim.fn
local M = {}

local NAMED = vim.split('abcdefghijklmnopqrstuvwxyz', '')
local TYPES = { char = 'v', line = 'V', block = '\22' }
local KINDS = 'char, line, block, or block-WIDTH'

---In a register's lines, a line feed stands for a NUL.
---@param lines string[]
---@param from string
---@param to string
---@return string[]
local function swapped(lines, from, to)
  for index, line in ipairs(lines) do
    lines[index] = line:gsub(from, to)
  end
  return lines
end

---@param name string
---@return string? text None if it is unset, which an empty yank does not leave it.
---@return string kind
function M.read(name)
  local lines = fn.getreg(name, 1, 1) --[[@as string[] ]]
  if #lines == 0 then
    return nil, 'char'
  end
  local regtype, kind = fn.getregtype(name), 'char'
  if regtype == 'V' then
    kind, lines[#lines + 1] = 'line', ''
  elseif regtype ~= 'v' then
    local widest = math.max(unpack(vim.tbl_map(fn.strwidth, lines)))
    local width = tonumber(regtype:sub(2))
    kind = width == widest and 'block' or 'block-' .. width
  end
  return table.concat(swapped(lines, '\n', '\0'), '\n'), kind
end

---@param name string
---@param text string
---@param kind string? Without one, a final line feed makes it linewise, as with `:let`.
---@return string? refusal
function M.write(name, text, kind)
  local ends_line = text:sub(-1) == '\n'
  kind = kind or (ends_line and 'line' or 'char')
  local width = kind:match('^block%-([1-9]%d?%d?%d?)$')
  local regtype = width and TYPES.block .. width or TYPES[kind]
  if not regtype then
    return ('`%s` as the kind of a register; the kinds are %s'):format(kind, KINDS)
  elseif kind == 'line' and not ends_line then
    return 'a linewise register whose text does not end in a line feed'
  elseif text == '' and kind == 'char' then
    return nil -- Every register starts unset.
  end
  local lines = positions.split(kind == 'line' and text:sub(1, -2) or text)
  fn.setreg(name, swapped(lines, '%z', '\n'), regtype)
end

---@return string[][] registers The name, kind and text of those from a to z that hold something.
function M.read_named()
  local filled = {}
  for _, name in ipairs(NAMED) do
    if internals.register_is_set(name) then
      local text, kind = M.read(name)
      filled[#filled + 1] = text and text ~= '' and { name, kind, text } or nil
    end
  end
  return filled
end

---@param entries any[]
---@return string? refusal
function M.write_named(entries)
  for _, entry in ipairs(entries) do
    local name, kind, text = unpack(type(entry) == 'table' and #entry == 3 and entry or {})
    if not (vim.tbl_contains(NAMED, name) and type(kind) == 'string' and type(text) == 'string') then
      return 'these `registers`; give a letter, a kind and a text for each: [[a, char, "one"]]'
    end
    local refusal = M.write(name, text, kind)
    if refusal then
      return refusal
    end
  end
end

function M.clear_all()
  for name in ('abcdefghijklmnopqrstuvwxyz0123456789-'):gmatch('.') do
    if internals.register_is_set(name) then
      -- An unset register keeps its kind, which shows when it is put over a selection.
      fn.setreg(name, '', 'v')
      fn.setreg(name, {})
    end
  end
  fn.setreg('"', {})
  fn.setreg('=', '')
end

return M
