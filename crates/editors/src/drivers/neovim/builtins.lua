-- Neovim's own motions, text objects, operators and edits, named by their keys.

local M = {}

---A stretch of `:help`.
---@class Source
---@field tag string
---@field prose boolean? A paragraph, and no command's entry.
---@field opening string? Words on the paragraph's first line, where it has no tag of its own.

---The documentation of a command, or of one half of it.
---@class Part
---@field title string?
---@field sources Source[]

---@class Builtin
---@field keys string
---@field prefix string? Typed before the count.
---@field count boolean
---@field char boolean
---@field modes table<string, boolean> Where its keys mean this command.
---@field selection 'needed'|'unwanted'|nil
---@field effect 'moves'|'edits'|nil Set if it needs no more than text and cursor; see `plain.lua`.
---@field parts Part[]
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

local MOTIONS = words([=[
  h l 0 ^ $ g_ | f F t T ; , j k + - _ G gg gj gk g0 g^ g$ gM
  w W e E b B ge gE ( ) { } [[ ]] [] ][ [( [{ ]) ]} % n N * #
]=])
local OBJECTS = words([=[
  aw iw aW iW as is ap ip a( i( a) i) ab ib a[ i[ a] i] a{ i{ a} i} aB iB a< i< a> i> at it
  a" i" a' i' a` i`
]=])
local OPERATORS = words('d c y g~ gu gU g? > < gq gw =')
local EDITS = words([[
  x X D dd C cc s S yy r J gJ ~ g~~ guu gUU g?? >> << gqq gww == p P gp gP ]p [p <C-A> <C-X>
  i a I A o O R u <C-R> . v V <C-V> gv
]])
local VISUAL_EDITS = words('x J gJ ~ u U r p P o O <C-A> <C-X>')

local UNCOUNTED = set([[0 ^ % v V <C-V> gv a" i" a' i' a` i`]])
local COUNTED_IN_VISUAL_MODE = set('> < <C-A> <C-X>')
local READS_CHAR = set('f F t T r')
-- These recall something, depend on the window, print a message or end in insert mode.
local NOT_PLAIN = set([[
  ; , n N * # gj gk g0 g^ g$ c C cc s S i a I A o O R u <C-R> . v V <C-V> gv p P gp gP ]p [p = ==
]])

-- What a command may need before it. `{char}` and `{word}` stand for a letter and a word of the text.
local FIND = { 'f{char}', 't{char}', 'F{char}', 'T{char}' }
local SEARCH = { '/{word}<CR>', '?{word}<CR>', '/{char}<CR>' }
local SELECTION = { 'viw<Esc>', 'Vj<Esc>', '<C-V>jl<Esc>' }
local EDIT = { 'i{word}<Esc>', 'x', 'dw', 'dd', 'r{char}' }
local UNDO = { 'i{word}<Esc>u', 'xu', 'ddu' }
M.PREPARATIONS = { FIND, SEARCH, SELECTION, EDIT, UNDO, { 'yiwP', 'yyp' } }
local NEEDS = {
  [';'] = FIND, [','] = FIND, n = SEARCH, N = SEARCH, gv = SELECTION,
  ['.'] = EDIT, u = EDIT, ['<C-R>'] = UNDO,
}

local TAGS = { ['|'] = 'bar', ['*'] = 'star', ['a"'] = 'aquote', ['i"'] = 'iquote' }

---The paragraphs that define the words which an entry uses.
---@type table<string, Source[]>
local TERMS = {}
for keys, sources in pairs({
  ['w e b ge aw iw'] = { { tag = 'word', prose = true } },
  ['W E B gE aW iW'] = { { tag = 'WORD', prose = true } },
  ['( ) as is'] = { { tag = 'sentence', prose = true } },
  ['{ } ap ip'] = { { tag = 'paragraph', prose = true } },
  ['j k'] = { { tag = 'up-down-motions', prose = true, opening = 'move to the specified line' } },
  ['i" i\' i`'] = { { tag = 'aquote' } },
  ['J gJ'] = { { tag = 'gJ', prose = true, opening = 'insert one space in place' } },
  d = { { tag = 'd-special', prose = true } },
}) do
  for _, key in ipairs(words(keys)) do
    TERMS[key] = sources
  end
