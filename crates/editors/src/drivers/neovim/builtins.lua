-- Neovim's own motions, text objects, operators and edits, named by their keys.
--
-- The lists are shared with Vim, and explained in `vi/builtins.rs`, which also finds their help.

local shared = require('caretcheck.shared')

local M = {}

---@class Builtin
---@field keys string
---@field prefix string? Typed before the count.
---@field count boolean
---@field char boolean
---@field modes table<string, boolean> Where its keys mean this command.
---@field selection 'needed'|'unwanted'|nil
---@field effect 'moves'|'edits'|nil Set if it needs no more than text and cursor; see `plain.lua`.
---@field needs string[]? Keys, any of which give it something to recall.

---@param list string
---@return string[]
local function words(list)
  return vim.split(vim.trim(list), '%s+')
end

---@param list string
---@return table<string, boolean>
local function set(list)
  local members = {}
  for _, word in ipairs(words(list)) do
    members[word] = true
  end
  return members
end

local LISTS = shared.read('builtins')
local MOTIONS, OBJECTS, OPERATORS = words(LISTS.motions), words(LISTS.objects), words(LISTS.operators)
local EDITS, VISUAL_EDITS = words(LISTS.edits), words(LISTS.visual_edits)
local UNCOUNTED, COUNTED_IN_VISUAL_MODE = set(LISTS.uncounted), set(LISTS.counted_in_visual_mode)
local READS_CHAR, NOT_PLAIN = set(LISTS.reading_a_character), set(LISTS.not_plain)

---@type string[][]
M.PREPARATIONS = {}
local NEEDS = {}
for index, preparation in ipairs(LISTS.preparations) do
  M.PREPARATIONS[index] = preparation.keys
  for _, key in ipairs(words(preparation['for'])) do
    NEEDS[key] = preparation.keys
  end
end

local NORMAL = set('normal')
local VISUAL = set('visual visual-line visual-block')
local NORMAL_OR_VISUAL = set('normal visual visual-line visual-block')
local VISUAL_OR_OPERATOR = set('operator visual visual-line visual-block')
local ANY_BUT_INSERT = set('normal operator visual visual-line visual-block')

---@param key string
---@param effect 'moves'|'edits'
---@param modes table<string, boolean>
---@return Builtin
local function single(key, effect, modes)
  return {
    keys = (key:gsub('<C%-(.)>', function(letter)
      return string.char(letter:byte() - 64)
    end)),
    count = not UNCOUNTED[key],
    char = READS_CHAR[key] == true,
    modes = modes,
    effect = not NOT_PLAIN[key] and effect or nil,
    needs = NEEDS[key],
  }
end

---@param operator string
---@param key string
---@return Builtin
local function pair(operator, key)
  local command = single(key, 'edits', NORMAL)
  command.keys, command.selection = operator .. key, 'unwanted'
  command.effect = not NOT_PLAIN[operator] and command.effect or nil
  return command
end

---@param key string
---@param modes table<string, boolean>
---@return Builtin
local function on_selection(key, modes)
  local command = single(key, 'edits', modes)
  command.selection, command.count, command.needs = 'needed', COUNTED_IN_VISUAL_MODE[key] == true, nil
  return command
end

---@type table<string, Builtin>
M.commands = {}
local commands = M.commands

for _, key in ipairs(MOTIONS) do
  commands[key] = single(key, 'moves', ANY_BUT_INSERT)
end
for _, key in ipairs(OBJECTS) do
  local object = single(key, 'moves', VISUAL_OR_OPERATOR)
  object.selection = 'needed'
  commands[key] = object
  local selecting = single(key, 'moves', NORMAL)
  selecting.prefix, selecting.selection = 'v', 'unwanted'
  commands['v' .. key] = selecting
end
for _, operator in ipairs(OPERATORS) do
  -- In normal mode it waits for the next step's motion.
  commands[operator] = on_selection(operator, NORMAL_OR_VISUAL)
  commands[operator].effect = nil
  for _, key in ipairs(MOTIONS) do
    commands[operator .. key] = pair(operator, key)
  end
  for _, key in ipairs(OBJECTS) do
    commands[operator .. key] = pair(operator, key)
  end
end
for _, key in ipairs(EDITS) do
  commands[key] = single(key, 'edits', NORMAL)
  commands[key].selection = 'unwanted'
end
-- Named as in `:help`, since these keys mean something else in normal mode.
for _, key in ipairs(VISUAL_EDITS) do
  commands['v_' .. key] = on_selection(key, VISUAL)
end

---The modes in which generated cases start.
---@param command Builtin|Added
---@return string[]
function M.start_modes(command)
  return vim.tbl_filter(function(mode)
    return command.modes[mode] and not (mode == 'normal' and command.selection == 'needed')
  end, { 'normal', 'visual', 'visual-line', 'visual-block' })
end

---The keys that run a command with these arguments.
---@param name string
---@param args any[]?
---@return string? keys
---@return string? refusal
function M.keys(name, args)
  local command = commands[name]
  local given = args and #args or 0
  local needed = command.char and 1 or 0
  if given == 0 and needed == 0 then
    return command.prefix and command.prefix .. command.keys or command.keys
  end
  ---@cast args any[]
  local most = needed + (command.count and 1 or 0)
  if given < needed or given > most then
    local takes = command.char and 'a character, after a count or none' or 'at most a count'
    return nil, ('`%s` takes %s'):format(name, most == 0 and 'no arguments' or takes)
  end
  local count, char = given > needed and args[1], command.char and args[given]
  if given > needed and (type(count) ~= 'number' or count < 1 or count > 999999999) then
    return nil, ('the count of `%s` must be a number from 1 to 999999999'):format(name)
  end
  if command.char and (type(char) ~= 'string' or vim.fn.strchars((char:gsub('%z', ' ')), 1) ~= 1) then
    return nil, ('`%s` takes one character, in quotes'):format(name)
  end
  -- Typed, these would cancel the command or start a digraph or a code.
  if char and char:find('^[%z\3\5\11\17\22\25\27\28\30]') then
    return nil, ('`%s` cannot be given that control character; use `keys`'):format(name)
  end
  local digits = count and ('%d'):format(count) or ''
  return (command.prefix or '') .. digits .. command.keys .. (char or '')
end

---The command, if any, that these keys are the whole of.
---@param keys string
---@return string? name
---@return any[]? args
function M.recognise(keys)
  local digits, name = keys:match('^(%d*)(.+)$')
  local args = { tonumber(digits) }
  if name and not commands[name] and name:find('[ -;=-~]$') then
    name, args[#args + 1] = name:sub(1, -2), name:sub(-1)
  end
  local command = commands[name]
  if not command or digits:find('^0') or command.char ~= (type(args[#args]) == 'string') then
    return nil
  elseif (digits == '' and command.prefix or '') .. command.keys == name then
    return name, args
  end
end

return M
