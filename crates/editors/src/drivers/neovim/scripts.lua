-- Puts back what Vim script holds: `g:` and `s:` variables, and the set of functions.
--
-- A script that a case autoloaded loses its functions and variables, so the next call loads it again.

local internals = require('caretcheck.internals')

local api, fn = vim.api, vim.fn
local M = {}

-- In Vim script, since lists and dictionaries reach Lua only as copies. Each is put back in place,
-- for those who share it.
local KEEPER = [=[
  let [s:originals, s:copies, s:visited] = [[], [], {}]

  function CaretcheckForget() abort
    let [s:originals, s:copies, s:visited] = [[], [], {}]
  endfunction

  function CaretcheckKeep(root) abort
    let pending = [a:root]
    while !empty(pending)
      let value = remove(pending, -1)
      if !has_key(s:visited, id(value))
        let s:visited[id(value)] = 1
        call add(s:originals, value)
        call add(s:copies, copy(value))
        let inner = type(value) == v:t_dict ? values(value) : copy(value)
        call extend(pending, filter(inner, 'type(v:val) == v:t_dict || type(v:val) == v:t_list'))
      endif
    endwhile
  endfunction

  function CaretcheckKeepEmpty(root) abort
    call add(s:originals, a:root)
    call add(s:copies, {})
  endfunction

  function CaretcheckRestore() abort
    if s:originals ==# s:copies
      return
    endif
    for index in filter(range(len(s:copies)), 's:originals[v:val] !=# s:copies[v:val]')
      let [value, kept] = [s:originals[index], s:copies[index]]
      if type(value) == v:t_list
        call extend(filter(value, 0), kept)
        continue
      endif
      call map(filter(keys(value), '!has_key(kept, v:val)'), 'remove(value, v:val)')
      call extend(value, filter(copy(kept), '!has_key(value, v:key) || value[v:key] isnot# v:val'))
    endfor
  endfunction
]=]

local HEADINGS = '\nfunction (([^(]+)[^\n]*)'

---@type table<integer, boolean>
local known_scripts = {}
local script_listing = ''
---@type table<string, boolean>
local known_functions = {}
local function_listing = ''
---@type table<string, boolean>
local known_groups = {}
---For each autoloaded script that lost its functions, by their prefix: whether it is still without.
---@type table<string, boolean>
local unloaded = {}
local lost_anything = false
-- What a `:function … closure` holds is out of reach.
local has_closure = false

---@param expression string Keeps the `s:` of a script.
---@return boolean any
local function keep_new_scripts(expression)
  local listing = fn.execute('scriptnames')
  if listing == script_listing then
    return false
  end
  script_listing = listing
  for digits in listing:gmatch('\n *(%d+)') do
    local id = assert(tonumber(digits))
    if not known_scripts[id] then
      known_scripts[id] = true
      internals.eval_in_script(id, expression)
    end
  end
  return true
end

---Neovim 0.7 would do this itself; later versions autoload a script only once.
---@param event {match: string}
local function autoload_again(event)
  local prefix = event.match:match('^.*#')
  if unloaded[prefix] then
    unloaded[prefix] = false
    api.nvim_command(('runtime autoload/%s.vim'):format(prefix:sub(1, -2):gsub('#', '/')))
  end
end

function M.install()
  api.nvim_exec(KEEPER, false)
  api.nvim_create_autocmd('FuncUndefined', { pattern = '*#*', nested = true, callback = autoload_again })
end

---Takes Vim script as it is now for what every case starts with.
function M.keep()
  known_scripts, script_listing = {}, ''
  api.nvim_eval('[CaretcheckForget(), CaretcheckKeep(g:)]')
  keep_new_scripts('CaretcheckKeep(s:)')
  for group in fn.execute('augroup'):gmatch('%S+') do
    known_groups[group] = true
  end
  function_listing = fn.execute('function')
  for heading in function_listing:gmatch(HEADINGS) do
    known_functions[heading] = true
    has_closure = has_closure or heading:find('%)[%a ]* closure$') ~= nil
  end
end

---Deletes the new groups of autocommands that autoloaded scripts made, as they will again.
local function delete_new_groups()
  for group in fn.execute('augroup'):gmatch('%S+') do
    if not known_groups[group] then
      local listing = fn.execute('verbose autocmd ' .. group, 'silent!')
      local _, all = listing:gsub('Last set from ', '')
      local _, autoloaded = listing:gsub('Last set from [^\n]*/autoload/', '')
      if all > 0 and all == autoloaded and not listing:find(vim.env.VIMRUNTIME, 1, true) then
        api.nvim_del_augroup_by_name(group)
      end
    end
  end
end

---@return boolean intact The known ones are all there.
local function delete_new_functions()
  local listing = fn.execute('function')
  if listing == function_listing then
    return true
  end
  delete_new_groups()
  local missing = vim.tbl_count(known_functions)
  for heading, name in listing:gmatch(HEADINGS) do
    if known_functions[heading] then
      missing = missing - 1
    else
      api.nvim_command('delfunction ' .. name)
      local prefix = name:match('^.*#')
      if prefix then
        unloaded[prefix] = true
      end
    end
  end
  return missing == 0
end

---@return string? obstacle
function M.restore()
  local ok, intact = pcall(function()
    lost_anything = keep_new_scripts('CaretcheckKeepEmpty(s:)') or lost_anything
    api.nvim_eval('CaretcheckRestore()')
    return delete_new_functions()
  end)
  if has_closure then
    return 'a Vim script function is defined with `closure`'
  end
  return not (ok and intact) and 'a case deleted or locked what Vim script had defined' or nil
end

---Whether a case may have missed a name that a new process would have autoloaded. That happens
---under `:noautocmd`, and to variables.
---@param reply string
---@return boolean
function M.may_be_to_blame(reply)
  if not (lost_anything and reply:find('E%d+:')) then
    return false
  end
  -- The reply has only the last of a step's errors.
  local errors = reply .. '\n' .. fn.execute('messages')
  return (errors:find('E117:[^\n,]*#') or errors:find('E121:[^\n,]*#')) ~= nil
end

return M
