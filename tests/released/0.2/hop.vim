nnoremap w :<C-u>normal! w<CR>
