vim.filetype.add({ extension = { caret = 'caret' } })
vim.lsp.config('caretcheck', { cmd = { 'caretcheck', 'lsp' }, filetypes = { 'caret' } })
vim.lsp.enable('caretcheck')
