-- Finds a comparison in a `check` whose result nothing would look at.

local M = {}

M.DROPPED =
  'this `check` drops the result of a comparison; join them with `and`, or give each its own `check`'

-- Functions that do nothing but compare.
local COMPARING = {
  'rawequal', 'vim.deep_equal', 'vim.startswith', 'vim.endswith', 'vim.tbl_contains', 'vim.list_contains',
  'vim.tbl_isempty',
}

---@param code string
---@return boolean
local function compiles(code)
  return loadstring(code) ~= nil
end

---@param code string Statements that compile.
---@return boolean
local function compares_as_a_statement(code)
  for _, name in ipairs(COMPARING) do
    for at in code:gmatch('()%f[%w_.]' .. vim.pesc(name) .. '%s*%(') do
      ---@cast at +integer, -string
      -- `not` can stand before a call anywhere but at the start of a statement.
      if not compiles(code:sub(1, at - 1) .. 'not ' .. code:sub(at)) then
        return true
      end
    end
  end
  return false
end

---@param values string What follows a `return`.
---@return boolean
local function are_several(values)
  values = values:gsub(';%s*$', '')
  return values:find(',') ~= nil
    and compiles('return ' .. values .. '\n, nil')
    and not compiles('return (' .. values .. '\n)')
end

---@param code string
---@return boolean
function M.drops_a_comparison(code)
  if compiles('return ' .. code) then
    return are_several(code)
  end
  local chunk, syntax_error = loadstring(code)
  if chunk then
    return compares_as_a_statement(code) or are_several(code:match('.*%f[%w_]return%f[^%w_](.*)') or '')
  end
  -- A comparison is no statement in Lua. A lone one with a typo in it is only a syntax error.
  local several = code:find('[\n;]') or code:find('%f[%w_]return%f[^%w_]')
  return several ~= nil and tostring(syntax_error):find("near '[=~<>]=?'$") ~= nil
    and not tostring(syntax_error):find("near '='$")
end

return M
