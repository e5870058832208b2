-- Cuts documentation out of the installed `:help` files, word for word.

local M = {}

local FILES = { 'motion', 'change', 'visual', 'insert', 'undo', 'repeat', 'pattern', 'various' }

---Without tags, and with spaces for tabs.
---@type string[]
local lines = {}
---@type table<string, integer>
local tag_lines = {}

---@param text string
---@return string
local function expand_tabs(text)
  local expanded = ''
  for piece, tab in text:gmatch('([^\t]*)(\t?)') do
    expanded = expanded .. piece
    expanded = expanded .. (' '):rep(#tab * (8 - #expanded % 8))
  end
  return expanded
end

---@param raw string
local function add_line(raw)
  local text = raw
  while true do
    local rest, tag = text:match('^(.*)%s%*([^%s*|]+)%*%s*$')
    if not rest then
      break
    end
    text, tag_lines[tag] = rest, #lines + 1
  end
  lines[#lines + 1] = expand_tabs(text):gsub('%s+$', '')
end

---@param tag string
---@return integer?
local function find(tag)
  for _, name in ipairs(#lines == 0 and FILES or {}) do
    local path = ('%s/doc/%s.txt'):format(vim.env.VIMRUNTIME, name)
    local file = io.open(path) or error(('its help is not installed: %s is missing'):format(path), 0)
    for raw in file:lines() do
      add_line(raw)
    end
    file:close()
  end
  return tag_lines[tag]
end

---An entry has its keys on the left, and its description from some tab stop on.
---@param text string
---@return integer? column Where the description starts, if this line has any.
local function description_column(text)
  for column = 17, 25, 8 do
    local starts_here = text:find('^ %S', column - 1)
    local after_gap = text:find('^ ', column - 2) or column == 25
    if starts_here and after_gap and text:sub(column) ~= 'or' then
      return column
    end
  end
end

---The description in the entry of a command.
---@param tag string
---@return string?
function M.entry(tag)
  local first = find(tag)
  while first and lines[first] and not description_column(lines[first]) do
    first = first + 1
  end
  if not (first and lines[first]) then
    return nil
  end
  local column = assert(description_column(lines[first]))
  local cut = { lines[first]:sub(column) }
  for index = first + 1, #lines do
    -- A `<` in the margin only ends an example.
    local text = lines[index]:gsub('^<%f[%s%z]', ' ')
    if text:sub(1, column - 1):find('%S') then
      break
    end
    cut[#cut + 1] = text:sub(column)
  end
  return vim.trim(table.concat(cut, '\n'))
end

---Prose, from a tag or from the first line after it that holds `opening`, to the paragraph's end.
---@param tag string
---@param opening string?
---@return string?
function M.paragraph(tag, opening)
  local from, cut = find(tag), {}
  for index = from or 1, from and math.min(from + 80, #lines) or 0 do
    local text = lines[index]
    if #cut > 0 and text == '' then
      break
    elseif text ~= '' and (#cut > 0 or text:find(opening or '', 1, true)) then
      cut[#cut + 1] = text
    end
  end
  return cut[1] and table.concat(cut, '\n')
end

return M
