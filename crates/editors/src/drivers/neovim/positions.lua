-- Converts between char positions in a text and Neovim's rows and byte columns.
--
-- A text is its lines joined by line feeds, so one that ends in a line feed has an empty last line.

local M = {}

---@param text string
---@return string[]
function M.split(text)
  local lines, from = {}, 1
  while true do
    local feed = text:find('\n', from, true)
    lines[#lines + 1] = text:sub(from, (feed or 0) - 1)
    if not feed then
      return lines
    end
    from = feed + 1
  end
end

---@param text string
---@param position integer
---@return integer row from 1
---@return integer col from 0
function M.to_row_col(text, position)
  local row, line_start, chars = 1, 1, 0
  for index = 1, #text do
    local byte = text:byte(index)
    if byte < 0x80 or byte >= 0xC0 then
      if chars == position then
        return row, index - line_start
      end
      chars = chars + 1
      if byte == 10 then
        row, line_start = row + 1, index + 1
      end
    end
  end
  return row, #text + 1 - line_start
end

---The position of a byte column. One past the end of a line is the start of the next.
---@param text string
---@param lines string[]
---@param row integer
---@param col integer
---@return integer
function M.from_row_col(text, lines, row, col)
  local bytes = col
  for above = 1, row - 1 do
    bytes = bytes + #lines[above] + 1
  end
  local chars = 0
  for index = 1, math.min(bytes, #text) do
    local byte = text:byte(index)
    if byte < 0x80 or byte >= 0xC0 then
      chars = chars + 1
    end
  end
  return chars
end

return M
