-- The filetype for a language, and its tree-sitter parser.

local coverage = require('caretcheck.coverage')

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

---@param language string
---@return string
local function filetype_of(language)
  return ALIASES[language:lower()] or language:lower()
end

---@type table<string, boolean>
local known = {}

---Whether a runtime file, a parser or an autocommand is there for this filetype.
---@param filetype string
---@return boolean
local function is_known(filetype)
  if known[filetype] == nil then
    known[filetype] = filetype:match('^[%w_.-]+$') ~= nil
      and (
        vim.tbl_contains(fn.getcompletion(filetype, 'filetype'), filetype)
        or api.nvim_get_runtime_file(('parser/%s.*'):format(filetype), false)[1] ~= nil
        or fn.exists('#FileType#' .. filetype) == 1
      )
  end
  return known[filetype]
end

---Makes setting the filetype for a case's language the first line of its setup.
---@param case Case
---@return string? refusal
function M.add_to_setup(case)
  if not case.language then
    return
  end
  local filetype = filetype_of(case.language)
  if not is_known(filetype) then
    local hint = 'check the name, or load the plugin that has it'
    return ('Neovim has no filetype for the language `%s`; %s'):format(case.language, hint)
  end
  case.setup = vim.list_extend({ ('vim.bo.filetype = %q'):format(filetype) }, case.setup or {})
end

---@param setup string Its lines, with a NUL between them.
---@return string? filetype The one that the setup begins by setting.
function M.set_first_by(setup)
  return setup:match('^vim%.bo%.filetype *= *[\'"]([%w_]+)[\'"]%f[%z]')
end

---Refuses a setup that has left the language that the case chose.
---@param language string?
---@return string? refusal
function M.check(language)
  -- A filetype can be several, as in `c.doxygen`.
  if language and not vim.tbl_contains(fn.split(vim.bo.filetype, '\\.'), filetype_of(language)) then
    local format = 'the language is %s, but the setup sets the filetype `%s`; leave one of them out'
    return format:format(language, vim.bo.filetype)
  end
end

---@return string? language
function M.current()
  return vim.bo.filetype:match('^[^.]+')
end

---Loads the part of tree-sitter that defines an autocommand. If a plugin were the first to ask for
---it, that would count as something left behind, and each case would cost a restart.
function M.load_tree_sitter()
  require('vim.treesitter.query')
end

---Keeps tree-sitter from colouring the screen, which nobody sees. It does that at every redraw, for
---longer than most commands take. What it tells of spelling and of concealed lines still counts.
function M.skip_colours()
  local set_provider = api.nvim_set_decoration_provider
  api.nvim_set_decoration_provider = function(namespace, callbacks)
    if namespace == api.nvim_get_namespaces()['nvim.treesitter.highlighter'] then
      callbacks.on_line, callbacks.on_range = nil, nil
      callbacks.on_start = callbacks.on_start and coverage.without_hook(callbacks.on_start)
    end
    return set_provider(namespace, callbacks)
  end
end

---Brings the tree of a highlighted buffer up to date. A redraw does that too, but only for a few
---milliseconds at a time, so a step would see what the clock allowed.
function M.parse()
  local highlighter = package.loaded['vim.treesitter.highlighter']
  local active = highlighter and highlighter.active[api.nvim_get_current_buf()]
  if active then
    active.tree:parse(true)
  end
end

return M
