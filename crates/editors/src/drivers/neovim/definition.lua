-- Finds where a plugin defines a mapping or a user command.

local plugins = require('caretcheck.plugins')

local fn = vim.fn
local M = {}

---Where `:verbose` says that something was set. It knows that only for Vim script.
---@param listing string A command that lists the thing.
---@return string? file
---@return integer? line
local function last_set(listing)
  local ok, shown = pcall(fn.execute, 'verbose ' .. listing)
  local file, line = (ok and shown or ''):match('Last set from ([^\n]-) line (%d+)')
  return file and fn.fnamemodify(file, ':p'), tonumber(line)
end

---@param keys string
---@param mode string
---@param depth integer How many `<Plug>` mappings led here.
---@return string? file
---@return integer? line
local function of_mapping(keys, mode, depth)
  for _, mapping in ipairs(vim.api.nvim_get_keymap(mode)) do
    if mapping.lhs:gsub(' ', '<Space>') == keys then
      if type(mapping.callback) == 'function' then
        local info = debug.getinfo(mapping.callback, 'S')
        local file = info.source:match('^@(.*)')
        -- Old versions wrap the function of an `expr` mapping in one of their own.
        if file and not file:find('vim/keymap') then
          return file, info.linedefined
        end
      elseif depth < 4 and (mapping.rhs or ''):find('^<Plug>') then
        return of_mapping(mapping.rhs, mode, depth + 1)
      end
      return last_set(('%smap %s'):format(mode, (keys:gsub('|', '<Bar>'))))
    end
  end
end

---@param name string As in the catalogue.
---@return string? file
---@return integer? line
function M.find(name)
  local added = plugins.commands[name]
  if not added then
    return nil
  elseif not added.mapping then
    return last_set('command ' .. name:sub(2))
  end
  local mode = added.object and 'o' or added.prefix and 'i' or added.modes.normal and 'n' or 'x'
  return of_mapping(assert(added.object or added.mapping), mode, 0)
end

return M
