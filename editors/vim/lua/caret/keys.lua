-- Follows the keys that are typed, as they are before mappings apply.

local api, fn = vim.api, vim.fn
local M = {}

local NAMESPACE = api.nvim_create_namespace('caret.keys')

---Follows the keys of the current buffer until the function that it returns is called. That gives
---them in Vim's notation, less those of the command that called it.
---@param on_key fun() Called before each key that could begin that command.
---@return fun(): string[]
function M.follow(on_key)
  local buffer, typed_keys, kept = api.nvim_get_current_buf(), {}, 0
  -- Before 0.10, `on_key` is not told what was typed.
  local macro = fn.has('nvim-0.10') == 0 and require('caret.macro').start() or nil
  vim.on_key(function(key, typed)
    if typed == '' or api.nvim_get_current_buf() ~= buffer then
      return
    end
    local mode = api.nvim_get_mode().mode
    if macro then
      macro.note(key, mode)
    end
    -- A command line, and one command after <C-O>, began with an earlier key.
    if not (mode:find('^[cr]') or mode:find('^ni')) then
      kept = #typed_keys
      on_key()
    end
    local name = typed and fn.keytrans(typed):gsub('<Space>', ' ')
    if name and not (name:find('Mouse') or name:find('Drag>') or name:find('Release>')) then
      typed_keys[#typed_keys + 1] = name
    end
  end, NAMESPACE)
  return function()
    vim.on_key(nil, NAMESPACE)
    return macro and macro.stop() or vim.list_slice(typed_keys, 1, kept)
  end
end

return M
