-- Collects what plugins show as warnings, which is whatever they print in the colours of `WarningMsg`.

local internals = require('caretcheck.internals')
local sources = require('caretcheck.sources')

local api = vim.api
local M = {}

local LISTENER = api.nvim_create_namespace('caretcheck.warnings')
local MOST_KEPT = 5

---@type string[]
local kept = {}
---Whether each history of messages has been looked at. A warning is told once in a process.
---@type table<string, boolean>
local seen_histories = {}

---@param text string
local function add(text)
  text = vim.trim((text:gsub('stack traceback:.*', '')))
  if text ~= '' and #kept < MOST_KEPT and not vim.tbl_contains(kept, text) then
    kept[#kept + 1] = text
  end
end

---Hears Lua, whose `vim.notify` and `vim.deprecate` end here. Must come before any plugin is loaded.
function M.listen()
  local echo = api.nvim_echo
  api.nvim_echo = function(chunks, ...)
    local first = type(chunks) == 'table' and chunks[1]
    if type(first) == 'table' and first[2] == 'WarningMsg' then
      add(table.concat(vim.tbl_map(function(chunk)
        return chunk[1]
      end, chunks)))
    end
    return echo(chunks, ...)
  end
end

---The history of messages, as a user interface would be sent it.
---@return table[] entries Each is a kind, and chunks of an attribute, a text and perhaps a group.
local function history_entries()
  local entries, height = {}, vim.o.cmdheight
  vim.ui_attach(LISTENER, { ext_messages = true }, function(event, shown)
    entries = event == 'msg_history_show' and shown or entries
  end)
  api.nvim_command('messages')
  vim.ui_detach(LISTENER)
  api.nvim_command('noautocmd set cmdheight=' .. height)
  return entries
end

---@type boolean?
local uses_echohl

---Whether any plugin could warn through Vim script. Only then is the history worth its cost.
---@return boolean
local function may_use_echohl()
  if uses_echohl == nil then
    uses_echohl = sources.mention('echohl?%s+WarningMsg')
  end
  return uses_echohl
end

---Finds those of Vim script's `echohl WarningMsg`, in the messages of the step that has just ended.
function M.read_history()
  local history = vim.fn.execute('messages')
  if not history:find('%S') or seen_histories[history] or not may_use_echohl() then
    return
  end
  seen_histories[history] = true
  local attribute, group = internals.warning_attribute(), vim.fn.hlID('WarningMsg')
  for _, entry in ipairs(vim.ui_attach and history_entries() or internals.old_history()) do
    local chunk = entry[2][1]
    -- Neovim's own warnings, such as that a search has wrapped, are of another kind.
    if entry[1] == 'echomsg' and chunk and (chunk[3] == group or not chunk[3] and chunk[1] == attribute) then
      add(chunk[2])
    end
  end
end

---@return string[] warnings Those since the last call.
function M.take()
  local taken = kept
  kept = {}
  return taken
end

return M
