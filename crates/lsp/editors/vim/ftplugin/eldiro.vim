" The settings of an Eldiro buffer. Its layout is that of `eldiro fmt`.

if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal commentstring=#\ %s comments=:##,:#
setlocal formatoptions-=t formatoptions+=croqlj
setlocal expandtab shiftwidth=4 softtabstop=4 textwidth=100

let b:undo_ftplugin = 'setlocal commentstring< comments< formatoptions<'
let b:undo_ftplugin .= ' expandtab< shiftwidth< softtabstop< textwidth<'
