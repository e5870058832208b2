-- Finds and compiles each Lua module once.
--
-- A module that a case requires is forgotten afterwards, so the next case runs its code again.

local M = {}

---The compiled modules, for each 'runtimepath'.
---@type table<string, table<string, function>>
local compiled = {}

---Is given the loading of each of Neovim's own modules to run. Those stay loaded, with what they define.
---@type fun(load: fun(): any): any
M.around_own = function(load)
  return load()
end

---@param name string
---@return any chunk Or why there is none.
local function load_once(name)
  -- No option can be read in the callback of a timer.
  if vim.in_fast_event() then
    return vim._load_package(name)
  end
  local path = vim.o.runtimepath
  compiled[path] = compiled[path] or {}
  local chunk = compiled[path][name] or vim._load_package(name)
  if type(chunk) == 'function' and name:find('^vim%.') then
    return function()
      return M.around_own(function()
        return chunk(name)
      end)
    end
  elseif type(chunk) == 'function' and debug.getinfo(chunk, 'S').what == 'main' then
    -- A module may give itself another environment.
    compiled[path][name] = setfenv(chunk, _G)
  end
  return chunk
end

function M.remember()
  for index, loader in ipairs(package.loaders) do
    if loader == vim._load_package then
      package.loaders[index] = load_once
    end
  end
end

return M