end
local WITH_AN_OPERATOR = {
  Motion = {
    { tag = 'exclusive', prose = true, opening = '1. If the motion is exclusive' },
    { tag = 'exclusive-linewise', prose = true },
  },
  Object = { { tag = 'o_object-select', prose = true } },
  w = { { tag = 'word', prose = true, opening = 'Another special case' } },
  cw = { { tag = 'word', prose = true, opening = 'Special case: "cw"' } },
}
local IN_VISUAL_MODE = { tag = 'v_object-select', prose = true }
local VISUAL_SOURCES = {
  gu = { { tag = 'v_u' } },
  gU = { { tag = 'v_U' } },
  ['g~'] = { { tag = 'v_~' } },
  p = { { tag = 'put-Visual-mode', prose = true }, { tag = 'v_p', prose = true } },
  P = { { tag = 'put-Visual-mode', prose = true }, { tag = 'v_P', prose = true } },
}

local NORMAL = set('normal')
local VISUAL = set('visual visual-line visual-block')
local NORMAL_OR_VISUAL = set('normal visual visual-line visual-block')
local VISUAL_OR_OPERATOR = set('operator visual visual-line visual-block')
local ANY_BUT_INSERT = set('normal operator visual visual-line visual-block')

---@param key string
---@return string
local function tag_of(key)
  return TAGS[key] or (key:gsub('<C%-(.)>', 'CTRL-%1'))
end

---@param key string
---@return Source[]
local function sources_of(key)
  return vim.list_extend({ { tag = tag_of(key) } }, TERMS[key] or {})
end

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
    parts = { { sources = sources_of(key) } },
    needs = NEEDS[key],
  }
end

---@param operator string
---@param key string
---@param role 'Motion'|'Object'
---@return Builtin
local function pair(operator, key, role)
  local command = single(key, 'edits', NORMAL)
  command.keys, command.selection = operator .. key, 'unwanted'
  command.effect = not NOT_PLAIN[operator] and command.effect or nil
  local sources = sources_of(key)
  for _, rule in ipairs({ role, key:lower(), operator .. key:lower() }) do
    vim.list_extend(sources, WITH_AN_OPERATOR[rule] or {})
  end
  command.parts = {
    { title = ('Operator `%s`'):format(operator), sources = sources_of(operator) },
    { title = ('%s `%s`'):format(role, key), sources = sources },
  }
  return command
end

---@param key string
---@param modes table<string, boolean>
---@return Builtin
local function on_selection(key, modes)
  local command = single(key, 'edits', modes)
  command.selection, command.count, command.needs = 'needed', COUNTED_IN_VISUAL_MODE[key] == true, nil
  command.parts = { { sources = VISUAL_SOURCES[key] or { { tag = 'v_' .. tag_of(key) } } } }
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
  table.insert(object.parts[1].sources, IN_VISUAL_MODE)
  commands[key] = object
  local selecting = single(key, 'moves', NORMAL)
  selecting.prefix, selecting.selection = 'v', 'unwanted'
  selecting.parts = { { title = ('Object `%s`, after `v`'):format(key), sources = object.parts[1].sources } }
  commands['v' .. key] = selecting
end
for _, operator in ipairs(OPERATORS) do
  -- In normal mode it waits for the next step's motion.
  commands[operator] = on_selection(operator, NORMAL_OR_VISUAL)
  commands[operator].effect = nil
  for _, key in ipairs(MOTIONS) do
    commands[operator .. key] = pair(operator, key, 'Motion')
  end
  for _, key in ipairs(OBJECTS) do
    commands[operator .. key] = pair(operator, key, 'Object')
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
