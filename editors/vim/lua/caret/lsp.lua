-- Starts the language server for .caret buffers. One server serves them all.

local program = require('caret.program')

local M = {}

---@type integer?
local client_id

---Does nothing where the program is not installed, so that the highlighting can be used alone.
function M.attach()
  if vim.fn.executable(program.name()) == 0 or vim.bo.buftype ~= '' then
    return
  end
  local config = { name = 'caretcheck', cmd = { program.path(), 'lsp' }, cmd_env = program.environment() }
  if vim.lsp.start then
    vim.lsp.start(config)
    return
  end
  if not (client_id and vim.lsp.get_client_by_id(client_id)) then
    client_id = vim.lsp.start_client(config)
  end
  vim.lsp.buf_attach_client(0, client_id)
  vim.bo.omnifunc = 'v:lua.vim.lsp.omnifunc'
end

return M
