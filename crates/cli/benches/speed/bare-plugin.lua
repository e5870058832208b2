-- The least that Neovim can do for a case of a plugin's mapping in a Lua buffer.
-- Prints the seconds that the cases in cases.json take, and their checksum.

local api = vim.api
---@type [string, integer][]
local cases = vim.json.decode(table.concat(vim.fn.readfile('cases.json')))
local reuses_buffer = os.getenv('BARE_BUFFERS') == 'one'
dofile('toggle-comment.lua')
vim.bo.filetype = 'lua'
local sum, start = 0, vim.loop.hrtime()
for _, case in ipairs(cases) do
  if not reuses_buffer then
    api.nvim_command('setlocal bufhidden=wipe | enew!')
  end
  api.nvim_buf_set_lines(0, 0, -1, true, { case[1] })
  api.nvim_win_set_cursor(0, { 1, case[2] })
  if not reuses_buffer then
    vim.bo.filetype = 'lua'
  end
  api.nvim_feedkeys('gl', 'mx', false)
  if #api.nvim_buf_get_lines(0, 0, -1, true)[1] > #case[1] then
    sum = sum + api.nvim_win_get_cursor(0)[2]
  end
end
io.stdout:write(string.format('%f %d', (vim.loop.hrtime() - start) / 1e9, sum))
os.exit(0)
