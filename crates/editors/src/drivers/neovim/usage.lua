-- Finds out how a mapping is used, by trying it: what it reads, in which modes, and what must come before it.

local builtins = require('caretcheck.builtins')
local plugins = require('caretcheck.plugins')
local trial = require('caretcheck.trial')

local M = {}

---@class Usage
---@field params {name: string, values: string|string[]}[] Those after the count.
---@field modes string[]
---@field needs string[] Keys, any of which prepare for it.
---@field motion_or_selection boolean? It reads a motion, unless it starts with a selection.

-- The cursor is in `hello`, within every kind of pair. There is a `k` only before it, and a `z` only after.
local BEFORE = 'k (1)\n  g(<u>*_{[<"\'`2, he'
local AFTER = 'llo 34, 5`\'">]}_*</u>) z\n    6\n\n(7)'
local MOTIONS = { 'iw', 'aW', 'e', 'b', '$', '2w', '2e', 'j', 'ip', 'i(' }
local CHARS = vim.fn.split('()[]{}<>"\'`,_* abflnqtkzé', '\\zs')
-- What is typed to get past each kind of reading.
local ANSWERS = { motion = 'iw', char = '(', line = 'hello' }
-- One that reads more than this may well read until <Esc>.
local MOST_READS = 4

-- Raised when a trial hangs or quits, after which the command is tried no further.
local GAVE_UP = {}

---@param mode string
---@param steps Step[]
---@return Case
function M.sample(mode, steps)
  local is_visual = mode:find('^visual') ~= nil
  local caret, anchor = #BEFORE + (is_visual and 1 or 0), is_visual and #BEFORE - 1 or nil
  local side = { mode = mode, clipboard = 'held' }
  return { text = BEFORE .. AFTER, caret = caret, anchor = anchor, side = side, steps = steps }
end

---@param case Case
---@return Trial
local function run(case)
  return trial.run(case) or error(GAVE_UP)
end

---@param name string
---@param mode string
---@param args string[]
---@param language string?
---@return Trial
local function try(name, mode, args, language)
  local case = M.sample(mode, { { run = name, args = args } })
  case.language = language
  return run(case)
end

---@param reads string[]
---@param char string? In place of the usual one.
---@return string[]
local function answers_to(reads, char)
  return vim.tbl_map(function(kind)
    return kind == 'char' and char or ANSWERS[kind]
  end, reads)
end

