-- Runs cases in a second Neovim, to learn what a command does. There it may hang or quit without harm.

local fn = vim.fn
local uv = vim.uv or vim.loop
local M = {}

---What the last step of a case came to.
---@class Trial
---@field reads 'motion'|'char'|'line'|'command'|nil What it still waits for. A command is a line after `:`.
---@field acted boolean? It changed the text, the cursor, the selection or the unnamed register.
---@field edited boolean?
---@field crash string?
---@field signal string?
---@field before State? The state that it began in.
---@field options string? Those that are not at their defaults afterwards.
---@field place string? The windows and the buffer afterwards.
---@field restart boolean?

-- In milliseconds. A start may be slow, and a busy machine must not look like a hang.
local LONGEST_START, LONGEST_CASE = 30000, 5000
local PREFIX = os.getenv('CARETCHECK_REPLY_PREFIX') or ''
-- Taken before a plugin can change them.
local FOLDER, ENVIRONMENT = uv.cwd(), {}
for name, value in pairs(uv.os_environ()) do
  ENVIRONMENT[#ENVIRONMENT + 1] = name ~= 'NVIM_LISTEN_ADDRESS' and name .. '=' .. value or nil
end

---@type table
local hello
---@type {process: any, input: any, output: any, received: string, ended: boolean}?
local child

---@param request table The `hello` that this Neovim got.
function M.remember(request)
  hello = request
end

function M.stop()
  if child then
    child.process:kill('sigkill')
    child.input:close()
    child.output:close()
    child = nil
  end
end

---@param request table
---@param limit integer
---@return table? reply None if it hung or died.
local function ask(request, limit)
  local asked, json = assert(child), nil
  asked.received = ''
  asked.input:write(vim.json.encode(request) .. '\n')
  vim.wait(limit, function()
    json = asked.received:match('\n' .. vim.pesc(PREFIX) .. '({[^\n]*)\n')
    return json ~= nil or asked.ended
  end)
  local reply = json and vim.json.decode(json)
  return reply and not reply.error and reply or nil
end

---@return boolean started
local function start()
  local new = { input = assert(uv.new_pipe()), output = assert(uv.new_pipe()), received = '', ended = false }
  local args = vim.list_slice(vim.v.argv, 2)
  local options = { args = args, cwd = FOLDER, env = ENVIRONMENT, stdio = { new.input, new.output } }
  new.process = assert(uv.spawn(vim.v.progpath, options, function()
    new.process:close()
  end))
  new.output:read_start(function(_, data)
    new.received, new.ended = new.received .. (data or ''), data == nil
  end)
  child = new
  return ask(hello, LONGEST_START) ~= nil
end

---@param case Case
---@return Trial? trial None if it hung or quit.
function M.run(case)
  for _ = 1, 2 do
    if not (child or start()) then
      error('a second Neovim, in which to try the mappings, did not start', 0)
    end
    local trial = ask({ op = 'trial', case = case }, LONGEST_CASE)
    if trial and not trial.restart then
      return trial
    end
    M.stop()
    if not trial then
      return nil
    end
  end
end

---Makes these the preludes of the trials from now on.
---@param preludes string[]
function M.use_preludes(preludes)
  M.stop()
  hello = vim.tbl_extend('force', hello, { prelude = preludes })
end

---@param preludes string[]
---@return integer? count Of the commands that the loads and these define. None if loading fails.
function M.count_commands(preludes)
  M.use_preludes(preludes)
  local listed = start() and ask({ op = 'commands', only_loaded = true }, LONGEST_CASE)
  return listed and #listed.commands or nil
end

---In the second Neovim: sums up the reply to a case that has just run.
---@param case Case
---@param reply table
---@param waits_for 'char'|'line'|'command'|nil
---@return Trial
function M.sum_up(case, reply, waits_for)
  local last = reply.steps and reply.steps[#case.steps]
  if not last then
    return { restart = reply.restart, acted = false }
  end
  local before = { text = case.text, caret = case.caret }
  for index = 1, #case.steps - 1 do
    before = { text = reply.steps[index].text or before.text, caret = reply.steps[index].caret }
  end
  local side = last.side or {}
  local moved = last.caret ~= nil and last.caret ~= before.caret and last.anchor ~= vim.NIL
  return {
    reads = last.blocked and waits_for or side.mode == 'operator' and 'motion' or nil,
    acted = moved or last.text ~= nil or type(last.anchor) == 'number' or side.clipboard ~= nil,
    edited = last.text ~= nil,
    crash = last.crash,
    signal = last.signal,
    before = before,
    options = fn.execute('set!'):gsub('\n%s*operatorfunc=[^\n]*', ''):gsub('\n%s*modified', ''),
    place = ('%d %d %s'):format(fn.winnr('$'), fn.tabpagenr('$'), fn.bufname()),
  }
end

return M
