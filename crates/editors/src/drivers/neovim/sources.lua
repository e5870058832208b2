-- The files of the user's plugins.

local fn = vim.fn
local uv = vim.uv or vim.loop
local M = {}

local FOLDERS = { 'lua', 'plugin', 'autoload', 'ftplugin', 'indent', 'after' }

---@type string[]
local loads = {}
---Each script of the loads, from its full path to its name within its plugin.
---@type table<string, string>?
local scripts

---@param paths string[] The user's scripts and plugin folders.
function M.set_loads(paths)
  loads = paths
end

---@return string[]
function M.loads()
  return loads
end

---@return table<string, string>
local function list_scripts()
  local found = {}
  for _, path in ipairs(loads) do
    local is_folder = fn.isdirectory(path) == 1
    local root = (is_folder and path or fn.fnamemodify(path, ':h')):gsub('/%.?$', '')
    local files = is_folder and {} or { path }
    for _, folder in ipairs(is_folder and FOLDERS or {}) do
      vim.list_extend(files, fn.globpath(fn.escape(root, ',[]*?{}'), folder .. '/**/*.???', true, true))
    end
    for _, file in ipairs(files) do
      -- Neovim follows links in some of the names that it shows.
      found[file], found[uv.fs_realpath(file) or file] = file:sub(#root + 2), file:sub(#root + 2)
    end
  end
  return found
end

---@return table<string, string> scripts
function M.scripts()
  scripts = scripts or list_scripts()
  return scripts
end

---Whether any script has this Lua pattern in it. It reads them all.
---@param pattern string
---@return boolean
function M.mention(pattern)
  for path in pairs(M.scripts()) do
    local ok, lines = pcall(fn.readfile, path)
    if ok and table.concat(lines, '\n'):find(pattern) then
      return true
    end
  end
  return false
end

return M
