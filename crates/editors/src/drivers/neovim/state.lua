-- Puts text, cursor and selection into the current buffer, and reads them back.

local internals = require('caretcheck.internals')
local positions = require('caretcheck.positions')

local api = vim.api
local M = {}

---@class State
---@field text string
---@field caret integer
---@field anchor integer?
---@field side table<string, any>?

---A row from 1 and a byte column from 0.
---@alias Cursor integer[]

---A state in Neovim's terms.
---@class Layout
---@field mode string
---@field lines string[]
---@field cursor Cursor
---@field corner Cursor? The other end of the selection.

local VISUAL_KEYS = { visual = 'v', ['visual-line'] = 'V', ['visual-block'] = '\22' }
local OTHER_STARTS = { normal = true, insert = true, replace = true }

-- By the start of what `mode(1)` gives. Select mode counts as visual.
local MODES = {
  n = 'normal',
  no = 'operator',
  i = 'insert',
  R = 'replace',
  v = 'visual',
  s = 'visual',
  V = 'visual-line',
  S = 'visual-line',
  ['\22'] = 'visual-block',
  ['\19'] = 'visual-block',
}

---@return string? mode None at a prompt.
function M.mode()
  local code = api.nvim_get_mode().mode
  return MODES[code] or MODES[code:sub(1, 2)] or MODES[code:sub(1, 1)]
end

---@param state State
---@param mode string
---@return string? refusal
local function check_mode(state, mode)
  if mode == 'operator' then
    return 'a start in operator mode, which names no operator; type one with `keys "d"`'
  elseif not (VISUAL_KEYS[mode] or OTHER_STARTS[mode]) then
    return ('`%s` as its mode; the modes are %s'):format(
      mode,
      'normal, insert, replace, visual, visual-line, visual-block and operator'
    )
  elseif state.anchor and not VISUAL_KEYS[mode] then
    return ('a selection in %s mode'):format(mode)
  elseif VISUAL_KEYS[mode] and not state.anchor then
    return ('%s mode without a selection'):format(mode)
  end
end

---The last character before a place, where a line's end counts as one.
---@param lines string[]
---@param place Cursor
---@return Cursor
local function step_back(lines, place)
  local row, col = place[1], place[2]
  if col == 0 then
    return { row - 1, #lines[row - 1] }
  end
  return { row, internals.char_start(lines[row], col - 1) }
end

---@param state State
---@param selection string The 'selection' option.
---@return Layout? layout
---@return string? refusal What Neovim cannot hold.
function M.lay_out(state, selection)
  local mode = state.side and state.side.mode or (state.anchor and 'visual' or 'normal')
  local refusal = check_mode(state, mode)
  if refusal then
    return nil, refusal
  end
  local lines = positions.split(state.text)
  local row, col = positions.to_row_col(state.text, state.caret)
  if internals.char_start(lines[row], col) ~= col then
    return nil, 'a caret inside a composed character'
  end
  local layout = { mode = mode, lines = lines, cursor = { row, col } }
  if not state.anchor then
    if mode == 'normal' and col > 0 and col == #lines[row] then
      return nil, 'a caret at the end of a line in normal mode, where the cursor is on a character'
    end
    return layout
  end
  local corner = { positions.to_row_col(state.text, state.anchor) }
  if internals.char_start(lines[corner[1]], corner[2]) ~= corner[2] then
    return nil, 'a selection that ends inside a composed character'
  end
  layout.corner = corner
  if selection == 'exclusive' then
    return layout
  elseif state.anchor < state.caret then
    layout.cursor = step_back(lines, layout.cursor)
  elseif state.anchor > state.caret then
    layout.corner = step_back(lines, corner)
    if layout.corner[1] == row and layout.corner[2] == col then
      return nil, 'a backward selection of one character; write it as «a|»'
    end
  elseif row < #lines or lines[row] ~= '' then
    -- Only on an empty last line is there no character for the selection to cover.
    return nil, 'an empty selection'
  end
  return layout
end

---Places the cursor and the selection. Neovim must be in normal mode.
---@param layout Layout
function M.place(layout)
  if layout.corner then
    api.nvim_feedkeys(VISUAL_KEYS[layout.mode], 'nx', false)
    api.nvim_win_set_cursor(0, layout.corner)
    api.nvim_feedkeys('o', 'nx', false)
  end
  api.nvim_win_set_cursor(0, layout.cursor)
end

---@param mode string
---@param selection string The 'selection' option.
---@return string text
---@return integer caret
---@return integer? anchor
function M.read(mode, selection)
  local lines = api.nvim_buf_get_lines(0, 0, -1, false)
  local text = lines[2] and table.concat(lines, '\n') or lines[1]
  local cursor = api.nvim_win_get_cursor(0)
  local row, col = cursor[1], cursor[2]
  if not VISUAL_KEYS[mode] then
    return text, positions.from_row_col(text, lines, row, col), nil
  end
  local corner = vim.fn.getpos('v')
  local corner_row = math.min(corner[2], #lines)
  local corner_col = math.min(corner[3] - 1, #lines[corner_row])
  if selection ~= 'exclusive' then
    if corner_row < row or (corner_row == row and corner_col <= col) then
      col = col + internals.char_len(lines[row], col)
    else
      corner_col = corner_col + internals.char_len(lines[corner_row], corner_col)
    end
  end
  local caret = positions.from_row_col(text, lines, row, col)
  return text, caret, positions.from_row_col(text, lines, corner_row, corner_col)
end

return M
