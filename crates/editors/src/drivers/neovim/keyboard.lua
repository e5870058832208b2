-- Types into Neovim's real main loop, one key at a time, as a person would.
--
-- Unlike `:normal`, that leaves insert and operator mode in place between steps, records macros,
-- splits undo and fires autocommands. The driver is a coroutine that sleeps while Neovim works.

local coverage = require('caretcheck.coverage')
local internals = require('caretcheck.internals')
local state = require('caretcheck.state')
local timers = require('caretcheck.timers')

local api = vim.api
local uv = vim.uv or vim.loop
local M = {}

---@param keys string
---@return string
local function termcodes(keys)
  return api.nvim_replace_termcodes(keys, true, true, true)
end

-- A key that no keyboard has. Where its mapping applies, Neovim is ready for a command;
-- where the key itself is taken, something such as `getchar()` wanted input.
local PROBE = '<F37>'
local PROBE_CODE, IGNORE = termcodes(PROBE), termcodes('<Ignore>')
local PROBED_MODES = { '', '!' }
local PROBE_LISTENER = api.nvim_create_namespace('caretcheck')

local MORE_KEYS = 'the command waits for more keys'
local PROMPT = 'the command asks for input at a prompt'

local idle, timer = assert(uv.new_idle()), assert(uv.new_timer())
---@type thread
local driver
---@type fun(fault: any)
local give_up
-- Tells a wake-up that is still wanted from one that another overtook.
local waits = 0

local resume = coverage.without_hook(function(...)
  local ok, fault = coroutine.resume(driver, ...)
  if not ok then
    give_up(fault)
  end
end)

---Runs the driver, from which alone the other functions here may be called.
---@param main function
---@param on_fault fun(fault: any)
function M.start(main, on_fault)
  driver, give_up = coroutine.create(main), on_fault
  vim.schedule(resume)
end

---Sleeps until Neovim has used up its input.
---@return boolean blocked It is in the middle of a command, and most of the API is out of bounds.
local function await_input()
  local this_wait, scheduled = waits, false
  local turns = 0
  local function wake(blocked)
    if waits == this_wait then
      waits = waits + 1
      idle:stop()
      timer:stop()
      resume(blocked)
    end
  end
  local function look()
    internals.skip_reading_time()
    if api.nvim_get_mode().blocking then
      wake(true)
    elseif not scheduled then
      scheduled = true
      vim.schedule(function()
        wake(false)
      end)
    end
  end
  idle:start(function()
    turns = turns + 1
    if turns == 10 then
      idle:stop()
      timers.start_unfollowed(timer, 1, 1, look)
    end
    look()
  end)
  return coroutine.yield()
end

---As `await_input`, but goes past "Press ENTER", which asks for nothing.
---@return boolean blocked
local function wait()
  while await_input() do
    if api.nvim_get_mode().mode ~= 'r' then
      return true
    end
    api.nvim_input('<CR>')
  end
  return false
end

---Neovim counts down its waits in whole milliseconds, so a loop that spins would never end one.
local function let_time_pass()
  uv.sleep(1)
end

-- 'timeoutlen' in nanoseconds, as of the start of the step.
local mapping_timeout = 0

---As `wait`, but lets keys that could begin a longer mapping time out.
---@return boolean blocked
local function wait_out_mappings()
  local deadline, late_turns = uv.hrtime() + mapping_timeout, 0
  while wait() do
    -- Counting turns of the loop as well keeps a stalled machine from looking like a prompt.
    late_turns = late_turns + (uv.hrtime() > deadline and 1 or 0)
    if late_turns > 3 then
      return true
    end
    let_time_pass()
  end
  return false
end

---@return boolean taken Something read the probe as its input.
local function probe()
  if vim.o.paste and api.nvim_get_mode().mode:find('^[iR]') then
    return false -- No mapping applies, so the probe would be inserted.
  end
  local answer
  local function mapped()
    answer = answer or 'mapped'
    return IGNORE
  end
  for _, modes in ipairs(PROBED_MODES) do
    api.nvim_set_keymap(modes, PROBE, '', { callback = mapped, expr = true, noremap = true })
  end
  vim.on_key(function(key)
    answer = answer or (key == PROBE_CODE and 'taken' or nil)
  end, PROBE_LISTENER)
  -- Keys that were typed while a command sleeps are still unread, and the probe must not overtake them.
  vim.fn.getchar(1)
  api.nvim_feedkeys(PROBE_CODE, 'm', false)
  local blocked = wait()
  -- A command that sleeps leaves the probe waiting. One that fails throws it away.
  while not (answer or blocked) and vim.fn.getchar(1) ~= 0 do
    let_time_pass()
    blocked = wait()
  end
  vim.on_key(nil, PROBE_LISTENER)
  for _, modes in ipairs(PROBED_MODES) do
    pcall(api.nvim_del_keymap, modes, PROBE)
  end
  return blocked or answer == 'taken'
end

