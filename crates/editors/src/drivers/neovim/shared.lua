-- Reads the tables that are shared with the Vim driver.

local M = {}

---@param name string Of a JSON file in `vi/`.
---@return table
function M.read(name)
  local path = ('%s/../vi/%s.json'):format(os.getenv('CARETCHECK_DRIVER'), name)
  return vim.json.decode(table.concat(vim.fn.readfile(path)))
end

return M