---@param name string
---@param mode string
---@param language string?
---@return string[] reads Each kind in turn. None if it cannot be answered.
---@return Trial last
local function find_reads(name, mode, language)
  local result
  -- A command may go on reading until it gets a key that it knows.
  for _, char in ipairs({ ANSWERS.char, ',' }) do
    local reads = {}
    repeat
      result = try(name, mode, answers_to(reads, char), language)
      if not result.reads then
        return reads, result
      elseif not ANSWERS[result.reads] then
        return {}, result
      end
      reads[#reads + 1] = result.reads
    until #reads > MOST_READS
  end
  return {}, result
end

---The characters that mean something at one place among the arguments, or `char` if any does.
---One that makes the command read on, as for the name of a tag, comes with the rest of its keys.
---@param name string
---@param mode string
---@param reads string[]
---@param index integer
---@return string|string[]
local function find_chars(name, mode, reads, index)
  local useful, all_alike = {}, true
  for _, char in ipairs(CHARS) do
    -- Changing a character into itself would look like doing nothing.
    local args = vim.tbl_map(function(answer)
      return answer == char and '[' or answer
    end, answers_to(reads))
    args[index] = char
    local result = not (index == 1 and plugins.begins_another(name, char, mode)) and try(name, mode, args)
    all_alike = all_alike and result and not result.reads
    for _ = 1, index == #reads and 2 or 0 do
      if result and ANSWERS[result.reads] then
        args[index] = args[index] .. ANSWERS[result.reads] .. (result.reads == 'line' and '\r' or '')
        result = try(name, mode, args)
      end
    end
    -- An object that edits has handed its keys back to Neovim, where they mean something else.
    local is_other = result and result.edited and plugins.commands[name].modes.operator
    if result and not (result.reads or is_other) and (result.acted or result.crash) then
      useful[#useful + 1] = args[index]
    end
  end
  local takes_any = all_alike and (vim.tbl_contains(useful, 'k') or vim.tbl_contains(useful, 'z'))
  -- A bracket that it fails to take must stay among the cases, since that may be its bug.
  if #useful >= 3 and table.concat(useful):find('[()%[%]{}]') then
    vim.list_extend(useful, vim.tbl_filter(function(bracket)
      local begins_another = index == 1 and plugins.begins_another(name, bracket, mode)
      return not (begins_another or vim.tbl_contains(useful, bracket))
    end, vim.list_slice(CHARS, 1, 6)))
  end
  -- So few act only by luck, as when a search for two characters finds them in the sample.
  return (takes_any or #useful < 3) and 'char' or useful
end

---@param name string
---@param mode string
---@param reads string[]
---@return {name: string, values: string|string[]}[]
local function find_params(name, mode, reads)
  local params, seen = {}, {}
  for index, kind in ipairs(reads) do
    ---@type string|string[]
    local values = 'word'
    if kind == 'char' then
      values = find_chars(name, mode, reads, index)
    elseif kind == 'motion' then
      values = vim.tbl_filter(function(motion)
        return index > 1 or not plugins.begins_another(name, motion, mode)
      end, MOTIONS)
    end
    seen[kind] = (seen[kind] or 0) + 1
    params[index] = { name = kind .. (seen[kind] > 1 and seen[kind] or ''), values = values }
  end
  if reads[1] and mode == 'normal' then
    local on_nothing = run({ text = '', caret = 0, steps = { { run = name } } })
    -- It may end without reading. A first argument is typed even then, so that one is empty.
    if not (on_nothing.reads or on_nothing.signal or on_nothing.crash) then
      table.insert(params, 1, { name = 'nothing', values = { '' } })
    end
  end
  return params
end

---The earlier keys after which an idle command acts, though it does not on the same text without them.
---@param name string
---@param args string[]
---@return string[]
local function find_needs(name, args)
  local step = { run = name, args = args }
  for _, needs in ipairs(builtins.PREPARATIONS) do
    local keys = needs[1]:gsub('{char}', '>'):gsub('{word}', 'u')
    local result = run(M.sample('normal', { { keys = keys }, step }))
    if result.acted then
      local unprepared = vim.tbl_extend('force', M.sample('normal', { step }), result.before)
      if not run(unprepared).acted then
        return needs
      end
    end
  end
  return {}
end

---@param name string
---@param usage Usage Is filled in.
local function find(name, usage)
  local mapped, first = usage.modes, usage.modes[1]
  local reads, result = find_reads(name, first)
  local modes, visual_reads = { first }, first == 'visual' and reads or nil
  -- One list of parameters must serve, so a mode in which it reads something else is left out.
  for index = 2, #mapped do
    local in_mode = visual_reads and not visual_reads[1] and {} or find_reads(name, mapped[index])
    visual_reads = visual_reads or in_mode
    local lacks_motion = reads[1] == 'motion' and vim.deep_equal(in_mode, vim.list_slice(reads, 2))
    usage.motion_or_selection = usage.motion_or_selection or lacks_motion
    modes[#modes + 1] = (lacks_motion or vim.deep_equal(in_mode, reads)) and mapped[index] or nil
  end
  usage.modes, usage.params = modes, find_params(name, first, reads)
  for _, param in ipairs(usage.motion_or_selection and usage.params or {}) do
    param.values = param.name == 'motion' and vim.list_extend(param.values, { '' }) or param.values
  end
  if first == 'normal' and not (usage.needs[1] or result.acted or result.reads) then
    usage.needs = find_needs(name, answers_to(reads))
  end
end

---Runs a command once on the sample, with whatever it reads.
---@param name string
---@param mode string
---@param language string?
---@return Trial? trial None if it hung or quit.
function M.try_whole(name, mode, language)
  local ok, fault, result = pcall(find_reads, name, mode, language)
  if not ok and fault ~= GAVE_UP then
    error(fault, 0)
  end
  return result
end

---@type table<string, Usage>
local found = {}

---@param name string A plugin's mapping.
---@return Usage
function M.of(name)
  local command = plugins.commands[name]
  -- An object reads the same after any operator.
  if command.object and name:sub(1, 1) ~= 'd' and (plugins.commands['d' .. command.object] or {}).object then
    return M.of('d' .. command.object)
  elseif not found[name] then
    -- An object such as `n` has only its keys in common with the built-in command.
    local replaced = command.modes.normal and not command.object and builtins.commands[name]
    local modes = command.prefix and { 'insert' } or builtins.start_modes(command)
    local usage = { params = {}, modes = modes, needs = replaced and replaced.needs or {} }
    local ok, fault = pcall(find, name, usage)
    if not ok and fault ~= GAVE_UP then
      error(fault, 0)
    end
    usage.motion_or_selection = ok and usage.motion_or_selection
    found[name] = usage
  end
  return found[name]
end

return M
