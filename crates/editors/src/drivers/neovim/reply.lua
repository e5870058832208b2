-- Writes replies. Those to cases are put together by hand, which is twice as fast as a table.

local encode = vim.json.encode
local M = {}

local output = io.stdout
local PREFIX = '\n' .. (os.getenv('CARETCHECK_REPLY_PREFIX') or '')

---What can be seen between steps.
---@class Seen
---@field text string
---@field caret integer
---@field anchor integer?
---@field mode string
---@field clipboard string
---@field kind string
---@field registers string As JSON.

-- The lead bytes after which some second bytes would be overlong, a surrogate or out of range.
local LOWEST_SECOND = { [0xE0] = 0xA0, [0xF0] = 0x90 }
local HIGHEST_SECOND = { [0xED] = 0x9F, [0xF4] = 0x8F }

---@param text string
---@return boolean
function M.is_utf8(text)
  local due, lowest, highest = 0, 0x80, 0xBF
  for index = 1, #text do
    local byte = text:byte(index)
    if due > 0 then
      if byte < lowest or byte > highest then
        return false
      end
      due, lowest, highest = due - 1, 0x80, 0xBF
    elseif byte >= 0x80 then
      if byte < 0xC2 or byte > 0xF4 then
        return false
      end
      due = byte < 0xE0 and 1 or byte < 0xF0 and 2 or 3
      lowest, highest = LOWEST_SECOND[byte] or 0x80, HIGHEST_SECOND[byte] or 0xBF
    end
  end
  return due == 0
end

---JSON for a value in whose strings stray bytes, such as those of a recorded key, become `<80>`.
---@param value any
---@return string
function M.encode(value)
  local json = encode(value)
  if M.is_utf8(json) then
    return json
  end
  return (json:gsub('[\128-\255][\128-\191]*', function(bytes)
    return M.is_utf8(bytes) and bytes or bytes:gsub('.', function(byte)
      return ('<%02x>'):format(byte:byte())
    end)
  end))
end

---Whether JSON holds this text as it is, which spares most cases the encoder.
---@param text string
---@return boolean
local function needs_no_escape(text)
  for index = 1, #text do
    local byte = text:byte(index)
    if byte < 32 or byte > 126 or byte == 34 or byte == 92 then
      return false
    end
  end
  return true
end

---@param text string
---@return string json Less its quotes.
local function escaped(text)
  return needs_no_escape(text) and text or M.encode(text):sub(2, -2)
end

---The side state that has changed, but for the clipboard's text.
---@param before Seen
---@param after Seen
---@return string members Each with a comma before it.
local function rarer_side(before, after)
  local mode = after.mode ~= before.mode and ',"mode":"' .. after.mode .. '"' or ''
  local kind = after.kind ~= before.kind and ',"clipboard-kind":"' .. after.kind .. '"' or ''
  return mode .. kind .. (after.registers ~= before.registers and ',"registers":' .. after.registers or '')
end

---Joins the pieces only once, since Lua hashes and later collects every string that is made.
---@param before Seen
---@param after Seen
---@param signal string?
---@return string json
---@return boolean? ends_case
function M.change(before, after, signal)
  local text_key, text, text_end = '', '', ''
  if after.text ~= before.text then
    text_key, text, text_end = ',"text":"', escaped(after.text), '"'
    if text ~= after.text and not M.is_utf8(after.text) then
      return M.encode({ crash = 'the text is no longer valid UTF-8: ' .. after.text }), true
    end
  end
  local side_key, clipboard, clipboard_end, side, side_end = '', '', '', rarer_side(before, after), ''
  if after.clipboard ~= before.clipboard then
    side_key, side_end = ',"side":{"clipboard":"', '}'
    clipboard, clipboard_end = escaped(after.clipboard), '"'
  elseif side ~= '' then
    side_key, side, side_end = ',"side":{', side:sub(2), '}'
  end
  local anchor = after.anchor ~= before.anchor and ',"anchor":' .. (after.anchor or 'null') or ''
  local refused = signal and ',"signal":' .. M.encode(signal) or ''
  return '{"caret":' .. after.caret .. anchor .. refused
    .. text_key .. text .. text_end
    .. side_key .. clipboard .. clipboard_end .. side .. side_end .. '}'
end

local NO_SIDE = {}

---The start as caretcheck takes it to be, against which the real one is reported.
---@param case State
---@return Seen
function M.asked(case)
  local side = case.side or NO_SIDE
  return {
    text = case.text,
    caret = case.caret,
    anchor = case.anchor,
    mode = side.mode or 'normal',
    clipboard = side.clipboard or '',
    kind = side['clipboard-kind'] or 'char',
    registers = side.registers and '' or '[]',
  }
end

---@param start string?
---@param steps string
---@param syntax string?
---@return string
function M.trace(start, steps, syntax)
  return (start and '{"start":' .. start .. ',"steps":[' or '{"steps":[') .. steps
    .. (syntax and '],"syntax":' .. syntax .. '}' or ']}')
end

---@param reason string
---@param step integer? From 1.
---@return string
function M.reject(reason, step)
  return M.encode({ reject = reason, step = step and step - 1 })
end

---@param json string The reply to a case that ran.
---@param warnings string[]
---@return string
function M.with_warnings(json, warnings)
  return warnings[1] and '{"warnings":' .. M.encode(warnings) .. ',' .. json:sub(2) or json
end

local RESTART = '{"restart":true,"because":'

---@param because string
---@return string
function M.restart(because)
  return RESTART .. M.encode(because) .. '}'
end

---@param json string
---@return boolean
function M.is_restart(json)
  return json:byte(3) == RESTART:byte(3) and vim.startswith(json, RESTART)
end

---@type string[]
local held = {}
local MOST_HELD = 64
local added = 0

function M.flush()
  if held[1] then
    output:write(PREFIX, table.concat(held, PREFIX), '\n')
    output:flush()
    held = {}
  end
end

---Holds a reply back until `flush`, or until a few have gathered: a write costs as much as a case.
---@param json string
function M.add(json)
  held[#held + 1] = json
  added = added + 1
  -- After a hang the first unanswered case is suspected, so a new process holds nothing back.
  if #held >= MOST_HELD or added <= MOST_HELD then
    M.flush()
  end
end

return M
