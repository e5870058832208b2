-- The commands. Their modules are loaded when one is first used.

---@param name string
---@param options table
---@param run fun(call: table)
local function command(name, options, run)
  vim.api.nvim_create_user_command(name, function(call)
    local ok, why = pcall(run, call)
    if not ok then
      vim.api.nvim_echo({ { 'caretcheck: ' .. tostring(why), 'ErrorMsg' } }, true, {})
    end
  end, options)
end

command('CaretRecord', { range = true, desc = 'Start to record a test' }, function(call)
  require('caret.record').start(call.range > 0 and { call.line1, call.line2 } or nil)
end)

-- The range is what `:` puts in front of it in visual mode.
local stop = { nargs = '*', range = true, complete = 'file', desc = 'Add the recorded test to a file' }
command('CaretStop', stop, function(call)
  -- Old versions give one empty word for no arguments.
  require('caret.record').stop(call.args ~= '' and call.fargs[1] or nil, table.concat(call.fargs, ' ', 2))
end)

command('CaretCancel', { range = true, desc = 'Stop recording, and write no test' }, function()
  require('caret.record').cancel()
end)

command('CaretOpen', { desc = 'Open the start of the test at the cursor' }, function()
  require('caret.start').open()
end)
