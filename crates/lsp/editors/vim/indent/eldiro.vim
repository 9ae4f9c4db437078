" Indents Eldiro as `eldiro fmt` does, from the brackets and the operators of the lines above.
"
"     let names = people
"         .filter(|person| {            a statement goes on one level deeper,
"             person.age > 17           and so does what a bracket holds;
"         })                            a closer stands under the line that opened it
"     if names.is_empty()
"             && is_strict {            the rest of a header goes two levels deeper,
"         panic("nobody")               and its block counts from the header's first line
"     }

if exists('b:did_indent')
  finish
endif
let b:did_indent = 1

setlocal autoindent nolisp nosmartindent indentexpr=EldiroIndent(v:lnum)
setlocal indentkeys=0},0),0],0.,0&,0+,0=else,!^F,o,O
let b:undo_indent = 'setlocal autoindent< lisp< smartindent< indentexpr< indentkeys<'

if exists('*EldiroIndent')
  finish
endif

let s:user_options = &cpoptions
set cpoptions&vim

" The first group is a string that goes on to the next line, and the second a comment.
let s:not_code = join([
      \ '\%(\<f\=rf\=\|\<f\)\=\%(""".\{-}""""\@!\|\(""".*\)\)',
      \ '\(#.*\)',
      \ '\<f"\%({{\|{\%([^{}"]\|"[^"]*"\)*}\|\\.\|[^"\\]\)*"',
      \ '\<f\=rf\="[^"]*"',
      \ '"\%([^"\\]\|\\.\)*"',
      \ "'\\%([^'\\\\]\\|\\\\u{\\x*}\\|\\\\.\\)'",
      \ ], '\|')
let s:leading_operator = '^\%([.+*/%&^<>]\|[=!]=\|=>\|->\|as\>\|else\>\)'
let s:trailing_operator = '\%([-+/%&|^=:]\|:\@1<!\*\|[-=]>\|\<in\|\<as\)$'
let s:header = '^\%(pub \)\=\%(fn\|impl\|trait\)\>\|\%(^\|[=(] \=\|=> \|return \)\%(''\k\+: \)\=\%(if\|while\|for\|match\)\>'

function! EldiroIndent(lnum) abort
  call s:FindLongStrings(a:lnum)
  if has_key(s:in_string, a:lnum)
    return -1
  endif
  let above = s:CodeAbove(a:lnum)
  if above == 0
    return 0
  endif
  let code = s:Code(a:lnum)
  if code =~# '^[])}]'
    return s:BlockIndent(s:Opener(above))
  elseif s:Unmatched(above) =~# '($'
    return s:BlockIndent(above) + shiftwidth()
  endif
  let start = s:StatementStart(above)
  if code =~# '^else\>' || !s:Continues(s:CommentedLine(a:lnum), above, start)
    return indent(start)
  endif
  return indent(start) + shiftwidth() * (s:IsInHeader(start, above) ? 2 : 1)
endfunction

" Notes the lines up to this one that start inside a string, whose blanks are part of its value. The
" highlighter knows too, but it may be off, as it is under `:argdo`.
function! s:FindLongStrings(lnum) abort
  let s:in_string = {}
  let lines = getline(1, a:lnum)
  let lnum = match(lines, '"""') + 1
  while lnum > 0
    let next = match(lines, '"""', lnum) + 1
    if s:Code(lnum) =~# '("$'
      for inside in range(lnum + 1, next > 0 ? next : a:lnum)
        let s:in_string[inside] = 1
      endfor
    endif
    let lnum = next
  endwhile
endfunction

