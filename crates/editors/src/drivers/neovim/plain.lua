-- The fast lane, for cases of built-in commands in a Neovim without plugins.
--
-- Such a command reads only the text, the cursor and the selection, and writes only those and the
-- unnamed register. So nothing else needs resetting, and the main loop is not needed.

local builtins = require('caretcheck.builtins')
local internals = require('caretcheck.internals')
local registers = require('caretcheck.registers')
local reply = require('caretcheck.reply')
local state = require('caretcheck.state')

local api = vim.api
local M = {}

---Whether a case is for this lane. `run` may still decline it.
---@param case Case
---@return boolean
function M.fits(case)
  local side = case.side
  if case.setup or side and (side.registers and side.registers[1] or side['clipboard-kind']) then
    return false
  end
  for _, step in ipairs(case.steps) do
    local command = builtins.commands[step.run or step.keys and builtins.recognise(step.keys)]
    if not (command and command.effect) then
      return false
    end
  end
  return not (side and side.clipboard and side.clipboard:sub(-1) == '\n')
end

---Makes a clean buffer ready for any number of cases.
function M.enter()
  api.nvim_command('setlocal undolevels=-1')
end

---@param before Seen
---@param command Builtin
---@param keys string
---@return Seen
local function perform(before, command, keys)
  local edits = command.effect == 'edits'
  if edits then
    -- That register stays unset here, which shows whether the edit yanks.
    internals.point_unnamed_at_z()
  end
  internals.forget_beep()
  api.nvim_feedkeys(keys, 'nx', command.char)
  local mode = (before.anchor or command.prefix) and assert(state.mode()) or 'normal'
  local text, caret, anchor = state.read(mode, 'inclusive')
  local clipboard, kind
  if edits then
    clipboard, kind = internals.peek_unnamed()
    if kind == 'block' or kind and before.text:find('\0', 1, true) then
      clipboard, kind = registers.read('"')
    end
  end
  if not clipboard then
    clipboard, kind = before.clipboard, before.kind
  end
  return {
    text = text,
    caret = caret,
    anchor = anchor,
    mode = mode,
    clipboard = clipboard,
    kind = kind,
    registers = before.registers,
  }
end

---@param case Case
---@return string? json None if the case needs the main loop after all, or is to be refused.
function M.run(case)
  local layout = state.lay_out(case, 'inclusive')
  if not layout or layout.mode == 'insert' or layout.mode == 'replace' then
    return nil
  end
  api.nvim_buf_set_lines(0, 0, -1, false, layout.lines)
  state.place(layout)
  local seen, start = reply.asked(case), nil
  if seen.mode ~= layout.mode then
    seen.mode, start = layout.mode, '{"side":{"mode":"visual"}}'
  end
  local steps = ''
  for index, step in ipairs(case.steps) do
    local name, args = step.run, step.args
    if not name then
      name, args = builtins.recognise(step.keys)
    end
    ---@cast name string
    local command = builtins.commands[name]
    local keys = command.modes[seen.mode] and builtins.keys(name, args)
    if not keys then
      return nil
    end
    local after = perform(seen, command, keys)
    local signal = internals.beeped() and 'beep' or nil
    local change, ends_case = reply.change(seen, after, signal)
    if ends_case or signal and vim.v.errmsg ~= '' then
      return nil
    end
    seen, steps = after, index == 1 and change or steps .. ',' .. change
  end
  if seen.anchor then
    api.nvim_feedkeys('\27', 'nx', false)
  end
  return reply.trace(start, steps)
end

return M
