-- Finds what is written about a plugin's command, and about the built-in one that it replaces.

local builtins = require('caretcheck.builtins')
local help = require('caretcheck.help')
local sections = require('caretcheck.sections')

local api, fn = vim.api, vim.fn
local M = {}

---As the protocol has it.
---@class RelatedDoc
---@field title string
---@field text string
---@field own boolean

---@type string[]
local loads = {}
---@type Manual[]?
local manuals

---@param paths string[] The user's scripts and plugin folders.
function M.set_loads(paths)
  loads = paths
end

---@param name string
---@return string
local function letters(name)
  return (name:lower():gsub('%W', ''))
end

---Of several files, those named after a Lua module that is loaded, as in a collection of plugins.
---@param paths string[]
---@return string[]
local function in_use(paths)
  local modules = {}
  for name in pairs(package.loaded) do
    modules[letters(tostring(name))] = true
  end
  local used = vim.tbl_filter(function(path)
    return modules[letters(fn.fnamemodify(path, ':t:r'))] == true
  end, paths)
  return used[1] and used or paths
end

---The help files of all the loads, and then their READMEs.
---@return Manual[]
local function read_manuals()
  local helps, readmes = {}, {}
  for _, path in ipairs(loads) do
    local folder = fn.isdirectory(path) == 1 and path or fn.fnamemodify(path, ':h'):gsub('/plugin$', '')
    local root = fn.escape(folder, ',[]*?{}')
    vim.list_extend(helps, in_use(fn.globpath(root, 'doc/*.txt', true, true)))
    vim.list_extend(readmes, fn.globpath(root, '[Rr][Ee][Aa][Dd][Mm][Ee]*', true, true))
  end
  local all = {}
  for _, path in ipairs(vim.list_extend(helps, readmes)) do
    all[#all + 1] = sections.read(path)
  end
  return all
end

---@param keys string
---@param mode string
---@return table?
local function mapping_of(keys, mode)
  for _, mapping in ipairs(api.nvim_get_keymap(mode)) do
    if sections.normal((mapping.lhs:gsub(' ', '<Space>'))) == sections.normal(keys) then
      return mapping
    end
  end
end

---The keys, with the `<Plug>` name that they lead to or the keys that lead to them.
---@param keys string
---@param mode string
---@return string[]
local function key_names(keys, mode)
  local names = { keys }
  -- The user may have given the keys another meaning than the manual does, so the name comes first.
  local plug = (assert(mapping_of(keys, mode)).rhs or ''):match('^<[Pp]lug>%S+$')
  if plug then
    table.insert(names, 1, plug)
  end
  for _, other in ipairs(keys:find('^<Plug>') and api.nvim_get_keymap(mode) or {}) do
    if other.rhs and sections.normal(other.rhs) == sections.normal(keys) then
      names[#names + 1] = other.lhs:gsub(' ', '<Space>')
    end
  end
  return names
end

---The function that a mapping calls, by each name that a manual may use.
---@param mapping table
---@return string[] names
---@return boolean whole The mapping is that function and no more, so it has no arguments.
local function function_names(mapping)
  local rhs = (mapping.rhs or ''):gsub('require%s*%(?%s*[\'"]([^\'"]+)[\'"]%s*%)?', '%1'):gsub('v:lua%.', '')
  local name, first = rhs:gsub('<[Pp]lug>%S*', ''):match('([%a_][%w_.#-]*[.#][%w_]+)%((.)')
  local names = { name }
  for _, holders in ipairs(mapping.callback and { _G, package.loaded } or {}) do
    for holder, members in pairs(holders) do
      for member, value in next, type(members) == 'table' and members or {} do
        names[#names + 1] = value == mapping.callback and ('%s.%s'):format(holder, member) or nil
      end
    end
  end
  table.sort(names)
  names[#names + 1] = names[1] and names[1]:match('[%w_]+$')
  return names, first == nil or first == ')'
end

---The first text that `find` gives for any of the names in any of the manuals.
---@param names string[]
---@param own boolean
---@param find fun(manual: Manual, name: string): string?
---@param title string? A format for the file's name and the name that was found.
---@return RelatedDoc?
local function first_found(names, own, find, title)
  manuals = manuals or read_manuals()
  for _, manual in ipairs(manuals) do
    for _, name in ipairs(names) do
      local text = find(manual, name)
      if text then
        return { title = (title or '%s, on `%s`'):format(manual.name, name), text = text, own = own }
      end
    end
  end
end

---@param forms string[] Formats that make a tag of a name.
---@return fun(manual: Manual, name: string): string?
local function tagged(forms)
  return function(manual, name)
    for _, form in ipairs(forms) do
      local line = sections.tag(manual, form:format(name))
      if line then
        return sections.section(manual, line)
      end
    end
  end
end

---@param manual Manual
---@param keys string
---@return string?
local function with_longer_keys(manual, keys)
  local line = sections.longer_keys(manual, keys)
  return line and sections.section(manual, line)
end

local TAG_FORMS = { n = { '%s' }, x = { 'v_%s', '%s' }, o = { 'o_%s', '%s' }, i = { 'i_%s', '%s' } }

---@param keys string
---@param mode string
---@return RelatedDoc[]
local function plugin_docs(keys, mode)
  local names, mapping = key_names(keys, mode), assert(mapping_of(keys, mode))
  local by_keys = first_found(names, true, tagged(TAG_FORMS[mode]))
  if by_keys then
    return { by_keys }
  end
  local functions, whole = function_names(mapping)
  local found = { first_found(functions, whole, tagged({ '%s()', '%s' })) }
  found[#found + 1] = first_found(names, true, sections.definition)
    or not found[1] and first_found(functions, whole, sections.definition)
    or mapping.expr == 1 and first_found(names, false, with_longer_keys, '%s, on keys that begin with `%s`')
    or first_found(names, false, sections.setting, '%s, where it sets `%s`')
    or first_found(names, false, sections.mention, '%s, where it mentions `%s`')
    or nil
  return found
end

---Neovim's help for what these keys do in this mode without the plugin.
---@param keys string
---@param mode string
---@return string?
local function builtin_help(keys, mode)
  local known = builtins.commands[keys]
  local tag = known and known.parts[1].sources[1].tag or keys:gsub('<C%-(.)>', 'CTRL-%1')
  -- Motions and objects are the commands that can follow an operator.
  local moves = known and known.modes.operator
  if mode == 'n' and (known and not known.modes.normal or #tag > 3 and not tag:find('^CTRL')) then
    return nil
  elseif mode == 'n' then
    return help.entry(moves and tag or (tag:gsub('^v_', '')))
  elseif mode == 'i' then
    return help.entry('i_' .. tag)
  elseif keys == 'a' or keys == 'i' then
    -- Alone, these only begin an object.
    return nil
  end
  return moves and help.entry(tag) or mode == 'x' and help.entry('v_' .. tag:gsub('^v_', '')) or nil
end

---@param found RelatedDoc[]
---@param doc RelatedDoc
local function add(found, doc)
  for _, earlier in ipairs(found) do
    if earlier.text == doc.text then
      return
    end
  end
  found[#found + 1] = doc
end

---@param found RelatedDoc[]
---@param keys string
---@param mode string
local function add_mapping(found, keys, mode)
  for _, doc in ipairs(plugin_docs(keys, mode)) do
    doc.own = doc.own and mode ~= 'o'
    doc.title = mode == 'o' and 'The object or motion: ' .. doc.title or doc.title
    add(found, doc)
  end
  local replaced = builtin_help(keys, mode)
  if replaced then
    local title = ("Neovim's built-in `%s`, which this mapping replaces"):format(keys)
    add(found, { title = title, text = replaced, own = false })
  end
end

---The documentation of a command that the loads added, other than its `desc`.
---@param name string Keys, `i_` and keys, an operator and an object, or `:Name`.
---@return RelatedDoc[]? found None rather than an empty list.
function M.related(name)
  local found, inserted, is_mapped = {}, name:match('^i_(.+)'), false
  for _, mode in ipairs({ 'n', 'x', 'i' }) do
    local keys = mode == 'i' and inserted or mode ~= 'i' and name
    if keys and mapping_of(keys, mode) then
      is_mapped = true
      add_mapping(found, keys, mode)
    end
  end
  local operator, object = name:match('^([dcy])(.+)')
  if not is_mapped and operator and mapping_of(object, 'o') then
    local text = help.entry(operator)
    found[1] = text and { title = ("The operator: Neovim's `%s`"):format(operator), text = text, own = false }
    add_mapping(found, object, 'o')
  elseif not is_mapped and name:find('^:') then
    found[1] = first_found({ name }, true, tagged({ '%s' }))
      or first_found({ name }, true, sections.definition)
  end
  return found[1] and found
end

return M
