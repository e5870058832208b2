-- Puts back what plugins hold in Lua: globals, loaded modules, their tables and their upvalues.

local M = {}

---A copy of each table's entries.
---@type table<table, table>
local tables = {}
---How many entries each of those has.
---@type table<table, integer>
local sizes = {}
---Each upvalue, by one of the functions that share it.
---@type {owner: function, index: integer, value: any}[]
local upvalues = {}
---Each table's metatable, or false.
---@type table<table, table|false>
local metatables = {}
---Where each suspended coroutine stands, which cannot be put back.
---@type table<thread, any[]>
local coroutines = {}
---Those of `vim` itself, such as `vim.notify`, which a plugin may replace.
---@type table<string, function>
local vim_functions = {}
---@type table<any, boolean>
local visited = {}

---@param name any
---@return boolean
local function is_our_module(name)
  local root = tostring(name):match('^[^.]+')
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

---@param thread thread
---@return any[] frames The function, line and locals of each of its calls.
local function frames_of(thread)
  local frames = { coroutine.status(thread) }
  for level = 0, math.huge do
    local call = debug.getinfo(thread, level, 'fl')
    if not call then
      break
    end
    vim.list_extend(frames, { call.func, call.currentline })
    for index = 1, math.huge do
      local name, value = debug.getlocal(thread, level, index)
      if not name then
        break
      end
      frames[#frames + 1] = value == value and value or false
    end
  end
  return frames
end

---@param value any
local function keep(value)
  local kind = type(value)
  if kind ~= 'table' and kind ~= 'function' and kind ~= 'thread' or visited[value] then
    return
  end
  visited[value] = true
  if kind == 'table' then
    tables[value], metatables[value] = copy_of(value), debug.getmetatable(value) or false
    keep(metatables[value])
    for key, inner in next, value do
      keep(key)
      keep(inner)
    end
  elseif kind == 'thread' then
    if coroutine.status(value) == 'suspended' then
      coroutines[value] = frames_of(value)
      vim.tbl_map(keep, coroutines[value])
    end
  else
    local is_ours = is_our_function(value)
    for index = 1, debug.getinfo(value, 'u').nups do
      local _, inner = debug.getupvalue(value, index)
      if not is_ours then
        local shared = debug.upvalueid(value, index)
        if not visited[shared] then
          visited[shared], upvalues[#upvalues + 1] = true, { owner = value, index = index, value = inner }
        end
        keep(inner)
      elseif type(inner) ~= 'table' then
        -- Such as `vim.schedule_wrap` or `coroutine.wrap`, around what is a plugin's.
        keep(inner)
      end
    end
    keep(not is_ours and debug.getfenv(value))
  end
end

---Takes Lua as it is now for what every case starts with. Neovim's own tables are left alone.
function M.keep()
  for name, module in pairs(package.loaded) do
    visited[module] = is_our_module(name) or name == 'package' or nil
  end
  visited[package.loaded] = true
  for _, part in next, vim do
    visited[part] = type(part) == 'table' or nil
  end
  -- The listeners of `vim.on_key`.
  for index = 1, debug.getinfo(vim.on_key, 'u').nups do
    keep((select(2, debug.getupvalue(vim.on_key, index))))
  end
  vim_functions = vim.tbl_map(function(part)
    return type(part) == 'function' and part or nil
  end, copy_of(vim))
  vim.tbl_map(keep, vim_functions)
  math.randomseed(0)
  tables[package.loaded] = copy_of(package.loaded)
  keep(_G)
  vim.tbl_map(keep, tables[package.loaded])
  -- The callbacks of mappings, commands and autocommands.
  for _, callback in pairs(debug.getregistry()) do
    keep(type(callback) == 'function' and callback or nil)
  end
  sizes = vim.tbl_map(vim.tbl_count, tables)
end

---@param original table
---@param copy table
---@return boolean
local function is_intact(original, copy)
  local count = 0
  for key, value in next, original do
    if not rawequal(copy[key], value) then
      return false
    end
    count = count + 1
  end
  return count == sizes[original]
end

---@param original table
---@param copy table
local function restore_table(original, copy)
  for key, value in next, original do
    if copy[key] == nil and original == package.loaded and is_our_module(key) then
      copy[key], sizes[original] = value, sizes[original] + 1
    elseif copy[key] == nil then
      rawset(original, key, nil)
    end
  end
  for key, value in next, copy do
    rawset(original, key, value)
  end
end

---@return boolean succeeded
function M.restore()
  for thread, kept in next, coroutines do
    local frames = frames_of(thread)
    for index = 1, math.max(#frames, #kept) do
      if not rawequal(frames[index], kept[index]) then
        return false
      end
    end
  end
  for original, metatable in next, metatables do
    debug.setmetatable(original, metatable or nil)
  end
  for name, kept in next, vim_functions do
    rawset(vim, name, kept)
  end
  math.randomseed(0)
  for original, copy in next, tables do
    if not is_intact(original, copy) then
      restore_table(original, copy)
    end
  end
  for _, upvalue in ipairs(upvalues) do
    debug.setupvalue(upvalue.owner, upvalue.index, upvalue.value)
  end
  return true
end

return M
