-- Lets a 'filetype' bring its plugin, indent and syntax files, as it does in a user's editor.

local api = vim.api
local M = {}

-- Some of those files ask `has('python3')` or the like, to set up completion. Finding out can take
-- seconds, so while they run, a provider that nothing has looked for yet is said to be missing.
local PROVIDERS = { 'python', 'python3', 'ruby', 'perl' }
-- Any value but 2 means "missing", and nobody else sets this one.
local HIDDEN = -1

---@param from integer?
---@param to integer?
local function on_filetype_change_providers(from, to)
  api.nvim_create_autocmd('FileType', {
    callback = function()
      for _, language in ipairs(PROVIDERS) do
        local variable = ('loaded_%s_provider'):format(language)
        if vim.g[variable] == from then
          vim.g[variable] = to
        end
      end
    end,
  })
end

function M.enable()
  -- A case's buffer has no name to detect a type from.
  vim.g.did_load_filetypes = 1
  on_filetype_change_providers(nil, HIDDEN)
  api.nvim_command('runtime! ftplugin.vim indent.vim')
  api.nvim_command('syntax enable')
  on_filetype_change_providers(HIDDEN, nil)
end

return M
