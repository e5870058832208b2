-- Cuts the part about one mapping out of a plugin's help file or README, word for word.

local M = {}

---@class Manual
---@field name string The file's, without its folder.
---@field markdown boolean
---@field lines string[] Without the stars around tags.
---@field tags table<string, integer> The line of each tag, by its `M.normal` form.
---@field places table<integer, 'heading'|'entry'|'prose'> What each line with a tag is.
---@field code table<integer, boolean> The lines of code examples.

local MOST_LINES, MOST_BYTES = 40, 2000

---One spelling for `<C-G>`, `<c-g>` and `CTRL-G`.
---@param keys string
---@return string
function M.normal(keys)
  return (keys:gsub('_?CTRL%-(.)_?', '<c-%1>'):gsub('<[%w-]+.?>', string.lower):gsub('<lt>', '<'))
end

---As `normal`, and without the likes of `[count]` and `{motion}`.
---@param written string
---@return string
local function bare(written)
  return M.normal((written:gsub('%[count%]', ''):gsub('{%a%a+}', '')))
end

---@param line string
---@return integer
local function indent(line)
  return #line:match('^%s*'):gsub('\t', '        ')
end

---@param manual Manual
---@param raw string
local function add_help_line(manual, raw)
  local index, tags = #manual.lines + 1, {}
  local rest = (' ' .. raw):gsub('%f[%S]%*([^%s*|]+)%*%f[%s%z]', function(tag)
    tags[#tags + 1] = tag
    return ''
  end)
  manual.lines[index] = raw
  if not tags[1] then
    return
  end
  local only_keys = true
  for word in rest:gmatch('%S+') do
    only_keys = only_keys and table.concat(tags, ' '):find(word, 1, true) ~= nil
  end
  local goes_on = raw:find('^%*[^%s*]+%* %l') and (manual.lines[index - 1] or ''):find('^%S.*%l$')
  local in_sentence = goes_on or raw:find('%a %*[^%s*]+%*') and not (raw:find('%s%s%*') or raw:find('\t%*'))
  manual.places[index] = only_keys and 'heading' or in_sentence and 'prose' or 'entry'
  local on_the_right = raw:find('^%s*%*') == nil and not in_sentence or raw:find('^%s%s%s%s%s%s%s%s')
  manual.lines[index] = on_the_right and rest:sub(2) or raw:gsub('%*([^%s*|]+)%*', '%1')
  for _, tag in ipairs(tags) do
    manual.tags[M.normal(tag)] = index
  end
end

---@param path string
---@return Manual?
function M.read(path)
  local file = io.open(path)
  local text = file and file:read('*a')
  if file then
    file:close()
  end
  if not text then
    return nil
  end
  local name = vim.fn.fnamemodify(path, ':t')
  local markdown = name:lower():find('^readme') ~= nil
  local manual = { name = name, markdown = markdown, lines = {}, tags = {}, places = {}, code = {} }
  local in_code = false
  for raw in text:gmatch('([^\n]*)\n?') do
    local line = raw:gsub('%s+$', ''):gsub('%z', '')
    if markdown then
      in_code = in_code ~= (line:find('^%s*```') ~= nil)
    elseif line:find('^%S') then
      in_code = false
    end
    manual.code[#manual.lines + 1] = in_code
    if markdown or in_code then
      manual.lines[#manual.lines + 1] = line
    else
      add_help_line(manual, line)
      in_code = (' ' .. line):find(' >%l*$') ~= nil
    end
  end
  return manual
end

---These lines without their common margin, cut short where they are too long.
---@param lines string[]
---@param first integer
---@param last integer
---@return string?
local function cut(lines, first, last)
  local kept, bytes, margin = {}, 0, math.huge
  for index = first, last do
    local line = lines[index]:gsub('%s+$', ''):gsub('\t', '    ')
    bytes = bytes + #line + 1
    if #kept == MOST_LINES or bytes > MOST_BYTES then
      kept[#kept + 1] = (' '):rep(margin == math.huge and 0 or margin) .. '…'
      break
    end
    kept[#kept + 1] = line
    margin = line == '' and margin or math.min(margin, indent(line))
  end
  for index, line in ipairs(kept) do
    kept[index] = line:sub(math.min(margin, #line) + 1)
  end
  local text = vim.trim(table.concat(kept, '\n'))
  return text:find('%w') and text or nil
end

---@param manual Manual
---@param index integer
---@return boolean
local function starts_section(manual, index)
  local line = manual.lines[index]
  if not line or manual.markdown then
    return not line or line:find('^#+ ') ~= nil and not manual.code[index]
  end
  local is_rule = line:find('^[=-][=-][=-][=-]+$') or line:find('^%s*vim?:.*ft=help')
  return is_rule ~= nil or manual.places[index] ~= nil and manual.places[index] ~= 'prose'
end

---The paragraph around a line, with the indented examples after it.
---@param manual Manual
---@param at integer
---@return string?
local function paragraph(manual, at)
  local lines, first, last = manual.lines, at, at
  while first > 1 and lines[first - 1] ~= '' and not starts_section(manual, first - 1) do
    first = first - 1
  end
  while not starts_section(manual, last + 1) do
    local following = lines[last + 1]
    if lines[last] == '' and following ~= '' and indent(following) <= indent(lines[first]) then
      break
    end
    last = last + 1
  end
  return cut(manual.lines, first, last)
end

---What a tag stands over: from the run of headings that it is in, to the next tag or outer text.
---@param manual Manual
---@param at integer
---@return string?
function M.section(manual, at)
  local lines, places = manual.lines, manual.places
  if places[at] == 'prose' then
    return paragraph(manual, at)
  end
  local last = at
  while places[last] == 'heading' and places[last + 1] do
    last = last + 1
  end
  local margin, in_first_paragraph = math.huge, true
  while not starts_section(manual, last + 1) do
    local line = lines[last + 1]
    if line == '' then
      if places[at] == 'entry' and in_first_paragraph and not (lines[last + 2] or ''):find('^%s') then
        break
      end
      in_first_paragraph = in_first_paragraph and margin == math.huge
    elseif in_first_paragraph then
      margin = math.min(margin, indent(line))
    elseif indent(line) < margin and not line:find('^[<>]') or places[last + 1] then
      break
    end
    last = last + 1
  end
  return cut(manual.lines, at, last)
end

---The line of the tag for this name. The tag may add the plugin's name, or the likes of `{motion}`.
---@param manual Manual
---@param name string
---@return integer?
function M.tag(manual, name)
  local wanted, stem = M.normal(name), manual.name:gsub('%.txt$', ''):lower()
  local found = manual.tags[wanted] or manual.tags[stem .. '-' .. wanted]
    or manual.tags[stem .. '.' .. wanted]
  if found then
    return found
  end
  for tag, line in pairs(manual.tags) do
    if bare(tag) == wanted then
      found = math.min(found or line, line)
    end
  end
  return found
end

---The first heading of keys that has these keys and one more, as `i(` is for `i`.
---@param manual Manual
---@param keys string
---@return integer?
function M.longer_keys(manual, keys)
  for index, line in ipairs(manual.lines) do
    if manual.places[index] and line:find('^%s*' .. vim.pesc(keys) .. '%p%f[%s%z]') then
      return index
    end
  end
end

---Whether the text has the name between backquotes.
---@param text string
---@param name string
---@return boolean
local function quotes(text, name)
  local wanted = M.normal(name)
  for quoted in text:gsub('</?kbd>', '`'):gmatch('`([^`]+)`') do
    if bare(quoted) == wanted or quoted == name .. '()' then
      return true
    end
  end
  return false
end

---@param row string Of a Markdown table.
---@return string[]
local function cells(row)
  return vim.tbl_map(vim.trim, vim.split(row:match('^%s*|(.-)|?$'), '|', { plain = true }))
end

---The row in which a cell holds this name and no prose, with each cell under its column's title.
---@param manual Manual
---@param at integer
---@param name string
---@return string?
local function table_row(manual, at, name)
  local lines, top = manual.lines, at
  while top > 1 and lines[top - 1]:find('^%s*|') do
    top = top - 1
  end
  local titles, said, is_about = cells(lines[top]), {}, false
  for column, cell in ipairs(cells(lines[at])) do
    local has_prose = cell:gsub('</?kbd>', '`'):gsub('`[^`]*`', ''):find('%a')
    is_about = is_about or quotes(cell, name) and not has_prose
    said[#said + 1] = cell:find('[%w`]') and ('%s: %s'):format(titles[column] or '', cell) or nil
  end
  return is_about and cut(said, 1, #said) or nil
end

local BULLET = '^%s*[-*+] +'

---A line and those that hang under it.
---@param manual Manual
---@param first integer
---@return string?
local function item(manual, first)
  local lines, last = manual.lines, first
  while not starts_section(manual, last + 1) and indent(lines[last + 1]) > indent(lines[first]) do
    last = last + 1
  end
  return cut(manual.lines, first, last)
end

---What is written under a name that has no tag: a heading's section, a table's row or a list's item.
---@param manual Manual
---@param name string
---@return string?
function M.definition(manual, name)
  for index, line in ipairs(manual.lines) do
    local found
    local head, rest = line:gsub(BULLET, ''):match('^%s*(%S+)(.*)')
    if manual.markdown and starts_section(manual, index) and quotes(line, name) then
      local last = index
      while not starts_section(manual, last + 1) do
        last = last + 1
      end
      found = cut(manual.lines, index, last)
    elseif manual.markdown and line:find('^%s*|.*|') then
      found = table_row(manual, index, name)
    elseif head and (rest:find('^ +[-:] +%a') or head:find(':$') and rest:find('^ +%a')) then
      found = quotes(head, name) and item(manual, index)
    elseif head and not (manual.markdown or manual.code[index]) and rest:find('^%s%s+%u%l+ %l') then
      found = bare(head) == M.normal(name) and item(manual, index)
    end
    if found then
      return found
    end
  end
end

---The line of a Lua configuration that sets these keys, if a comment beside or above it explains it.
---@param manual Manual
---@param keys string
---@return string?
function M.setting(manual, keys)
  for index, line in ipairs(manual.lines) do
    local _, value, rest = line:match('^%s+[%w_]+%s*= ([\'"])(.-)%1,(.*)')
    local first = index
    while value == keys and first > 1 and manual.lines[first - 1]:find('^%s*%-%- ') do
      first = first - 1
    end
    if value == keys and (first < index or rest:find('%-%- ')) then
      return cut(manual.lines, first, index)
    end
  end
end

---The first item of a list, or else paragraph, that has the name between backquotes or as a link.
---@param manual Manual
---@param name string
---@return string?
function M.mention(manual, name)
  local lines = manual.lines
  for index, line in ipairs(lines) do
    local is_prose = not manual.code[index] and not (manual.markdown and line:find('^%s*|'))
    if is_prose and quotes(manual.markdown and line or line:gsub('|(%S-)|', '`%1`'), name) then
      local first = index
      while first > 1 and lines[first - 1] ~= '' and not lines[first]:find(BULLET) do
        first = first - 1
      end
      return lines[first]:find(BULLET) and item(manual, first) or paragraph(manual, index)
    end
  end
end

return M
