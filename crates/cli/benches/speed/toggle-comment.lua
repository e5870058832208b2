-- The sample plugin of the benchmark: `gl` makes a line a comment of its language, or code again.

local function toggle()
  local row, col = unpack(vim.api.nvim_win_get_cursor(0))
  local leader = vim.bo.commentstring:match('^(%S*)%s*%%s') or ''
  local indent, code = vim.api.nvim_get_current_line():match('^(%s*)(.*)')
  if leader == '' or code == '' then
    return
  end
  local bare = code:match('^' .. vim.pesc(leader) .. ' (.+)')
  local line = indent .. (bare or leader .. ' ' .. code)
  local shift = col < #indent and 0 or (bare and -1 or 1) * (#leader + 1)
  vim.api.nvim_set_current_line(line)
  vim.api.nvim_win_set_cursor(0, { row, math.max(col + shift, math.min(col, #indent)) })
end

vim.keymap.set('n', 'gl', toggle, { desc = 'Toggle the comment on this line' })
