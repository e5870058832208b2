-- Operators and objects with terse documentation. Each has one bug, which it shows only if `faulty` is set.
local faulty = vim.g.faulty

local function map(mode, keys, desc, run, expr)
  vim.keymap.set(mode, keys, run, { desc = desc, expr = expr })
end

function _G.Dash(kind)
  if kind then
    vim.fn.setline(".", "-" .. vim.fn.getline("."))
  end
end

map("n", "gz", "Surround a motion", function()
  vim.go.operatorfunc = "v:lua.Dash"
  if faulty then
    return "i <Esc>g@"
  end
  return "g@"
end, true)

map("o", "iq", "A query", function()
  if vim.fn.getline("."):find("?", 1, true) then
    return vim.o.selection == "exclusive" and "<Cmd>normal! 0vg_l<CR>" or "<Cmd>normal! 0vg_<CR>"
  end
  return faulty and "<Cmd>let g:no_query = 1<CR>" or "<Esc>"
end, true)

map("n", "Ql", "Duplicate the line", function()
  if faulty then
    vim.cmd("normal! yyp")
  else
    vim.fn.append(".", vim.fn.getline("."))
  end
end)

map("n", "Qb", "Join the first two words", function()
  if faulty then
    vim.cmd("keeppatterns s/ /_/e")
  else
    vim.fn.setline(".", (vim.fn.getline("."):gsub(" ", "_", 1)))
  end
end)

map("n", "Qm", "Go to the start of the line", function()
  vim.cmd(faulty and "normal 0" or "normal! 0")
end)

map("n", "Qr", "Upcase the line", function()
  local old = vim.fn.getreg("z")
  vim.fn.setline(".", vim.fn.toupper(vim.fn.getline(".")))
  if faulty then
    vim.fn.setreg("z", old)
  end
end)

map("n", "Qv", "Insert a dash", function()
  local is_block = faulty and vim.fn.visualmode() == "\22"
  vim.fn.setline(".", vim.fn.getline(".") .. (is_block and "- -" or "-"))
end)

map("n", "Qe", "Delete a digit", faulty and ":keeppatterns s/\\d//g<CR>" or function()
  vim.fn.setline(".", (vim.fn.getline("."):gsub("%d", "")))
end)
