-- Calls the caretcheck program, which does all the reading and writing of .caret files.

local fn = vim.fn
local M = {}

---@return string
function M.name()
  return vim.g.caret_program or 'caretcheck'
end

---@return string
function M.path()
  if fn.executable(M.name()) == 0 then
    error(('there is no program `%s`; install it, or set g:caret_program'):format(M.name()), 0)
  end
  return fn.exepath(M.name())
end

---The tests are meant for this Neovim, which need not be the one on the PATH.
---@return table<string, string>
function M.environment()
  return { CARETCHECK_NVIM = vim.env.CARETCHECK_NVIM or vim.v.progpath }
end

---@param object table
---@return table
local function without_nulls(object)
  for key, value in pairs(object) do
    if value == vim.NIL then
      object[key] = nil
    elseif type(value) == 'table' then
      without_nulls(value)
    end
  end
  return object
end

---Raises the program's error, if it gives one.
---@param args string[] A verb, and what follows it.
---@param input string
---@return table result Its JSON, with nil for null.
function M.call(args, input)
  local streams = {}
  local function keep(_, lines, stream)
    streams[stream] = table.concat(lines, '\n')
  end
  local job = fn.jobstart(vim.list_extend({ M.path(), '--json' }, args), {
    env = M.environment(),
    stdout_buffered = true,
    stderr_buffered = true,
    on_stdout = keep,
    on_stderr = keep,
  })
  -- A program that has refused its arguments reads nothing.
  pcall(vim.api.nvim_chan_send, job, input)
  pcall(fn.chanclose, job, 'stdin')
  fn.jobwait({ job })
  local ok, result = pcall(vim.json.decode, streams.stdout or '')
  if not ok then
    error(('`%s %s` gave no result: %s'):format(M.name(), args[1], streams.stderr or ''), 0)
  elseif result.error then
    error(result.error, 0)
  end
  return without_nulls(result)
end

---@param folder string
---@return string? project The nearest folder, from this one up, that has a caretcheck.toml.
function M.project_of(folder)
  while fn.filereadable(folder .. '/caretcheck.toml') == 0 do
    local parent = fn.fnamemodify(folder, ':h')
    if parent == folder then
      return nil
    end
    folder = parent
  end
  return folder
end

return M
