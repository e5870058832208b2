-- Loads the user's scripts and plugins, and finds the mappings and commands that they add.

local backtrace = require('caretcheck.backtrace')
local twins = require('caretcheck.twins')

local api, fn = vim.api, vim.fn
local M = {}

---@class Added
---@field doc string
---@field modes table<string, boolean>
---@field selection 'needed'|'unwanted'|nil
---@field mapping string? Keys in Vim's notation.
---@field prefix string? Typed before the mapping in normal mode.
---@field object string? The mapping that follows the operator, if it is such a pair.
---@field nargs string? Of a user command.

---By name: a mapping's keys, or `:Name`.
---@type table<string, Added>
M.commands = {}

---@param path string
local function source(path)
  api.nvim_command('source ' .. fn.fnameescape(path))
end

---@param path string A script, or a folder laid out as a plugin.
local function load(path)
  if fn.isdirectory(path) == 0 then
    return source(path)
  end
  local entry = fn.escape(path, ',[]*?{}')
  vim.o.runtimepath = ('%s,%s,%s/after'):format(entry, vim.o.runtimepath, entry)
  for _, folder in ipairs({ 'plugin', 'after/plugin' }) do
    for _, extension in ipairs({ 'vim', 'lua' }) do
      vim.tbl_map(source, fn.globpath(entry, folder .. '/**/*.' .. extension, true, true))
    end
  end
end

---@param mode string
---@return table<string, table>
local function mappings(mode)
  local by_keys = {}
  for _, mapping in ipairs(api.nvim_get_keymap(mode)) do
    by_keys[(mapping.lhs:gsub(' ', '<Space>'))] = mapping
  end
  return by_keys
end

---@return table<string, table<string, table>>
local function definitions()
  local commands = api.nvim_get_commands({ builtin = false })
  commands[true] = nil -- Marks an empty dictionary in old versions.
  return { n = mappings('n'), x = mappings('x'), o = mappings('o'), i = mappings('i'), [':'] = commands }
end

local VISUAL = { visual = true, ['visual-line'] = true, ['visual-block'] = true }

---@param name string
---@param keys string
---@param doc string
---@param modes table<string, boolean>
---@return Added
local function add_mapping(name, keys, doc, modes)
  local command = M.commands[name] or { doc = doc, modes = {}, mapping = keys }
  if not command.doc:find(doc, 1, true) then
    command.doc = vim.trim(('%s\n\nIn visual mode: %s'):format(command.doc, doc))
  end
  command.modes = vim.tbl_extend('force', command.modes, modes)
  local normal, visual = command.modes.normal, command.modes.visual
  command.selection = not visual and 'unwanted' or not normal and 'needed' or nil
  M.commands[name] = command
  return command
end

---@type table<string, fun(name: string, definition: table)>
local ADD = {
  n = function(keys, mapping)
    add_mapping(keys, keys, mapping.desc or '', { normal = true })
  end,
  x = function(keys, mapping)
    add_mapping(keys, keys, mapping.desc or '', VISUAL)
  end,
  o = function(keys, mapping)
    if M.commands[keys] then
      M.commands[keys].modes.operator = true
    end
    for operator, verb in pairs({ d = 'Delete', c = 'Change', y = 'Yank' }) do
      local doc = ('Operator `%s`: %s the text that `%s` covers.\n\nObject or motion `%s`: %s'):format(
        operator,
        verb,
        keys,
        keys,
        mapping.desc
      )
      if not M.commands[operator .. keys] then
        local pair = operator .. keys
        add_mapping(pair, pair, mapping.desc and doc or '', { normal = true }).object = keys
      end
    end
  end,
  i = function(keys, mapping)
    local modes = { normal = true, insert = true, replace = true }
    add_mapping('i_' .. keys, keys, mapping.desc or '', modes).prefix = 'i'
  end,
  [':'] = function(name, command)
    -- Before `desc` had a field of its own, it stood in for the definition of a Lua command.
    local definition = command.definition:find('^<Lua') and '' or command.definition
    local in_lua = (command.script_id or 0) < 0 or fn.execute('verbose command ' .. name):find('%.lua')
    M.commands[':' .. name] = {
      doc = command.desc or in_lua and definition or '',
      modes = vim.tbl_extend('force', { normal = true }, command.range and VISUAL or {}),
      selection = not command.range and 'unwanted' or nil,
      nargs = command.nargs,
    }
  end,
}

---@param what string
---@param action function
local function attempt(what, action)
  local ok, fault = pcall(action)
  if not ok then
    local message = tostring(fault):gsub('\nstack traceback:.*', '')
    message = message:gsub("(module '[^']+' not found):\n.*", '%1')
    error(('%s failed: %s%s'):format(what, message, backtrace.missing_module(message)), 0)
  end
end

---@param paths string[]
---@param preludes string[]
function M.load(paths, preludes)
  local before = definitions()
  for _, path in ipairs(paths) do
    attempt('loading ' .. path, function()
      load(path)
    end)
  end
  for _, code in ipairs(preludes) do
    attempt('the prelude', function()
      assert(loadstring(code, '=prelude'))()
    end)
  end
  local after = definitions()
  for _, kind in ipairs({ 'n', 'x', 'o', 'i', ':' }) do
    for name, definition in pairs(after[kind]) do
      if not (vim.deep_equal(before[kind][name], definition) or name:find('^<SNR>')) then
        ADD[kind](name, definition)
      end
    end
  end
end

---The names of what the loads define, less the `<Plug>` twins.
---@return string[]
function M.own_names()
  local folded = twins.find(definitions())
  return vim.tbl_filter(function(name)
    return not folded[M.commands[name].object or M.commands[name].mapping]
  end, vim.tbl_keys(M.commands))
end

---Whether typing this answer after the command's keys would run another mapping.
---@param name string
---@param answer string
---@param mode string
---@return boolean
function M.begins_another(name, answer, mode)
  local first = answer:sub(1, 1):gsub('<', '<lt>'):gsub(' ', '<Space>')
  local keys = M.commands[name].mapping .. first
  for _, other in pairs(M.commands) do
    if first ~= '' and other.modes[mode] and other.mapping and vim.startswith(other.mapping, keys) then
      return true
    end
  end
  return false
end

---The keys that run a command with these arguments, in Vim's notation.
---@param name string
---@param args any[]
---@param mode string
---@return string? keys
---@return string? refusal
---@return string[]? answers To what a mapping reads.
function M.keys(name, args, mode)
  local command = M.commands[name]
  if not command.mapping then
    local line = table.concat(vim.list_extend({ name }, vim.tbl_map(tostring, args)), ' ')
    if line:find('%c') then
      return nil, ('the arguments of `%s` cannot hold control characters'):format(name)
    end
    return line
  end
  local prefix = mode == 'normal' and command.prefix or ''
  local counted = type(args[1]) == 'number' and args[1] >= 1 and not command.prefix
  local answers = {}
  for index = counted and 2 or 1, #args do
    if type(args[index]) ~= 'string' then
      return nil, ('`%s` takes a count from 1 up, then any keys that it reads, in quotes'):format(name)
    end
    answers[#answers + 1] = args[index]:gsub('<', '<lt>')
  end
  return prefix .. (counted and ('%d'):format(args[1]) or '') .. command.mapping, nil, answers
end

return M
