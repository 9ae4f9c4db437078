" Colours for Eldiro. Where two patterns match at one place, the later one wins.

if exists('b:current_syntax')
  finish
endif

" A test compares the words of these lines with the lexer's keywords.
syntax keyword eldiroConditional if else match
syntax keyword eldiroRepeat for in loop while
syntax keyword eldiroStatement break continue return yield
syntax keyword eldiroKeyword as dyn fn impl infix infixr let nonfix
syntax keyword eldiroStructure enum struct trait type
syntax keyword eldiroModifier mut pub
syntax keyword eldiroInclude use
syntax keyword eldiroBoolean false true
syntax keyword eldiroSelf self
syntax keyword eldiroSelfType Self
syntax keyword eldiroReserved async await const macro mod static super try where

syntax match eldiroOperator "[-+*/%&|^!=<>?]\|\.\.=\="
syntax match eldiroFunction "\<\K\k*\ze("
syntax match eldiroFunction "\%(\<fn\s\+\)\@8<=\K\k*"
syntax match eldiroType "\<[[:upper:]]\k*"
syntax match eldiroConstant "\<\u[A-Z0-9_]\+\>"
syntax match eldiroKeyword "^\s*\zstest\ze\s\+r\=\""

" A field may be called `type`, and the `0.1` of `pair.0.1` is two fields. A keyword beats any
" pattern that starts where it does, so these start a character earlier.
syntax match eldiroField "\.\@1<!\.\k\+\>(\@!"
syntax match eldiroField "[ \t{]\%(async\|await\|const\|macro\|mod\|static\|super\|try\|type\|where\|yield\)\ze::\@!"

syntax match eldiroNumber "\<\d\w*"
syntax match eldiroFloat "\<\d[0-9_]*\%(\.\d[0-9_]*\%([eE][+-]\=\d[0-9_]*\)\=\|[eE][+-]\=\d[0-9_]*\)"

syntax match eldiroLabel "'\K\k*"
syntax match eldiroCharacter "'\%([^'\\]\|\\u{\x*}\|\\.\)'" contains=@eldiroEscapes

syntax match eldiroBadEscape "\\." contained
syntax match eldiroEscape /\\\%([nrt0\\"']\|u{\x\+}\)/ contained
syntax cluster eldiroEscapes contains=eldiroEscape,eldiroBadEscape

" A string in one pair of quotes ends with its line. Of four or more quotes, the last three close.
syntax region eldiroString start=/"/ end=/"\|$/ contains=@eldiroEscapes,@Spell
syntax region eldiroString start=/\<r"/ end=/"\|$/ contains=@Spell
syntax region eldiroString start=/\<f"/ end=/"\|$/ contains=@eldiroEscapes,@eldiroHoles,@Spell
syntax region eldiroString start=/\<\%(fr\|rf\)"/ end=/"\|$/ contains=@eldiroHoles,@Spell
syntax region eldiroLongString start=/"""/ end=/""""\@!/ contains=@eldiroEscapes,@Spell
syntax region eldiroLongString start=/\<r"""/ end=/""""\@!/ contains=@Spell
syntax region eldiroLongString start=/\<f"""/ end=/""""\@!/ contains=@eldiroEscapes,@eldiroHoles,@Spell
syntax region eldiroLongString start=/\<\%(fr\|rf\)"""/ end=/""""\@!/ contains=@eldiroHoles,@Spell

" A hole holds code. Its format starts at a colon that is outside the brackets of that code.
syntax region eldiroHole matchgroup=eldiroHoleBrace start="{" end="}\|$" contained contains=@eldiroCode,eldiroFormat
syntax region eldiroBrackets start="[[({]" end="[])}]\|$" contained contains=@eldiroCode
syntax match eldiroFormat /:[^}"]*/ contained
syntax match eldiroPathSeparator "::[<^>]\@!" contained
syntax match eldiroEscapedBrace "{{\|}}" contained
syntax cluster eldiroHoles contains=eldiroHole,eldiroEscapedBrace
syntax cluster eldiroCode contains=eldiroConditional,eldiroRepeat,eldiroStatement,eldiroKeyword
syntax cluster eldiroCode add=eldiroModifier,eldiroBoolean,eldiroSelf,eldiroSelfType,eldiroOperator
syntax cluster eldiroCode add=eldiroFunction,eldiroType,eldiroConstant,eldiroField,eldiroNumber
syntax cluster eldiroCode add=eldiroFloat,eldiroLabel,eldiroCharacter,eldiroString,eldiroLongString
syntax cluster eldiroCode add=eldiroBrackets,eldiroPathSeparator

syntax match eldiroTodo "\<\%(TODO\|FIXME\|XXX\)\>" contained
syntax match eldiroComment "#.*" contains=eldiroTodo,@Spell
syntax match eldiroDocComment "##.*" contains=eldiroTodo,@Spell

" The same three quotes open and close a string, so only the start of the file is a sure place.
syntax sync fromstart

highlight default link eldiroConditional Conditional
highlight default link eldiroRepeat Repeat
highlight default link eldiroStatement Statement
highlight default link eldiroKeyword Keyword
highlight default link eldiroStructure Keyword
highlight default link eldiroModifier Keyword
highlight default link eldiroInclude Include
highlight default link eldiroBoolean Boolean
highlight default link eldiroSelf Identifier
highlight default link eldiroSelfType Type
highlight default link eldiroReserved Keyword
highlight default link eldiroOperator Operator
highlight default link eldiroFunction Function
highlight default link eldiroType Type
highlight default link eldiroConstant Constant
highlight default link eldiroNumber Number
highlight default link eldiroFloat Float
highlight default link eldiroLabel Label
highlight default link eldiroCharacter Character
highlight default link eldiroBadEscape Error
highlight default link eldiroEscape SpecialChar
highlight default link eldiroEscapedBrace SpecialChar
highlight default link eldiroString String
highlight default link eldiroLongString String
highlight default link eldiroHoleBrace Special
highlight default link eldiroFormat Special
highlight default link eldiroTodo Todo
highlight default link eldiroComment Comment
highlight default link eldiroDocComment SpecialComment

let b:current_syntax = 'eldiro'
