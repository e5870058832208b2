-- Opens a test's start in a scratch buffer, where its steps can be typed or debugged.

local program = require('caret.program')
local state = require('caret.state')

local api, fn = vim.api, vim.fn
local M = {}

-- The languages whose filetype has another name.
local ALIASES = {
  elisp = 'lisp',
  ['emacs-lisp'] = 'lisp',
  ['common-lisp'] = 'lisp',
  ['c-like'] = 'c',
  ['c++'] = 'cpp',
  csharp = 'cs',
  js = 'javascript',
  ts = 'typescript',
  py = 'python',
  shell = 'sh',
  md = 'markdown',
}

---The paths that have been loaded, and the preludes that have been run, in this Neovim.
---@type table<string, boolean>
local done = {}

---@param item string
---@return boolean
local function is_due(item)
  local on_path = vim.tbl_map(fn.resolve, api.nvim_list_runtime_paths())
  return not done[item] and not vim.tbl_contains(on_path, item)
end

---@param path string A script, or a plugin's folder.
local function load(path)
  local scripts = { path }
  if fn.isdirectory(path) == 1 then
    vim.opt.runtimepath:prepend(path)
    scripts = fn.globpath(fn.escape(path, ',[]*?{}'), 'plugin/**/*.{vim,lua}', true, true)
  end
  for _, script in ipairs(scripts) do
    vim.cmd('source ' .. fn.fnameescape(script))
  end
end

---@param code string
local function run(code)
  assert(loadstring(code))()
end

---Asks whether the test's code may run here, and if so runs all but its setup.
---@param test table
---@return boolean allowed
local function prepare(test)
  local loads, preludes = vim.tbl_filter(is_due, test.load), vim.tbl_filter(is_due, test.prelude)
  local shown = vim.tbl_map(function(path)
    return 'load ' .. path
  end, loads)
  vim.list_extend(vim.list_extend(shown, preludes), test.setup)
  local question = table.concat(shown, '\n') .. '\nRun this code of the test here?'
  if test.editor ~= 'nvim' or #shown == 0 or fn.confirm(question, '&Yes\n&No', 2) ~= 1 then
    return false
  end
  for _, path in ipairs(loads) do
    load(path)
    done[path] = true
  end
  for _, code in ipairs(preludes) do
    run(code)
    done[code] = true
  end
  return true
end

---For the test at the cursor.
function M.open()
  local name = fn.bufname() ~= '' and api.nvim_buf_get_name(0) or 'untitled.caret'
  local args = { 'list', '--stdin', '--line', tostring(fn.line('.')), name }
  local test = program.call(args, table.concat(api.nvim_buf_get_lines(0, 0, -1, false), '\n')).tests[1]
  local allowed = prepare(test)
  state.open_scratch(vim.split(test.start.text, '\n', { plain = true }))
  if test.language then
    vim.bo.filetype = ALIASES[test.language:lower()] or test.language:lower()
  end
  local steps = table.concat(test.steps, '   '):gsub('%c', ' '):gsub('%%', '%%%%')
  vim.opt_local[fn.exists('+winbar') == 1 and 'winbar' or 'statusline'] = steps
  state.place(test.start)
  if allowed then
    vim.tbl_map(run, test.setup)
  end
end

return M
