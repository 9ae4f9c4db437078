local NUMBER, VARIABLE, ADD, MULTIPLY, IF_EVEN = 1, 2, 3, 4, 5
local PUSH, LOAD, JUMP_IF_ODD, JUMP = 6, 7, 8, 9

local function grow(depth, seed)
  if depth == 0 then
    if seed % 2 == 0 then return { NUMBER, seed % 100 } end
    return { VARIABLE, seed % 3 + 1 }
  end
  local left = grow(depth - 1, (seed * 1021 + 1) % 1000003)
  local right = grow(depth - 1, (seed * 2039 + 2) % 1000003)
  local choice = seed % 5
  if choice < 2 then return { ADD, left, right } end
  if choice < 4 then return { MULTIPLY, left, right } end
  return { IF_EVEN, { VARIABLE, seed % 3 + 1 }, left, right }
end

local function evaluate(expr, variables)
  local kind = expr[1]
  if kind == NUMBER then
    return expr[2]
  elseif kind == VARIABLE then
    return variables[expr[2]]
  elseif kind == ADD then
    return (evaluate(expr[2], variables) + evaluate(expr[3], variables)) % 10007
  elseif kind == MULTIPLY then
    return evaluate(expr[2], variables) * evaluate(expr[3], variables) % 10007
  end
  return evaluate(evaluate(expr[2], variables) % 2 == 0 and expr[3] or expr[4], variables)
end

local function compile(expr, code)
  local kind = expr[1]
  if kind == NUMBER then
    code[#code + 1] = { PUSH, expr[2] }
  elseif kind == VARIABLE then
    code[#code + 1] = { LOAD, expr[2] }
  elseif kind == IF_EVEN then
    local branch, jump = { JUMP_IF_ODD, 0 }, { JUMP, 0 }
    compile(expr[2], code)
    code[#code + 1] = branch
    compile(expr[3], code)
    code[#code + 1] = jump
    branch[2] = #code + 1
    compile(expr[4], code)
    jump[2] = #code + 1
  else
    compile(expr[2], code)
    compile(expr[3], code)
    code[#code + 1] = { kind }
  end
end

local function execute(code, variables, stack)
  local at, top, length = 1, 0, #code
  while at <= length do
    local op = code[at]
    local kind = op[1]
    at = at + 1
    if kind == PUSH then
      top = top + 1
      stack[top] = op[2]
    elseif kind == LOAD then
      top = top + 1
      stack[top] = variables[op[2]]
    elseif kind == ADD then
      top = top - 1
      stack[top] = (stack[top] + stack[top + 1]) % 10007
    elseif kind == MULTIPLY then
      top = top - 1
      stack[top] = stack[top] * stack[top + 1] % 10007
    elseif kind == JUMP_IF_ODD then
      if stack[top] % 2 ~= 0 then at = op[2] end
      top = top - 1
    else
      at = op[2]
    end
  end
  return stack[top]
end

local function run(rounds)
  local expr, code, stack = grow(9, 1), {}, {}
  compile(expr, code)
  local walked, executed = 0, 0
  for round = 0, rounds - 1 do
    local variables = { round % 101, round % 37, math.floor(round / 16) % 1009 }
    walked = walked + evaluate(expr, variables)
    executed = executed + execute(code, variables, stack)
  end
  print(string.format("%d %d %d", #code, walked, executed))
end

run(40000)
