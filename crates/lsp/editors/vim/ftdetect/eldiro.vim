" `:setfiletype` would give way to an earlier guess, and `.eld` is also the suffix of Emacs Lisp data.
autocmd BufRead,BufNewFile *.eld setlocal filetype=eldiro
autocmd BufRead * if getline(1) =~# '^#!.*[/ ]eldiro\%(\s\|$\)' | setlocal filetype=eldiro | endif
