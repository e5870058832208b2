" Vim reads this folder inside its own group of autocommands.
" vint: -ProhibitAutocmdWithNoGroup
autocmd BufNewFile,BufRead *.caret setlocal filetype=caret commentstring=#\ %s
