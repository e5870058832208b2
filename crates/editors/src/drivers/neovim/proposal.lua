-- Proposes the settings of a new configuration: the call of `setup()`, the languages, and what to leave out.

local backtrace = require('caretcheck.backtrace')
local builtins = require('caretcheck.builtins')
local plugins = require('caretcheck.plugins')
local sources = require('caretcheck.sources')
local trial = require('caretcheck.trial')
local usage = require('caretcheck.usage')

local fn = vim.fn
local uv = vim.uv or vim.loop
local M = {}

-- Both have line and block comments.
local LANGUAGES = { 'lua', 'c' }
local MOST_SWITCHES = 8
-- In nanoseconds. caretcheck waits a minute for the reply.
local LONGEST_SURVEY = 40e9

local HELPERS = 'Only other mappings use these.'
local ELSEWHERE = 'These go to another buffer or window, or open the command line.'
local OPTIONS = 'These set options.'
local REFUSING = 'These only gave errors, as for an empty quickfix list.'

---@param loads string[]
---@param notes string[] Is told of those that fail to load.
---@return string[] modules Those at the top of each plugin that have a `setup` function.
local function modules_with_setup(loads, notes)
  local modules = {}
  for _, path in ipairs(loads) do
    for _, pattern in ipairs({ 'lua/*.lua', 'lua/*/init.lua' }) do
      for _, file in ipairs(fn.globpath(fn.escape(path, ',[]*?{}'), pattern, true, true)) do
        local name = file:gsub('/init%.lua$', '.lua'):match('([%w_.-]+)%.lua$')
        local loaded, module = pcall(require, name)
        if loaded and type(module) == 'table' and rawget(module, 'setup') then
          modules[#modules + 1] = name
        elseif not loaded then
          local why = tostring(module):match('[^\n]*'):gsub(':$', '')
          notes[#notes + 1] = ('`%s` does not load: %s%s'):format(name, why, backtrace.missing_module(why))
        end
      end
    end
  end
  return modules
end

---Arguments for `setup()`, each of which turns on one option that is off and seems to be about mappings.
---@param module string
---@return string[]
local function switches(module)
  pcall(require(module).setup)
  local found = {}
  local function look(options, outer, depth)
    for key, value in next, options do
      if type(key) == 'string' and key:find('^[%a_][%w_]*$') then
        local path = (outer .. key):lower()
        if value == false and (path:find('map') or path:find('key')) then
          found[('{ %s = true }'):format(key)] = true
          found[('{ %s = { %s = true } }'):format(outer, key)] = depth > 1 or nil
        elseif type(value) == 'table' and depth < 3 then
          look(value, key, depth + 1)
        end
      end
    end
  end
  for name, loaded in pairs(package.loaded) do
    if type(loaded) == 'table' and (name == module or vim.startswith(tostring(name), module .. '.')) then
      look(loaded, '', 1)
    end
  end
  return vim.list_slice(fn.sort(vim.tbl_keys(found)), 1, MOST_SWITCHES)
end

---@param loads string[]
---@param notes string[]
---@return string[] preludes
local function find_preludes(loads, notes)
  local modules, preludes, known = modules_with_setup(loads, notes), {}, #plugins.own_names()
  for _, module in ipairs(modules) do
    ---The first call with one of these arguments after which there are so many commands.
    local function first_call(arguments, least)
      for _, argument in ipairs(arguments) do
        local call = ("require('%s').setup(%s)"):format(module, argument)
        local count = trial.count_commands(vim.list_extend(vim.list_slice(preludes), { call }))
        if count and count >= least then
          known = count
          return call
        end
      end
    end
    -- A plugin that has its mappings already may still need its options set.
    preludes[#preludes + 1] = first_call({ '', '{}' }, known + 1)
      or known == 0 and first_call(switches(module), 1)
      or #modules == 1 and first_call({ '', '{}' }, 0)
      or nil
  end
  return preludes
end

---@param name string
---@param idle Trial What a case with no command in it comes to.
---@return string? reason Why it is no editing command.
---@return boolean acted
local function examine(name, idle)
  local command = plugins.commands[name]
  local keys = command.object or command.mapping or ''
  local takes_text = command.prefix or command.nargs == '1' or command.nargs == '+'
  if keys:find('%(%a[%w_-]+%)$') and not keys:find('^<Plug>') then
    return HELPERS, true
  elseif command.object or command.modes.operator or takes_text then
    return nil, true
  end
  local result = usage.try_whole(name, builtins.start_modes(command)[1])
  if not result or result.crash then
    return nil, true
  elseif result.reads == 'command' or result.place and result.place ~= idle.place then
    return ELSEWHERE, true
  elseif result.acted or result.reads then
    return nil, true
  elseif result.options and result.options ~= idle.options then
    return OPTIONS, true
  end
  -- A pattern that is not found is an editing command's refusal.
  local code = (result.signal or ''):match('^E(%d+):')
  return code and not vim.tbl_contains({ '20', '35', '353', '486' }, code) and REFUSING or nil, false
end

---@return table proposal
function M.make()
  local deadline = uv.hrtime() + LONGEST_SURVEY
  local notes = {}
  local preludes = find_preludes(sources.loads(), notes)
  trial.use_preludes(preludes)
  plugins.load({}, preludes)
  local names, exclude, idle_names = fn.sort(plugins.own_names()), {}, {}
  if not names[1] then
    notes[#notes + 1] = 'the loads define no mapping or command; make yours, or call `setup()`, in `prelude`'
  end
  local idle = names[1] and trial.run(usage.sample('normal', { { keys = '' } }))
  for index, name in ipairs(idle and names or {}) do
    if uv.hrtime() > deadline then
      notes[#notes + 1] = ('%d commands were kept untried, for lack of time'):format(#names - index + 1)
      break
    end
    local reason, acted = examine(name, assert(idle))
    if reason then
      exclude[reason] = vim.list_extend(exclude[reason] or {}, { name })
    elseif not acted then
      idle_names[#idle_names + 1] = name
    end
  end
  local needs_language = names[1] and sources.mention('commentstring')
  for _, name in ipairs(idle_names) do
    local mode = builtins.start_modes(plugins.commands[name])[1]
    local result = not needs_language and uv.hrtime() < deadline and usage.try_whole(name, mode, LANGUAGES[1])
    needs_language = needs_language or result and result.acted
  end
  trial.stop()
  -- Old versions would encode an empty list as an object.
  return {
    prelude = preludes[1] and preludes,
    languages = needs_language and LANGUAGES or nil,
    exclude = next(exclude) and exclude,
    notes = notes[1] and notes,
  }
end

return M
