-- Hands the start, the keys and the end of what the user did to the program, which writes the test.

local keys = require('caret.keys')
local program = require('caret.program')
local state = require('caret.state')

local api, fn = vim.api, vim.fn
local M = {}

-- A test gets a `setup` for each of these that it needs.
local OPTIONS = 'expandtab shiftwidth tabstop softtabstop textwidth autoindent commentstring '
  .. 'formatoptions iskeyword ignorecase smartcase whichwrap selection'

---@class caret.Recording
---@field language string?
---@field options string[]
---@field clipboard string[] Its kind and its text.
---@field registers string[][] Each with its name, its kind and its text.
---@field folder string Of the buffer that it was started from.
---@field start caret.State?
---@field finish caret.State?
---@field stop_following fun(): string[]
---@field keys string[]? Once it has stopped.

---@type caret.Recording?
local recording
---The file that got the last test.
---@type string?
local last_file

---@param range integer[]? The first and last line to copy to a scratch buffer, and record there.
function M.start(range)
  program.path()
  if recording then
    error('a test is being recorded; use :CaretStop or :CaretCancel', 0)
  end
  local folder, filetype, values = fn.expand('%:p:h'), vim.bo.filetype, {}
  local options = {}
  for name in OPTIONS:gmatch('%S+') do
    values[name] = vim.o[name]
    options[#options + 1] = ('vim.o.%s = %s'):format(name, vim.inspect(values[name]))
  end
  if range then
    local row, col = unpack(api.nvim_win_get_cursor(0))
    state.open_scratch(api.nvim_buf_get_lines(0, range[1] - 1, range[2], false))
    vim.bo.filetype = filetype
    for name, value in pairs(values) do
      vim.opt_local[name] = value
    end
    local is_inside = range[1] <= row and row <= range[2]
    api.nvim_win_set_cursor(0, is_inside and { row - range[1] + 1, col } or { 1, 0 })
  end
  local registers = {}
  for name in ('abcdefghijklmnopqrstuvwxyz'):gmatch('.') do
    registers[#registers + 1] = fn.getreg(name) ~= '' and { name, state.register(name) } or nil
  end
  recording = {
    language = filetype:match('^[^.]+'),
    options = options,
    clipboard = { state.register('"') },
    registers = registers,
    folder = folder,
    stop_following = keys.follow(function()
      local this = assert(recording)
      this.finish = state.read()
      this.start = this.start or this.finish
    end),
  }
  api.nvim_echo({ { 'Recording; :CaretStop writes the test' } }, false, {})
end

---@return caret.Recording
local function stopped()
  local this = recording or error('no test is being recorded; start one with :CaretRecord', 0)
  this.keys = this.keys or this.stop_following()
  return this
end

function M.cancel()
  stopped()
  recording = nil
end

---@param this caret.Recording
---@param name string
---@return string json
local function encode(this, name)
  local start, typed = vim.deepcopy(this.start), table.concat(this.keys)
  local side = start.side
  side['clipboard-kind'], side.clipboard = unpack(this.clipboard)
  -- These two follow from whether there is a selection.
  side.mode = side.mode ~= 'normal' and side.mode ~= 'visual' and side.mode or nil
  -- What the other registers hold is no business of the test's.
  local named = vim.tbl_filter(function(register)
    return typed:lower():find('["@]' .. register[1]) or typed:find('<C%-R>' .. register[1])
  end, this.registers)
  side.registers = named[1] and named
  return vim.json.encode({
    editor = 'nvim',
    name = name,
    language = this.language,
    options = this.options,
    start = start,
    ['end'] = this.finish,
    inputs = vim.tbl_map(function(key)
      return { keys = key }
    end, this.keys),
  })
end

---@param folder string
---@return string
local function default_file(folder)
  local project = program.project_of(folder) or program.project_of(fn.getcwd()) or fn.getcwd()
  return last_file and vim.startswith(last_file, project) and last_file or project .. '/tests/recorded.caret'
end

---If the test cannot be written, the recording is kept for another try.
---@param file string?
---@param name string If it is empty, the test is named after its keys.
function M.stop(file, name)
  local this = stopped()
  if #this.keys == 0 then
    recording = nil
    error('no keys were recorded', 0)
  end
  local path = fn.fnamemodify(file or default_file(this.folder), ':p')
  local shown, buffer = fn.fnamemodify(path, ':~:.'), fn.bufexists(path) == 1 and fn.bufadd(path)
  if buffer and vim.bo[buffer].modified then
    error(('%s has unsaved changes; write it, and use :CaretStop again'):format(shown), 0)
  end
  local result = program.call({ 'record', path }, encode(this, name))
  recording, last_file = nil, path
  if buffer and api.nvim_buf_is_loaded(buffer) then
    api.nvim_buf_call(buffer, function()
      vim.cmd('silent edit')
    end)
  end
  local verdict = result.passes and 'passes' or 'does not pass on its target:\n' .. vim.trim(result.message)
  local message = ('Recorded %s:%d, which %s'):format(shown, result.line, verdict)
  -- In any mode but normal, its name would hide the message.
  api.nvim_feedkeys('\28\14', 'in', false)
  vim.schedule(function()
    api.nvim_echo({ { message, result.passes and 'None' or 'WarningMsg' } }, true, {})
  end)
end

return M
