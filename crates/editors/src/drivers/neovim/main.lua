-- The driver's entry point: sets Neovim up, then answers the requests of the line protocol.

local folder = assert(os.getenv('CARETCHECK_DRIVER'))
-- Ahead of the runtime path, on which a plugin could have modules of the same names.
table.insert(package.loaders, 1, function(name)
  local module = name:match('^caretcheck%.(%l+)$')
  return module and loadfile(('%s/%s.lua'):format(folder, module))
end)

-- At the default pace, collecting takes a quarter of a fast case's time.
collectgarbage('setpause', 600)

local reply = require('caretcheck.reply')

local SETTINGS = [[
  set nomodeline noswapfile noundofile shada= nomore noshowmode noshowcmd noruler lazyredraw
  set errorbells report=999999999 timeoutlen=1 ttimeoutlen=0 updatetime=999999999
  set shortmess+=IsS statusline=%f
  let g:loaded_clipboard_provider = 1
]]

---@param request table
---@return table
local function hello(request)
  require('caretcheck.trial').remember(request)
  vim.api.nvim_exec(SETTINGS, false)
  local loads_anything = #request.load + #request.prelude > 0
  require('caretcheck.filetypes').enable()
  require('caretcheck.language').skip_colours()
  require('caretcheck.modules').remember()
  require('caretcheck.timers').follow()
  require('caretcheck.sources').set_loads(request.load)
  require('caretcheck.warnings').listen()
  if loads_anything then
    -- Few of a plugin's loops run often enough in a case to pay for compiling them.
    jit.opt.start('hotloop=1000', 'hotexit=200')
    require('caretcheck.language').load_tree_sitter()
    local ending = require('caretcheck.steps').observe(function()
      require('caretcheck.plugins').load(request.load, request.prelude)
      -- Plugins that wait for the start-up to end were loaded after it.
      vim.api.nvim_command('silent doautocmd <nomodeline> VimEnter')
      vim.api.nvim_command('set nomodeline timeoutlen=1')
    end)
    if ending.crash then
      error('loading failed: ' .. ending.crash, 0)
    end
  end
  require('caretcheck.case').prepare(loads_anything)
  local version = vim.version()
  return {
    protocol = 1,
    name = ('Neovim %d.%d.%d'):format(version.major, version.minor, version.patch),
    languages = true,
    definitions = true,
    coverage = require('caretcheck.coverage').offer(request.load),
    cursor_on_character = true,
    side = { mode = 'normal', clipboard = '', ['clipboard-kind'] = 'char', registers = '[]' },
    undo = { keys = '<C-\\><C-N>u' },
    ['repeat'] = { keys = '<C-\\><C-N>.' },
  }
end

---@param request table
local function answer(request)
  if request.op == 'run' then
    local case = require('caretcheck.case')
    require('caretcheck.trial').stop()
    local steps
    for _, each in ipairs(request.cases) do
      steps = each.steps or steps
      each.steps = steps
      local json = case.run(each)
      reply.add(json)
      if reply.is_restart(json) then
        -- The next request may be waiting, and is not for this process.
        reply.flush()
        os.exit(0)
      end
    end
  elseif request.op == 'functions' then
    reply.add(require('caretcheck.coverage').functions())
  elseif request.op == 'track' then
    reply.add(require('caretcheck.coverage').track(request.on))
  elseif request.op == 'trial' then
    local ran = vim.json.decode(require('caretcheck.case').run(request.case))
    local waited_for = require('caretcheck.keyboard').waited_for
    reply.add(reply.encode(require('caretcheck.trial').sum_up(request.case, ran, waited_for)))
  elseif request.op == 'definition' then
    local file, line = require('caretcheck.definition').find(request.name)
    reply.add(file and reply.encode({ file = file, line = line }) or '{}')
  elseif request.op == 'sources' then
    reply.add(reply.encode(require('caretcheck.catalogue').sources()))
  elseif request.op == 'propose' then
    local proposal = require('caretcheck.proposal').make()
    reply.add(next(proposal) and reply.encode(proposal) or '{}')
  elseif request.op == 'hello' then
    -- Old versions would encode an empty list as an object.
    reply.add((reply.encode(hello(request)):gsub('"%[%]"', '[]')))
  else
    local catalogue = require('caretcheck.catalogue')
    local commands = request.names and vim.tbl_map(catalogue.describe, request.names)
      or request.only_loaded and require('caretcheck.plugins').own_names()
      or catalogue.names()
    reply.add(commands[1] and reply.encode({ commands = commands }) or '{"commands":[]}')
  end
end

---@param fault any
local function give_up(fault)
  reply.add(vim.json.encode({ error = tostring(fault) }))
  reply.flush()
  os.exit(1)
end

local started, fault = pcall(function()
  if vim.fn.has('nvim-0.7') == 0 then
    error('caretcheck needs version 0.7 or later', 0)
  end
  require('caretcheck.keyboard').start(function()
    for line in io.stdin:lines() do
      answer(vim.json.decode(line))
      reply.flush()
    end
    os.exit(0)
  end, give_up)
end)
if not started then
  give_up(fault)
end
