-- Lists and describes commands. A plugin's mapping hides the built-in command with its keys.

local builtins = require('caretcheck.builtins')
local docs = require('caretcheck.docs')
local help = require('caretcheck.help')
local plugins = require('caretcheck.plugins')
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

---@param part Part
---@return string
local function quote(part)
  local texts = {}
  for _, source in ipairs(part.sources) do
    local text = source.prose and help.paragraph(source.tag, source.opening)
      or not source.prose and help.entry(source.tag)
    if text and not vim.tbl_contains(texts, text) then
      texts[#texts + 1] = text
    end
  end
  return (part.title and part.title .. ':\n' or '') .. table.concat(texts, '\n\n')
end

---@param alternatives string[]?
---@return Step[][]?
local function as_steps(alternatives)
  return alternatives and alternatives[1] and vim.tbl_map(function(keys)
    return { { keys = keys } }
  end, alternatives)
end

---@param name string
---@return table description As the protocol has it.
function M.describe(name)
  local added, builtin = plugins.commands[name], builtins.commands[name]
  local parts = added and { added.doc } or vim.tbl_map(quote, builtin.parts)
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
    related = added and docs.related(name),
  }
end

return M
