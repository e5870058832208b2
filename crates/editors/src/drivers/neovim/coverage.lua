-- Tells which lines of the plugin's Lua a step reaches.

local reply = require('caretcheck.reply')

local fn = vim.fn
local M = {}

---Some lines of one file, as the protocol has them.
---@class Lines
---@field file string
---@field lines integer[]

---@type string[]
local loads = {}
---The lines that this step has reached, by the chunk name of each of the plugin's files.
---@type table<string, table<integer, boolean>>
local reached = {}
local is_on = false
---@type Lines[]?
local hits

---@param paths string[] The user's scripts and plugin folders.
---@return boolean offered Whether there may be Lua to track.
function M.offer(paths)
  loads = paths
  return paths[1] ~= nil and jit ~= nil
end

---@return string[]
local function files()
  local found = {}
  for _, path in ipairs(loads) do
    found[#found + 1] = path:find('%.lua$') and fn.isdirectory(path) == 0 and path or nil
    for _, folder in ipairs({ 'after', 'ftplugin', 'indent', 'lua', 'plugin' }) do
      vim.list_extend(found, fn.globpath(fn.escape(path, ',[]*?{}'), folder .. '/**/*.lua', true, true))
    end
  end
  table.sort(found)
  return fn.uniq(found)
end

---Adds the lines of each function that is written within `outer`.
---@param outer any A function, or the prototype of one.
---@param file string
---@param text string[]
---@param found Lines[]
local function add_functions(outer, file, text, found)
  local util = require('jit.util')
  for constant = 1, util.funcinfo(outer).gcconsts do
    local inner = util.funck(outer, -constant)
    if type(inner) == 'proto' then
      local lines, known = {}, {}
      for instruction = 1, util.funcinfo(inner).bytecodes - 1 do
        local line = util.funcinfo(inner, instruction).currentline
        -- A line that only closes a block may have an instruction that can never run.
        local code = (text[line] or ''):gsub('%-%-.*', ''):gsub('%f[%w_]end%f[^%w_]', '')
        if not known[line] and code:find('%w') and not code:find('^%s*else%s*$') then
          known[line], lines[#lines + 1] = true, line
        end
      end
      found[#found + 1] = lines[1] and { file = file, lines = lines }
      add_functions(inner, file, text, found)
    end
  end
end

---@return string json The reply that lists the lines of each function.
function M.functions()
  local found = {}
  for _, file in ipairs(files()) do
    local chunk = loadfile(file)
    if chunk then
      add_functions(chunk, file, fn.readfile(file), found)
    end
  end
  return ('{"functions":%s}'):format(found[1] and reply.encode(found) or '[]')
end

---@param on boolean
---@return string json
function M.track(on)
  is_on = on
  for _, file in ipairs(on and not next(reached) and files() or {}) do
    reached['@' .. file] = {}
  end
  -- Compiled code calls no hook.
  if on then
    jit.off()
    jit.flush()
  else
    jit.on()
  end
  return reply.encode({ tracking = on })
end

local getinfo = debug.getinfo
local is_in_step = false
---The entry in `reached` for each function that this step has run, which saves asking for its file.
---@type table<function, table<integer, boolean>|false>
local reached_by = {}

---@param _ string
---@param line integer
local function note_line(_, line)
  local running = getinfo(2, 'f').func
  local lines = reached_by[running]
  if lines == nil then
    lines = reached[getinfo(running, 'S').source] or false
    reached_by[running] = lines
  end
  if lines then
    lines[line] = true
  end
end

---Wraps a function in which no plugin runs, since the hook would make it several times slower.
---@generic F: function
---@param untracked F Its results are dropped.
---@return F
function M.without_hook(untracked)
  return function(...)
    if is_in_step then
      debug.sethook()
    end
    untracked(...)
    if is_in_step then
      debug.sethook(note_line, 'l')
    end
  end
end

---Calls a function in which no plugin runs, with the compiler on even while lines are tracked.
---@generic T
---@param own fun(): T
---@return T
function M.compiled(own)
  if not is_on then
    return own()
  end
  jit.on()
  local result = own()
  jit.off()
  return result
end

---Takes a step, and keeps the lines that it reaches for `add_hits`.
---@param take fun(step: Step, mode: string): Ending
---@param step Step
---@param mode string
---@return Ending
function M.step(take, step, mode)
  if not is_on then
    return take(step, mode)
  end
  -- The hook is set whenever the driver goes to sleep.
  is_in_step, reached_by = true, {}
  local ending = take(step, mode)
  is_in_step = false
  debug.sethook()
  hits = {}
  for source, lines in pairs(reached) do
    local numbers = {}
    for line in pairs(lines) do
      numbers[#numbers + 1], lines[line] = line, nil
    end
    hits[#hits + 1] = numbers[1] and { file = source:sub(2), lines = numbers }
  end
  return ending
end

---@param result string The JSON of the step that was just taken.
---@return string json
function M.add_hits(result)
  if not (is_on and hits and hits[1]) then
    return result
  end
  return ('{"hits":%s%s%s'):format(reply.encode(hits), result == '{}' and '' or ',', result:sub(2))
end

return M
