-- Runs cases, each from the same baseline or else not in this process.

local builtins = require('caretcheck.builtins')
local coverage = require('caretcheck.coverage')
local errors = require('caretcheck.errors')
local language = require('caretcheck.language')
local modules = require('caretcheck.modules')
local plain = require('caretcheck.plain')
local plugins = require('caretcheck.plugins')
local registers = require('caretcheck.registers')
local reply = require('caretcheck.reply')
local scripts = require('caretcheck.scripts')
local reset = require('caretcheck.reset')
local state = require('caretcheck.state')
local steps = require('caretcheck.steps')
local keyboard = require('caretcheck.keyboard')
local warnings = require('caretcheck.warnings')

local api = vim.api
local M = {}

---@class Case: State
---@field language string?
---@field setup string[]?
---@field steps Step[]

local DEFINITIONS_CHANGED = 'a case changed mappings, commands, autocommands, the folder or the environment'

local has_plugins = false
-- The setup of the cases so far, and the definitions that it made.
---@type string?
local usual_setup
---@type string[]?
local usual_definitions
-- Whether any but built-in commands have run since the definitions and options were last compared.
local code_ran = false
-- Why no further case can run here. Lua can leave its traces anywhere, so none follows an `eval`.
---@type string?
local spent
local in_fast_lane = false

---@return Seen
local function look()
  local mode = assert(state.mode())
  local text, caret, anchor = state.read(mode, vim.o.selection)
  local clipboard, kind = registers.read('"')
  local named = registers.read_named()
  return {
    text = text,
    caret = caret,
    anchor = anchor,
    mode = mode,
    clipboard = clipboard or '',
    kind = kind,
    registers = named[1] and reply.encode(named) or '[]',
  }
end

---@param case Case
---@return string? refusal
---@return string? crash Of an autocommand or callback that the start set off.
local function put_start(case)
  local layout, refusal = state.lay_out(case, vim.o.selection)
  if not layout then
    return refusal
  end
  errors.forget()
  reset.new_buffer(layout.lines)
  local side = case.side or {}
  refusal = registers.write_named(side.registers or {})
    or registers.write('"', side.clipboard or '', side['clipboard-kind'])
  state.place(layout)
  if layout.mode == 'insert' or layout.mode == 'replace' then
    local at_end = layout.cursor[2] == #layout.lines[layout.cursor[1]]
    local insert, replace = at_end and 'A' or 'i', at_end and 'A<Insert>' or 'R'
    local keys = layout.mode == 'insert' and insert or replace
    api.nvim_feedkeys(api.nvim_replace_termcodes(keys, true, true, true), 'n', false)
    keyboard.settle()
  elseif has_plugins then
    keyboard.settle()
  end
  local ending = errors.shown(false)
  return refusal, ending and ending.crash
end

---@param setup string[]
---@return string? refusal
local function run_setup(setup)
  local view = vim.fn.winsaveview()
  for _, code in ipairs(setup) do
    local ending = steps.setup(code)
    local fault = ending.crash or ending.signal or ending.blocked
    if fault then
      return 'the setup failed: ' .. fault
    end
  end
  if vim.deep_equal(view, vim.fn.winsaveview()) then
    -- The column that `j` aims for must follow options such as 'tabstop'.
    api.nvim_win_set_cursor(0, api.nvim_win_get_cursor(0))
  end
end

---Whether the definitions are as they were at this point of every earlier case.
---@return boolean
local function same_definitions()
  if not usual_definitions then
    usual_definitions = reset.definitions()
    return true
  end
  return reset.has_definitions(usual_definitions, usual_setup ~= nil)
end

---Accepts what one of Neovim's modules defines as it loads, such as the autocommand of `vim.lsp`.
---Otherwise each case that needs that module would cost a restart.
---@param load fun(): any
---@return any module
local function accept_definitions(load)
  local were_usual = usual_definitions and same_definitions()
  local module = load()
  usual_definitions = were_usual and reset.definitions() or usual_definitions
  return module
end

---@param loaded_anything boolean
function M.prepare(loaded_anything)
  has_plugins = loaded_anything
  modules.around_own = accept_definitions
  reset.set_baseline()
end

