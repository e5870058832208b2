-- What Neovim's API does not offer, reached through the symbols that the program exports.

local has_ffi, ffi = pcall(require, 'ffi')
if not has_ffi then
  error('this Neovim was built without LuaJIT, which caretcheck needs to hear it beep', 0)
end

-- Declared under names of our own, so that a plugin's declarations cannot clash with these.
ffi.cdef([[
  extern bool caretcheck_beeped asm("called_vim_beep");
  extern bool caretcheck_error_shown asm("emsg_on_display");
  extern bool caretcheck_key_typed asm("KeyTyped");
  extern int caretcheck_normal_depth asm("ex_normal_busy");
  extern int caretcheck_unmapped_depth asm("no_mapping");
  extern int caretcheck_last_visual asm("resel_VIsual_mode");
  extern char *caretcheck_last_cmdline asm("last_cmdline");
  extern int caretcheck_script_id asm("current_sctx");
  struct caretcheck_message { struct caretcheck_message *next; char *text; char *kind; int attribute; };
  extern struct caretcheck_message *caretcheck_first_message asm("first_msg_hist");
  int caretcheck_attribute(const char *) asm("syn_name2attr");
  void caretcheck_forget_source(void) asm("reset_last_sourcing");
  void caretcheck_free(void *) asm("xfree");
  void caretcheck_shift_redo(void) asm("ResetRedobuff");
  void caretcheck_set_pattern(const char *, int, int, int) asm("set_last_search_pat");
  void caretcheck_set_char_search(int, const char *, int) asm("set_last_csearch");
  bool caretcheck_point_unnamed(char) asm("op_reg_set_previous");
  char *caretcheck_register_text(int, int) asm("get_reg_contents");
  int caretcheck_register_type(int, int *) asm("get_reg_type");
  int caretcheck_char_len(const char *) asm("utfc_ptr2len");
  int caretcheck_head_offset(const char *, const char *) asm("utf_head_off");
]])
---@type any
local C = ffi.C

local M = {}

---Whether Neovim beeped since `forget_beep`. With 'errorbells' set, an error beeps too.
---@return boolean
function M.beeped()
  return C.caretcheck_beeped
end

function M.forget_beep()
  C.caretcheck_beeped = false
end

---Whether the keys being taken are those of a `:normal`, or of `feedkeys()` with its flag `x`.
---@return boolean
function M.in_normal_command()
  return C.caretcheck_normal_depth > 0
end

---Whether something such as `getchar()` is waiting for a key.
---@return boolean
function M.reads_a_key()
  return C.caretcheck_unmapped_depth > 0
end

---Whether the last key was typed, and came from no mapping, macro or script.
---@return boolean
function M.key_was_typed()
  return C.caretcheck_key_typed
end

---Spares the second that Neovim would give a reader to see an error message.
function M.skip_reading_time()
  C.caretcheck_error_shown = false
end

---Makes the next error name its function, which Neovim leaves out if the last was in the same one.
function M.forget_error_source()
  C.caretcheck_forget_source()
end

---@return integer
function M.warning_attribute()
  return C.caretcheck_attribute('WarningMsg')
end

---The history of messages in Neovim 0.7, which cannot show it to Lua as a user interface.
---@return table[] entries Each is a kind, and chunks of an attribute and a text.
function M.old_history()
  local entries, message = {}, C.caretcheck_first_message
  while message ~= nil do
    local kind = message.kind ~= nil and ffi.string(message.kind) or ''
    entries[#entries + 1] = { kind, { { message.attribute, ffi.string(message.text) } } }
    message = message.next
  end
  return entries
end

---Forgets what `.`, `;`, `1v`, `@:`, `n` and `&` would repeat.
function M.forget_repeats()
  -- The first call only moves the last change to a second buffer.
  C.caretcheck_shift_redo()
  C.caretcheck_shift_redo()
  C.caretcheck_last_visual = 0
  C.caretcheck_free(C.caretcheck_last_cmdline)
  C.caretcheck_last_cmdline = nil
  -- `setcharsearch()` leaves a length of 0, with which Neovim 0.7 finds any character.
  C.caretcheck_set_char_search(0, '', 1)
  C.caretcheck_set_pattern('', 1, 1, 0)
  C.caretcheck_set_pattern('', 0, 1, 1)
end

---Evaluates a Vim script expression in which `s:` is that of another script.
---@param script_id integer
---@param expression string
function M.eval_in_script(script_id, expression)
  local own = C.caretcheck_script_id
  C.caretcheck_script_id = script_id
  local ok, fault = pcall(vim.api.nvim_eval, expression)
  C.caretcheck_script_id = own
  assert(ok, fault)
end

local UNNAMED, LAST_NAMED = ('"'):byte(), ('z'):byte()
local KINDS = { [0] = 'char', 'line', 'block' }

---Makes the unnamed register stand for `z`, until the next yank or delete.
function M.point_unnamed_at_z()
  C.caretcheck_point_unnamed(LAST_NAMED)
end

---@param name string One that holds yanked text.
---@return boolean
function M.register_is_set(name)
  local held = C.caretcheck_register_text(name:byte(), 0)
  C.caretcheck_free(held)
  return held ~= nil
end

---A quick look at the unnamed register, in which a NUL reads as a line feed.
---@return string? text None if it is unset.
---@return string? kind
function M.peek_unnamed()
  local held = C.caretcheck_register_text(UNNAMED, 0)
  if held == nil then
    return nil, nil
  end
  local text = ffi.string(held)
  C.caretcheck_free(held)
  return text, KINDS[C.caretcheck_register_type(UNNAMED, nil)]
end

---@param line string
---@param col integer
---@return boolean
local function plain_around(line, col)
  local here, after = line:byte(col + 1, col + 2)
  return (here or 0) < 0x80 and (after or 0) < 0x80
end

---The bytes of the character at a byte offset, with those that compose with it.
---@param line string
---@param col integer
---@return integer
function M.char_len(line, col)
  if plain_around(line, col) then
    return 1
  end
  -- Neovim keeps a NUL as a line feed.
  return C.caretcheck_char_len((line:sub(col + 1):gsub('%z', '\n')))
end

---The byte offset at which the composed character that holds a byte starts.
---@param line string
---@param col integer
---@return integer
function M.char_start(line, col)
  if (line:byte(col + 1) or 0) < 0x80 then
    return col
  end
  local held = line:gsub('%z', '\n')
  return col - C.caretcheck_head_offset(held, ffi.cast('const char *', held) + col)
end

return M
