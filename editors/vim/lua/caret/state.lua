-- Between the current window and a test's state, whose positions count chars.

local api, fn = vim.api, vim.fn
local M = {}

---@class caret.State
---@field text string
---@field caret integer
---@field anchor integer?
---@field side table<string, any>

-- By the start of what `mode(1)` gives.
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
local VISUAL_KEYS = { visual = 'v', ['visual-line'] = 'V', ['visual-block'] = '\22' }
local REGISTER_TYPES = { char = 'v', line = 'V', block = '\22' }

---@param text string
---@return integer
local function count_chars(text)
  return select(2, text:gsub('[^\128-\191]', ''))
end

---The bytes of the character that starts a text, with its combining marks. A line's end has one.
---@param text string
---@return integer
local function first_length(text)
  return math.max(1, #fn.matchstr((text:gsub('%z', '\n')), '^\\_.'))
end

---@return caret.State
function M.read()
  local code = api.nvim_get_mode().mode
  local mode = MODES[code:sub(1, 2)] or MODES[code:sub(1, 1)] or 'normal'
  local lines = api.nvim_buf_get_lines(0, 0, -1, false)
  local text = table.concat(lines, '\n')
  ---@return integer before, integer after The positions around the character at a mark.
  local function around(mark)
    local row, col = fn.line(mark), fn.col(mark)
    local byte = #table.concat(lines, '\n', 1, row) - #lines[row] + math.min(col - 1, #lines[row])
    local length = vim.o.selection == 'exclusive' and 0 or first_length(lines[row]:sub(col))
    return count_chars(text:sub(1, byte)), count_chars(text:sub(1, byte + length))
  end
  local caret, past_caret = around('.')
  local state = { text = text, caret = caret, side = { mode = mode } }
  if VISUAL_KEYS[mode] then
    local anchor, past_anchor = around('v')
    state.anchor = caret < anchor and past_anchor or anchor
    state.caret = caret < anchor and caret or past_caret
  end
  return state
end

---@param name string
---@return string kind
---@return string text
function M.register(name)
  local regtype = fn.getregtype(name)
  local kind = regtype == 'V' and 'line' or regtype:find('^\22') and 'block-' .. regtype:sub(2) or 'char'
  return kind, fn.getreg(name) --[[@as string]]
end

---@param name string
---@param kind string? Without one, a final line feed makes it linewise.
---@param text string
local function set_register(name, kind, text)
  local regtype = kind and REGISTER_TYPES[kind:match('^%a+')] .. (kind:match('%d+') or '')
  fn.setreg(name, text, regtype or '')
end

---@param text string
---@param position integer
---@return integer[] cursor A row from 1 and a byte column from 0.
local function cursor_at(text, position)
  local before = fn.strcharpart((text:gsub('%z', '\1')), 0, position)
  local rows = vim.split(before, '\n', { plain = true })
  return { #rows, #rows[#rows] }
end

---Puts the cursor, the selection, the mode and the registers in place. The text is there already.
---@param state caret.State
function M.place(state)
  local side, caret, anchor = state.side, state.caret, state.anchor
  if side.clipboard then
    set_register('"', side['clipboard-kind'], side.clipboard)
  end
  for _, register in ipairs(side.registers or {}) do
    set_register(register[1], register[2], register[3])
  end
  if anchor then
    -- Each end is on a character of the selection.
    local back = vim.o.selection == 'exclusive' and 0 or 1
    api.nvim_win_set_cursor(0, cursor_at(state.text, caret < anchor and anchor - back or anchor))
    vim.cmd('normal! ' .. (VISUAL_KEYS[side.mode] or 'v'))
    caret = anchor < caret and caret - back or caret
  end
  local cursor = cursor_at(state.text, caret)
  api.nvim_win_set_cursor(0, cursor)
  if side.mode == 'insert' or side.mode == 'replace' then
    vim.cmd('start' .. side.mode .. (cursor[2] >= #api.nvim_get_current_line() and '!' or ''))
  end
end

---Opens a scratch buffer in a new window.
---@param lines string[]
function M.open_scratch(lines)
  vim.cmd('new | setlocal buftype=nofile bufhidden=wipe noswapfile nomodeline')
  -- The text is where undo stops.
  local levels = vim.bo.undolevels
  vim.bo.undolevels = -1
  api.nvim_buf_set_lines(0, 0, -1, false, lines)
  vim.bo.undolevels = levels
end

return M