---What kept `settle` from ending, the last time that anything did.
---@type 'char'|'line'|'command'|nil
M.waited_for = nil
local has_settled = false

---Waits for the end of all that was typed.
---@param is_running (fun(): boolean)? For code that has yet to return.
---@return string? reason Why it cannot end.
function M.settle(is_running)
  has_settled = false
  repeat
    local blocked = wait_out_mappings()
    if not state.mode() then
      M.waited_for = not blocked and vim.fn.getcmdtype():find('[@/?]') and 'line' or 'command'
      return PROMPT
    elseif blocked or probe() then
      M.waited_for = 'char'
      return MORE_KEYS
    elseif vim.fn.getcmdwintype() ~= '' then
      M.waited_for = 'command'
      return PROMPT
    end
  until not (is_running and is_running())
  has_settled = true
end

---Whether all that was typed has ended, in normal mode.
---@return boolean
function M.is_at_rest()
  return has_settled and api.nvim_get_mode().mode == 'n'
end

---Gets back to normal mode from anywhere.
---@return boolean succeeded
function M.escape()
  local waited_for = M.waited_for
  for _ = 1, 10 do
    api.nvim_input('<C-\\><C-N>')
    if not M.settle() and api.nvim_get_mode().mode == 'n' then
      M.waited_for = waited_for
      return true
    end
    api.nvim_input('<C-C>')
    wait_out_mappings()
  end
  return false
end

function M.begin_step()
  mapping_timeout = (vim.o.timeoutlen + 2) * 1e6
end

---@param notation string
---@return string[] keys Each as `nvim_input` takes it.
local function split_keys(notation)
  local keys, from = {}, 1
  while from <= #notation do
    local name = notation:match('^<%a%->>', from) or notation:match('^<[^<>]+>', from)
    -- Neovim refuses a `<Cmd>` whose end has not been typed yet.
    local key = notation:match('^<[Cc][Mm][Dd]>.-<[Cc][Rr]>', from)
      or (name and termcodes(name):sub(1, #name) ~= name and name)
      or notation:sub(from, from + internals.char_len(notation, from - 1) - 1)
    from = from + #key
    local leader = ({ ['<leader>'] = 'mapleader', ['<localleader>'] = 'maplocalleader' })[key:lower()]
    if leader then
      key = (vim.g[leader] or '\\'):gsub('<', '<lt>')
    elseif key ~= name and not key:find('^<%a%a%a>') then
      key = key:gsub('<', '<lt>'):gsub('%z', '<Nul>')
    end
    keys[#keys + 1] = key
  end
  return keys
end

---@param keys string[]
---@param has_failed fun(blocked: boolean): boolean
---@return boolean typed_all
local function type_each(keys, has_failed)
  for index, key in ipairs(keys) do
    if index > 1 and has_failed(wait()) then
      return false
    end
    api.nvim_input(key)
  end
  return true
end

---Types keys in Vim's notation, with mappings.
---@param notation string
---@param has_failed fun(blocked: boolean): boolean Whether to drop the keys that are left.
function M.type(notation, has_failed)
  type_each(split_keys(notation), has_failed)
end

---Whether the next key would begin a new command.
---@param blocked boolean
---@return boolean
local function is_between_commands(blocked)
  local mode = state.mode() or ''
  return not (blocked or internals.reads_a_key()) and (mode == 'normal' or mode:find('^visual') ~= nil)
end

---Types a mapping, and then the answers to what it reads.
---
---A command may end early, as when there is no pair to change. The answers that are left are then dropped,
---since they would run as commands. That does not hold if it ended before the first, unless that is empty.
---@param keys string
---@param answers string[] One at a prompt gets an <Enter>, unless it or a later one has its own.
---@param may_go_on boolean The keys and the first answer begin a longer mapping, which must not time out.
---@param has_failed fun(blocked: boolean): boolean
function M.type_mapping(keys, answers, may_go_on, has_failed)
  -- Splitting needs the API, which is out of bounds in the middle of a command.
  local split_answers = vim.tbl_map(split_keys, answers)
  local goes_on, drops_the_rest = type_each(split_keys(keys), has_failed), false
  for index, answer in ipairs(answers) do
    local blocked = (index == 1 and may_go_on and wait or wait_out_mappings)()
    local has_ended = is_between_commands(blocked)
    if not goes_on or has_failed(blocked) or has_ended and drops_the_rest then
      return
    end
    drops_the_rest = drops_the_rest or index == 1 and (answer == '' or not has_ended)
    local has_enter = table.concat(answers, '', index):find('[\r\n]')
    if api.nvim_get_mode().mode == 'c' and not has_enter then
      table.insert(split_answers[index], '<CR>')
    end
    goes_on = type_each(split_answers[index], has_failed)
  end
end

---Types one whole command, without mappings.
---@param characters string
function M.type_unmapped(characters)
  api.nvim_feedkeys(characters, 'nt', true)
end

return M
