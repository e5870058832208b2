-- Uses the language server through Neovim's client. clients.rs has the file and what this prints.

local api, fn, lsp = vim.api, vim.fn, vim.lsp

local function say(label, text)
  io.write(label, ': ', text, '\n')
end

local function wait(holds)
  assert(vim.wait(60000, holds, 20), debug.traceback('waited in vain'))
end

local function line(row)
  return vim.trim(fn.getline(row))
end

local function ask(method, row, col)
  local document = { uri = vim.uri_from_bufnr(0) }
  local params = { textDocument = document, position = { line = row - 1, character = col } }
  return select(2, next(lsp.buf_request_sync(0, 'textDocument/' .. method, params, 60000))).result
end

local function marked(row)
  local found
  wait(function()
    found = vim.diagnostic.get(0, { lnum = row - 1 })[1]
    return found ~= nil
  end)
  return fn.getline(row):sub(found.col + 1, found.end_col)
end

---Picks a code action from the menu, and waits until `is_done` or else until the row has changed.
local function act(title, row, is_done)
  local before = line(row)
  vim.ui.select = function(items, options, choose)
    choose(vim.tbl_filter(function(item)
      return vim.startswith(options.format_item(item), title)
    end, items)[1])
  end
  fn.cursor(row, 1)
  lsp.buf.code_action()
  wait(is_done or function()
    return line(row) ~= before
  end)
end

local function names(items, field)
  return table.concat(vim.tbl_map(function(item)
    return item[field]
  end, items), ', ')
end

local function main()
  wait(function()
    local _, client = next((lsp.get_clients or lsp.get_active_clients)())
    return client ~= nil and client.initialized == true
  end)
  say('outline', names(ask('documentSymbol', 1, 0), 'name'))
  say('hover before a run', ask('hover', 1, 7) and 'something' or 'nothing')
  act('Run this test', 2, function()
    return #vim.diagnostic.get(0) == 2
  end)
  say('failure on', marked(2))
  say('warning on', marked(7))
  say('hover', ask('hover', 1, 7).contents.value:match('Hop[^\n]*'))
  local place = ask('definition', 1, 7)
  say('definition', ('%s:%d'):format(fn.fnamemodify(place.uri, ':t'), place.range.start.line + 1))
  say('completion', names(ask('completion', 1, 10).items, 'label'):match('^%w+'))
  act('Change to', 7)
  say('fixed', line(7))
  -- Setting this option ends an undo step, as waiting for a key would.
  vim.cmd('let &undolevels = &undolevels')
  act('Fill in', 3)
  say('filled in', line(3))
  vim.cmd('silent undo')
  say('undone', line(3))
  act('Bless this test', 2)
  say('blessed', line(2));
  (lsp.buf.format or lsp.buf.formatting_sync)()
  wait(function()
    return not api.nvim_buf_get_lines(0, 5, 6, true)[1]:find('^   ')
  end)
  say('formatted', '[' .. fn.getline(6) .. ']')
end

local ok, why = pcall(main)
if not ok then
  io.stderr:write(tostring(why))
end
vim.cmd('qall!')
