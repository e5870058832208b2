-- Follows the timers that a case starts, so that none goes off in another case.

local uv = vim.uv or vim.loop
local M = {}

-- In milliseconds. What is put off for no longer than this is part of the step.
local SHORT = 50

---The Lua timers started since the last `stop_all`, and whether each is short and goes off once.
---@type table<any, boolean>
local started = {}
---Vim script's timers that belong to no case, by id.
---@type table<integer, boolean>
local lasting = {}

---Starts a timer that is not followed.
M.start_unfollowed = uv.timer_start

---Must come before any plugin takes its own reference to these functions.
function M.follow()
  local function start(timer, timeout, interval, callback)
    local result, fault, name = M.start_unfollowed(timer, timeout, interval, callback)
    started[timer] = timeout <= SHORT and interval == 0
    return result, fault, name
  end
  local sample = assert(uv.new_timer())
  uv.timer_start, getmetatable(sample).__index.start = start, start
  sample:close()
end

---Leaves the timers that are running now alone from here on.
function M.keep()
  started = {}
  for _, timer in ipairs(vim.fn.timer_info()) do
    lasting[timer.id] = true
  end
end

---@return (fun(): boolean)? is_running Whether a short timer of this moment has yet to go off.
function M.short_ones()
  local in_lua, in_vim = {}, {}
  for timer, is_short in pairs(started) do
    in_lua[#in_lua + 1] = is_short and timer:is_active() and timer or nil
  end
  for _, timer in ipairs(vim.fn.timer_info()) do
    local is_short = timer.time <= SHORT and timer['repeat'] == 1 and timer.paused == 0
    in_vim[#in_vim + 1] = is_short and not lasting[timer.id] and timer.id or nil
  end
  if not (in_lua[1] or in_vim[1]) then
    return nil
  end
  -- One that is started again each time it goes off would never be over.
  local deadline, late_turns = uv.hrtime() + SHORT * 1e6, 0
  return function()
    uv.sleep(1)
    late_turns = late_turns + (uv.hrtime() > deadline and 1 or 0)
    local running = vim.tbl_filter(uv.is_active, in_lua)[1] ~= nil
    for _, id in ipairs(in_vim) do
      running = running or vim.fn.timer_info(id)[1] ~= nil
    end
    return running and late_turns <= 3
  end
end

function M.stop_all()
  for timer in pairs(started) do
    if timer:is_active() then
      timer:stop()
    end
  end
  started = {}
  for _, timer in ipairs(vim.fn.timer_info()) do
    if not lasting[timer.id] then
      vim.fn.timer_stop(timer.id)
    end
  end
end

return M
