-- Says where in a plugin a crash happened, from Lua's traceback or the heading of a Vim script error.

local sources = require('caretcheck.sources')

local fn = vim.fn
local uv = vim.uv or vim.loop
local M = {}

---@class Frame
---@field place string `FILE:LINE`, with the file relative to its plugin.
---@field name string? Of the function.

local MOST_FRAMES = 5

---@param shown string Ends in a path, of which Lua may have replaced the start with `...`.
---@return string? file None if it is no plugin's.
local function within_plugin(shown)
  local ending = shown:match('.*%.%.%.(.+)')
  for path, name in pairs(sources.scripts()) do
    if vim.endswith(shown, path) or ending and vim.endswith(path, ending) then
      return name
    end
  end
end

---@param text string
---@return Frame[] frames The innermost first.
local function lua_frames(text)
  local frames = {}
  for line in text:gmatch('[^\n]+') do
    -- An error that was raised again has its first place last.
    local at = #frames + 1
    for shown, number in line:gsub(' in function <.*', ''):gmatch('(.-%.lua):(%d+):') do
      local file = within_plugin(shown)
      if file then
        table.insert(frames, at, { place = file .. ':' .. number, name = line:match(" in function '(.*)'$") })
      end
    end
  end
  return frames
end

---@param name string A function, or the path of a script.
---@param line integer Within that.
---@return Frame?
local function vim_frame(name, line)
  local path, first = name, 0
  if not name:find('%.vim$') then
    local ok, listing = pcall(fn.execute, 'verbose function ' .. name:gsub('^%d+$', '{%0}'))
    path, first = (ok and listing or ''):match('Last set from ([^\n]*) line (%d+)')
  end
  local file = path and within_plugin((path:gsub('^~', vim.env.HOME and { ['~'] = vim.env.HOME } or {})))
  local shown = path ~= name and not name:find('^%d') and name:gsub('<SNR>%d+_', 's:') or nil
  return file and { place = file .. ':' .. first + line, name = shown }
end

---@param calls string Such as `function one[3]..two[1]`.
---@return Frame[] frames The innermost first.
local function vim_frames(calls)
  local frames = {}
  for name, line in calls:gmatch('(.-)%[(%d+)%]') do
    name = name:gsub('^%.%.', ''):gsub('.*function ', ''):gsub('^script ', '')
    local frame = vim_frame(name, assert(tonumber(line)))
    if frame then
      table.insert(frames, 1, frame)
    end
  end
  return frames
end

---What to add to the message for a Lua module that is missing.
---@param message string
---@return string hint Empty for any other error.
function M.missing_module(message)
  local module = message:match("module '([^']+)' not found")
  if not module then
    return ''
  end
  local file = 'lua/' .. module:gsub('%.', '/')
  for _, path in ipairs(sources.loads()) do
    -- The plugin of a script that is loaded by itself, or one beside a plugin.
    local above = fn.fnamemodify(path:gsub('/%.?$', ''), ':h')
    local folders = { above, fn.fnamemodify(above, ':h') }
    vim.list_extend(folders, fn.globpath(fn.escape(above, ',[]*?{}'), '*', true, true))
    for _, folder in ipairs(folders) do
      local stem = folder .. '/' .. file
      if uv.fs_stat(stem .. '.lua') or uv.fs_stat(stem .. '/init.lua') then
        return ('; add `--load %s`'):format(folder)
      end
    end
  end
  return ('; add `--load FOLDER` for the plugin that has %s.lua or %s/init.lua'):format(file, file)
end

---`MESSAGE, at FILE:LINE`, and then the calls that led there. Outside the plugins, only the message.
---@param message string
---@param whole string The error as it was shown, with any traceback.
---@param calls string? The Vim script functions that it was shown under.
---@return string
function M.locate(message, whole, calls)
  local frames = vim_frames(whole:gsub(', line (%d+): Vim.*', '[%1]'):match('^[^\n]*%]$') or '')
  vim.list_extend(vim.list_extend(frames, lua_frames(whole)), vim_frames(calls or ''))
  local hint = M.missing_module(message)
  message = message:gsub("(module '[^']+' not found):\n.*", '%1')
  if not frames[1] then
    return message .. hint
  end
  local first_line = message:gsub('^.*%.lua:%d+: ', ''):gsub('%s*\n%s*', ' ')
  local lines = { ('%s%s, at %s'):format(first_line, hint, frames[1].place) }
  local seen = { [frames[1].place] = true }
  for _, frame in ipairs(frames) do
    if not seen[frame.place] and #lines <= MOST_FRAMES then
      seen[frame.place] = true
      lines[#lines + 1] = ('  from %s%s'):format(frame.place, frame.name and ' in ' .. frame.name or '')
    end
  end
  return table.concat(lines, '\n')
end

return M
