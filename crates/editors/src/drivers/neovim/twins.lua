-- Finds the `<Plug>` mappings that are only another name for a mapping.

local fn = vim.fn
local M = {}

local MODES = { 'n', 'x', 'o', 'i' }

---What a mapping types, or else the code of its function.
---@param mapping table
---@return string
local function body_of(mapping)
  local where = mapping.callback and debug.getinfo(mapping.callback, 'S')
  local path = where and where.source:match('^@(.*)')
  if not (path and fn.filereadable(path) == 1) then
    return mapping.rhs or ''
  end
  return table.concat(vim.list_slice(fn.readfile(path, '', where.lastlinedefined), where.linedefined), '\n')
end

---@param keys string
---@return boolean
local function is_plug(keys)
  return vim.startswith(keys, '<Plug>')
end

---@param mappings table<string, table<string, table>>
---@return fun(keys: string): boolean is_reached Whether another mapping leads to these `<Plug>` keys.
local function reach_of(mappings)
  local bodies = {}
  for _, mode in ipairs(MODES) do
    for keys, mapping in pairs(mappings[mode]) do
      local body = body_of(mapping):gsub('<[Pp][Ll][Uu][Gg]>', '<Plug>')
      -- A function's code may begin on the line that maps it.
      bodies[#bodies + 1] = is_plug(keys) and body:gsub(vim.pesc(keys), '') or body
    end
  end
  local all = table.concat(bodies, '\n') .. '\n'
  return function(keys)
    return all:find(vim.pesc(keys) .. (keys:find('[%w_]$') and '[^%w_]' or '')) ~= nil
  end
end

---@param mappings table<string, table<string, table>> By mode, and then by keys.
---@return table<string, boolean> twins By keys: in each mode, another mapping leads to it or does the same.
function M.find(mappings)
  local is_reached, twins = reach_of(mappings), {}
  for _, mode in ipairs(MODES) do
    local in_order, unreached = {}, {}
    for _, keys in ipairs(fn.sort(vim.tbl_keys(mappings[mode]))) do
      table.insert(is_plug(keys) and not is_reached(keys) and unreached or in_order, keys)
    end
    -- Of those that do the same, the first is kept.
    local seen = {}
    for _, keys in ipairs(vim.list_extend(in_order, unreached)) do
      local action = mappings[mode][keys].callback or mappings[mode][keys].rhs or ''
      twins[keys] = twins[keys] ~= false and is_plug(keys) and (seen[action] or is_reached(keys))
      seen[action] = true
    end
  end
  return twins
end

return M