" A line without its comment, and with a `0` for each literal. A string of several lines becomes
" `("` and `)`, and angle brackets that take a line each become round ones.
function! s:Code(lnum) abort
  let line = getline(a:lnum)
  if has_key(s:in_string, a:lnum)
    let line = line =~# '"""' ? substitute(line, '^.\{-}""""\@!', ')', '') : ''
  endif
  if line =~# "[\"'#]"
    let line = substitute(line, s:not_code, function('s:StandIn'), 'g')
  endif
  let line = substitute(trim(line), '\k\zs<$', '(', '')
  return substitute(line, '^>\ze\%($\|[,()]\| [{=]\)', ')', '')
endfunction

function! s:StandIn(groups) abort
  return a:groups[1] !=# '' ? '("' : a:groups[2] !=# '' ? '' : '0'
endfunction

" The brackets of a line that it does not pair off itself, as `))(`.
function! s:Unmatched(lnum) abort
  let brackets = tr(substitute(s:Code(a:lnum), '[^][(){}]', '', 'g'), '[]{}', '()()')
  while brackets =~# '()'
    let brackets = substitute(brackets, '()', '', 'g')
  endwhile
  return brackets
endfunction

function! s:CodeAbove(lnum) abort
  let lnum = prevnonblank(a:lnum - 1)
  while lnum > 0 && s:Code(lnum) ==# ''
    let lnum = prevnonblank(lnum - 1)
  endwhile
  return lnum
endfunction

" A comment is indented as the code under it is.
function! s:CommentedLine(lnum) abort
  let lnum = a:lnum
  while getline(lnum) =~# '^\s*#'
    let lnum += 1
  endwhile
  return lnum
endfunction

" The line of the innermost bracket that is open at the end of this one.
function! s:Opener(lnum) abort
  let wanted = 1
  for lnum in range(a:lnum, 1, -1)
    let brackets = s:Unmatched(lnum)
    let wanted -= count(brackets, '(')
    if wanted <= 0
      return lnum
    endif
    let wanted += count(brackets, ')')
  endfor
  return a:lnum
endfunction

" The first line of a run that brackets join, such as the `if` above a `} else {`.
function! s:JoinedStart(lnum) abort
  let [lnum, wanted] = [a:lnum, count(s:Unmatched(a:lnum), ')')]
  while wanted > 0 && lnum > 1
    let lnum -= 1
    let brackets = s:Unmatched(lnum)
    let wanted = max([wanted - count(brackets, '('), 0]) + count(brackets, ')')
  endwhile
  return lnum
endfunction

" The lines above are indented already, so a statement starts at the first that is not set in.
function! s:StatementStart(lnum) abort
  let lnum = s:JoinedStart(a:lnum)
  let start = lnum
  while 1
    let above = s:CodeAbove(lnum)
    if above == 0 || s:Unmatched(above) =~# '($' || !s:MayContinue(lnum, above)
      return start
    endif
    let lnum = s:JoinedStart(above)
    if indent(lnum) < indent(start)
      let start = lnum
    endif
  endwhile
endfunction

function! s:MayContinue(lnum, above) abort
  let [code, above] = [s:Code(a:lnum), s:Code(a:above)]
  return code =~# s:leading_operator . '\|^[-|]' || above =~# s:trailing_operator
        \ || code =~# '^for\>' && above =~# '^impl\>[^{]*$'
endfunction

" `-`, `|` and `||` may also start an expression, and then the indentation decides what the program
" means. So it is kept, unless the line is to the left of the statement and looks like an operation.
function! s:Continues(lnum, above, start) abort
  let code = s:Code(a:lnum)
  if code !~# '^\%(->\@!\||\)' || s:Code(a:above) =~# s:trailing_operator
    return s:MayContinue(a:lnum, a:above)
  endif
  let is_operation = code =~# '^\%(-\|||\=\) [^{]'
  if indent(a:lnum) == indent(a:start)
    return is_operation && s:IsInHeader(a:start, a:above)
  endif
  return is_operation || indent(a:lnum) > indent(a:start)
endfunction

" Whether a statement is still waiting for its block at the end of a line.
function! s:IsInHeader(start, lnum) abort
  return s:Code(a:start) =~# s:header && s:Code(a:lnum) !~# '}[])]*$'
endfunction

" The indentation of the closer of the last bracket that a line opens.
function! s:BlockIndent(lnum) abort
  let [joined, start] = [s:JoinedStart(a:lnum), s:StatementStart(a:lnum)]
  let is_set_in_twice = indent(joined) >= indent(start) + 2 * shiftwidth()
  let ends_header = s:Code(a:lnum) =~# (is_set_in_twice ? '{$' : '=> {$')
  return indent(ends_header ? start : joined)
endfunction

let &cpoptions = s:user_options
unlet s:user_options
