-- Lists and describes commands. A plugin's mapping hides the built-in command with its keys.

local builtins = require('caretcheck.builtins')
local plugins = require('caretcheck.plugins')
local sources = require('caretcheck.sources')
local usage = require('caretcheck.usage')

local M = {}

local REQUIRES = {
  needed = '@requires before.anchor != ()',
  unwanted = '@requires before.anchor == ()',
}
local MOTION_OR_SELECTION = '@requires (motion == "") == (before.anchor != ())'

---@return string[]
function M.names()
  return vim.tbl_keys(vim.tbl_extend('force', builtins.commands, plugins.commands))
end

---@return table<function, string[]> names Of the functions of global tables and loaded modules.
local function function_names()
  local names = {}
  for _, holders in ipairs({ _G, package.loaded }) do
    for holder, members in pairs(holders) do
      for member, value in next, type(members) == 'table' and members or {} do
        if type(value) == 'function' then
          names[value] = vim.list_extend(names[value] or {}, { ('%s.%s'):format(holder, member) })
        end
      end
    end
  end
  return names
end

---What `mod.rs` needs to find the documentation. Old versions would encode an empty list as an object.
---@return table
function M.sources()
  local mappings, names = {}, function_names()
  for _, mode in ipairs({ 'n', 'x', 'o', 'i' }) do
    for _, mapping in ipairs(vim.api.nvim_get_keymap(mode)) do
      mappings[#mappings + 1] = {
        mode = mode,
        keys = (mapping.lhs:gsub(' ', '<Space>')),
        rhs = mapping.rhs,
        is_expr = mapping.expr == 1,
        functions = names[mapping.callback],
      }
    end
  end
  return {
    runtime = vim.env.VIMRUNTIME,
    loads = sources.loads()[1] and sources.loads(),
    modules = vim.tbl_map(tostring, vim.tbl_keys(package.loaded)),
    mappings = mappings[1] and mappings,
    added = next(plugins.commands) and vim.tbl_keys(plugins.commands),
  }
end

---@param alternatives string[]?
---@return Step[][]?
local function as_steps(alternatives)
  return alternatives and alternatives[1] and vim.tbl_map(function(keys)
    return { { keys = keys } }
  end, alternatives)
end

---@param name string
---@return table description As the protocol has it, less what is quoted from help files.
function M.describe(name)
  local added, builtin = plugins.commands[name], builtins.commands[name]
  local parts = { added and added.doc }
  local params, modes, needs = {}, builtins.start_modes(added or builtin), nil
  local function add_param(param, values)
    params[#params + 1] = param
    local written = type(values) == 'table' and vim.json.encode(values) or values
    parts[#parts + 1] = ('@param %s %s'):format(param, written)
  end
  if not added then
    params[1], needs = builtin.count and 'count' or nil, builtin.needs
    if builtin.char then
      add_param('char', 'char')
    end
  elseif added.mapping then
    local found = usage.of(name)
    params[1], modes, needs = not added.prefix and 'count' or nil, found.modes, found.needs
    for _, param in ipairs(found.params) do
      add_param(param.name, param.values)
    end
    parts[#parts + 1] = found.motion_or_selection and MOTION_OR_SELECTION or nil
  else
    params[1] = (added.nargs == '1' or added.nargs == '+') and 'args' or nil
  end
  parts[#parts + 1] = REQUIRES[(added or builtin).selection]
  return {
    name = name,
    doc = table.concat(parts, '\n\n'),
    params = params[1] and params,
    modes = modes,
    needs = as_steps(needs),
    original = added and builtin and { name = name },
  }
end

return M
