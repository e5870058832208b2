" Plugin managers put the top of the repository on the runtime path. The plugin is in editors/vim.
let s:folder = expand('<sfile>:p:h:h') . '/editors/vim'

execute 'set runtimepath+=' . fnameescape(escape(s:folder, ','))
augroup filetypedetect
  execute 'source' fnameescape(s:folder . '/ftdetect/caret.vim')
augroup END
if has('nvim-0.7')
  execute 'source' fnameescape(s:folder . '/plugin/caret.lua')
endif