---The buffer's brackets, escapes and comments, as the protocol describes them.
---@return string json
local function read_syntax()
  local brackets = {}
  for opener, closer in vim.bo.matchpairs:gmatch('([!-~]):([!-~])') do
    brackets[#brackets + 1] = { opener, closer }
  end
  local start, finish = vim.bo.commentstring:match('^%s*(%S.-)%s*%%s%s*(.-)%s*$')
  -- Older versions have C's 'commentstring' in a buffer of no language.
  local comments = start and vim.bo.filetype ~= '' and { { start, finish == '' and '\n' or finish } } or nil
  return reply.encode({
    brackets = brackets[1] and brackets,
    escapes = vim.bo.quoteescape,
    comments = comments,
    language = language.current(),
  })
end

---@param case Case
---@return string json
local function take_steps(case)
  local syntax = case.setup and read_syntax()
  local seen, changes = look(), {}
  local start, broken = reply.change(reply.asked(case), seen)
  if broken then
    return reply.reject('the setup left text that is not valid UTF-8')
  end
  for index, step in ipairs(case.steps) do
    code_ran = code_ran or not step.run
    spent = spent or step.eval and 'a case had an `eval`'
    language.parse()
    local ending = coverage.step(steps.take, step, seen.mode)
    if ending.reject then
      return reply.reject(ending.reject, index)
    elseif ending.crash or ending.blocked then
      changes[index] = coverage.add_hits(reply.encode(ending))
      break
    end
    local after = look()
    if step.check and not vim.deep_equal(seen, after) then
      return reply.reject('a `check` must change nothing, and this one did; use `eval`', index)
    end
    changes[index], broken = reply.change(seen, after, ending.signal)
    changes[index] = coverage.add_hits(changes[index])
    if broken then
      break
    end
    seen = after
  end
  return reply.with_warnings(reply.trace(start, table.concat(changes, ','), syntax), warnings.take())
end

---Makes this process as good as a new one, for a case with this setup.
---@param setup string?
---@return string? obstacle
local function renew(setup)
  if spent or usual_setup and setup ~= usual_setup then
    return spent or 'a case had another `setup`'
  end
  local obstacle = code_ran and reset.restore()
  if obstacle then
    return obstacle
  end
  -- With a setup, the definitions are compared once that has run.
  if not usual_setup and (code_ran or not usual_definitions) and not same_definitions() then
    return DEFINITIONS_CHANGED
  end
  if setup ~= usual_setup then
    usual_setup, usual_definitions = setup, nil
    local filetype = setup and language.set_first_by(setup)
    if filetype then
      reset.add_to_baseline(filetype)
    end
  end
  code_ran = has_plugins or setup ~= nil
end

---@param case Case
---@return string json
local function run_in_main_loop(case)
  for _, step in ipairs(case.steps) do
    if step.run and not (builtins.commands[step.run] or plugins.commands[step.run]) then
      return reply.encode({ unknown = step.run })
    end
  end
  local refusal, crash = put_start(case)
  if refusal then
    return reply.reject('Neovim cannot hold ' .. refusal)
  elseif crash then
    crash = 'while the start was put in place: ' .. crash
    return case.steps[1] and reply.trace(nil, reply.encode({ crash = crash })) or reply.reject(crash)
  end
  if case.setup then
    refusal = run_setup(case.setup) or language.check(case.language)
    if refusal then
      -- One that defines something may fail only for having run before.
      spent = 'the `setup` failed when it was run again'
      return usual_definitions and reply.restart(spent) or reply.reject(refusal)
    elseif not same_definitions() then
      return reply.restart(DEFINITIONS_CHANGED)
    end
  end
  return take_steps(case)
end

---@param case Case
---@return string json
function M.run(case)
  local unknown = language.add_to_setup(case)
  if unknown then
    return reply.reject(unknown)
  end
  local is_plain = not has_plugins and plain.fits(case)
  if not (is_plain and in_fast_lane) then
    -- What is held back would be lost if this case hung.
    reply.flush()
    local obstacle = renew(case.setup and table.concat(case.setup, '\0'))
    if obstacle then
      return reply.restart(obstacle)
    end
    if is_plain then
      reset.new_buffer({})
      plain.enter()
    end
  end
  local json = is_plain and plain.run(case)
  in_fast_lane = json and true or false
  if json then
    return json
  elseif is_plain then
    keyboard.escape()
  end
  json = run_in_main_loop(case)
  local is_at_rest = keyboard.is_at_rest() or keyboard.escape()
  spent = not is_at_rest and 'a case could not be brought back to normal mode' or spent
  return scripts.may_be_to_blame(json) and reply.restart('a case missed an autoloaded name') or json
end

return M
