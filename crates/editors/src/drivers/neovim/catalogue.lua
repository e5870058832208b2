-- Lists and describes commands. A plugin's mapping hides the built-in command with its keys.

local builtins = require('caretcheck.builtins')
local docs = require('caretcheck.docs')
local help = require('caretcheck.help')
local plugins = require('caretcheck.plugins')

local M = {}

local REQUIRES = {
  needed = '@requires before.anchor != ()',
  unwanted = '@requires before.anchor == ()',
}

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

---@param name string
---@return {name: string, doc: string, params: string[]?, related: RelatedDoc[]?}
function M.describe(name)
  local added, builtin = plugins.commands[name], builtins.commands[name]
  local parts, params = {}, {}
  if added then
    parts[1] = added.doc
    local counted = added.mapping and added.doc:lower():find('%f[%a]count%f[%A]')
    params[1] = counted and 'count' or (added.nargs == '1' or added.nargs == '+') and 'args' or nil
  else
    parts = vim.tbl_map(quote, builtin.parts)
    params[1] = builtin.count and 'count' or nil
    if builtin.char then
      params[#params + 1], parts[#parts + 1] = 'char', '@param char char'
    end
  end
  parts[#parts + 1] = REQUIRES[(added or builtin).selection]
  local related = added and docs.related(name)
  return { name = name, doc = table.concat(parts, '\n\n'), params = params[1] and params, related = related }
end

return M
