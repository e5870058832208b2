-- Lets a 'filetype' bring its plugin, indent and syntax files, as it does in a user's editor.

local api, fn = vim.api, vim.fn
local M = {}

-- Some of those files ask `has('python3')` or the like, to set up completion. Finding out can take
-- seconds, so while they run, a provider that nothing has looked for yet is said to be missing.
local PROVIDERS = { 'python', 'python3', 'ruby', 'perl' }
-- Any value but 2 means "missing", and nobody else sets this one.
local HIDDEN = -1

---@param from integer?
---@param to integer?
local function change_providers(from, to)
  for _, language in ipairs(PROVIDERS) do
    local variable = ('loaded_%s_provider'):format(language)
    if vim.g[variable] == from then
      vim.g[variable] = to
    end
  end
end

---@param from integer?
---@param to integer?
local function on_filetype_change_providers(from, to)
  api.nvim_create_autocmd('FileType', {
    callback = function()
      change_providers(from, to)
    end,
  })
end

---What `:runtime!` would run, for each 'runtimepath' and command.
---@type table<string, string>
local found = {}

---Reading the folders of the runtime path takes longer than running most of the files in them.
---@param command string Such as `runtime! indent/lua.vim`.
---@return string commands They source the same files in the same order, without looking for them.
function M.resolve(command)
  local key = vim.o.runtimepath .. command
  if not found[key] then
    local sources = {}
    for _, folder in ipairs(api.nvim_list_runtime_paths()) do
      for pattern in command:gmatch(' (%S+)') do
        local files = fn.globpath(fn.escape(folder, ',[]*?{}'), pattern, true, true)
        for _, extension in ipairs({ '.vim', '.lua' }) do
          for _, file in ipairs(files) do
            sources[#sources + 1] = file:sub(-4) == extension and 'source ' .. fn.fnameescape(file) or nil
          end
        end
      end
    end
    found[key] = table.concat(sources, '\n')
  end
  return found[key]
end

---Runs one of Neovim's scripts that load a filetype's files, with `resolve` around its `:runtime!`.
---@param name string
local function source_with_resolve(name)
  local lines, copy = fn.readfile(vim.env.VIMRUNTIME .. '/' .. name), fn.tempname() .. '.vim'
  for index, line in ipairs(lines) do
    lines[index] = line:gsub(
      '^(%s*exe%l*) ([^|]*[\'"]runtime! [^|]*)$',
      "%1 v:lua.require'caretcheck.filetypes'.resolve(%2)"
    )
  end
  fn.writefile(lines, copy)
  api.nvim_command('source ' .. fn.fnameescape(copy))
end

local own_syntax_autocommands = ''

function M.enable()
  -- A case's buffer has no name to detect a type from.
  vim.g.did_load_filetypes = 1
  on_filetype_change_providers(nil, HIDDEN)
  source_with_resolve('ftplugin.vim')
  source_with_resolve('indent.vim')
  api.nvim_command('syntax enable')
  source_with_resolve('syntax/synload.vim')
  on_filetype_change_providers(HIDDEN, nil)
  own_syntax_autocommands = fn.execute('autocmd Syntax')
end

---Whether `warm` would run only Neovim's own code.
---@return boolean
function M.can_warm()
  for _, folder in ipairs(api.nvim_get_runtime_file('ftplugin/ indent/ syntax/', true)) do
    if not vim.startswith(folder, vim.env.VIMRUNTIME) then
      return false
    end
  end
  return fn.execute('autocmd Syntax') == own_syntax_autocommands
end

---Runs a filetype's files in the current buffer, and none of the autocommands of plugins.
---@param filetype string
---@return boolean succeeded
function M.warm(filetype)
  change_providers(nil, HIDDEN)
  local succeeded = pcall(function()
    api.nvim_command('noautocmd setlocal filetype=' .. filetype)
    for _, group in ipairs({ 'filetypeplugin', 'filetypeindent', 'syntaxset' }) do
      api.nvim_command(('doautocmd <nomodeline> %s FileType %s'):format(group, filetype))
    end
  end)
  change_providers(HIDDEN, nil)
  return succeeded
end

return M
