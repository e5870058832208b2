-- Puts back what plugins hold in Lua: globals, loaded modules, their tables and their upvalues.

local M = {}

---A copy of each table's entries.
---@type table<table, table>
local tables = {}
---Each function's upvalues, by index.
---@type {owner: function, index: integer, value: any}[]
local upvalues = {}
---@type table<any, boolean>
local visited = {}

---@param name any
---@return boolean
local function is_our_module(name)
  local root = tostring(name):match('^[%a]+')
  return root == 'vim' or root == 'caretcheck' or root == 'jit' or root == 'ffi'
end

---@param owner function
---@return boolean
local function is_our_function(owner)
  local source = debug.getinfo(owner, 'S').source
  local in_folder = function(variable)
    return source:find('@' .. (os.getenv(variable) or '\0'), 1, true) == 1
  end
  return source:find('^[@=]?vim[/%.]') ~= nil
    or source == '=[C]'
    or in_folder('VIMRUNTIME')
    or in_folder('CARETCHECK_DRIVER')
end

---@param original table
---@return table
local function copy_of(original)
  local copy = {}
  for key, value in next, original do
    copy[key] = value
  end
  return copy
end

---@param value any
local function keep(value)
  if value == nil or value ~= value or visited[value] then
    return
  elseif type(value) == 'table' then
    visited[value], tables[value] = true, copy_of(value)
    for _, inner in next, value do
      keep(inner)
    end
  elseif type(value) == 'function' and not is_our_function(value) then
    visited[value] = true
    for index = 1, debug.getinfo(value, 'u').nups do
      local _, inner = debug.getupvalue(value, index)
      upvalues[#upvalues + 1] = { owner = value, index = index, value = inner }
      keep(inner)
    end
  end
end

---Takes Lua as it is now for what every case starts with. Neovim's own tables are left alone.
function M.keep()
  for name, module in pairs(package.loaded) do
    visited[module] = is_our_module(name) or name == 'package' or nil
  end
  visited[package.loaded] = true
  for _, part in next, vim do
    visited[part] = true
  end
  tables[package.loaded] = copy_of(package.loaded)
  keep(_G)
  vim.tbl_map(keep, tables[package.loaded])
  -- The callbacks of mappings, commands and autocommands.
  for _, callback in pairs(debug.getregistry()) do
    keep(type(callback) == 'function' and callback or nil)
  end
end

function M.restore()
  for original, copy in next, tables do
    for key in next, original do
      if copy[key] == nil and not (original == package.loaded and is_our_module(key)) then
        rawset(original, key, nil)
      end
    end
    for key, value in next, copy do
      rawset(original, key, value)
    end
  end
  for _, upvalue in ipairs(upvalues) do
    debug.setupvalue(upvalue.owner, upvalue.index, upvalue.value)
  end
end

return M
