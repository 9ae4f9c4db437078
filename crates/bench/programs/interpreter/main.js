"use strict";

/** @typedef {{ kind: number, value: number, a: Expr, b: Expr, c: Expr }} Expr Its kind says which operands it has. */
/** @typedef {{ kind: number, value: number }} Op */
/** @typedef {{ push(value: number): void, pop(): number }} Stack An array that is never popped when it is empty. */

const NUMBER = 0, VARIABLE = 1, ADD = 2, MULTIPLY = 3, IF_EVEN = 4;
const PUSH = 5, LOAD = 6, JUMP_IF_ODD = 7, JUMP = 8;

/** @param {number} kind @param {number} value @param {Expr | null} a @param {Expr | null} b @param {Expr | null} c @returns {Expr} */
function node(kind, value, a = null, b = null, c = null) {
  return /** @type {Expr} */ ({ kind, value, a, b, c });
}

/** @param {number} depth @param {number} seed @returns {Expr} */
function grow(depth, seed) {
  if (depth === 0) {
    return seed % 2 === 0 ? node(NUMBER, seed % 100) : node(VARIABLE, seed % 3);
  }
  const left = grow(depth - 1, (seed * 1021 + 1) % 1000003 | 0);
  const right = grow(depth - 1, (seed * 2039 + 2) % 1000003 | 0);
  switch (seed % 5) {
    case 0: case 1: return node(ADD, 0, left, right);
    case 2: case 3: return node(MULTIPLY, 0, left, right);
    default: return node(IF_EVEN, 0, node(VARIABLE, seed % 3), left, right);
  }
}

/** @param {Expr} expr @param {number[]} variables @returns {number} */
function evaluate(expr, variables) {
  switch (expr.kind) {
    case NUMBER: return expr.value;
    case VARIABLE: return variables[expr.value];
    case ADD: return (evaluate(expr.a, variables) + evaluate(expr.b, variables)) % 10007;
    case MULTIPLY: return evaluate(expr.a, variables) * evaluate(expr.b, variables) % 10007;
    default: return evaluate(evaluate(expr.a, variables) % 2 === 0 ? expr.b : expr.c, variables);
  }
}

/** @param {Expr} expr @param {Op[]} code */
function compile(expr, code) {
  switch (expr.kind) {
    case NUMBER: code.push({ kind: PUSH, value: expr.value }); break;
    case VARIABLE: code.push({ kind: LOAD, value: expr.value }); break;
    case IF_EVEN: {
      const branch = { kind: JUMP_IF_ODD, value: 0 }, jump = { kind: JUMP, value: 0 };
      compile(expr.a, code);
      code.push(branch);
      compile(expr.b, code);
      code.push(jump);
      branch.value = code.length;
      compile(expr.c, code);
      jump.value = code.length;
      break;
    }
    default:
      compile(expr.a, code);
      compile(expr.b, code);
      code.push({ kind: expr.kind, value: 0 });
  }
}

/** @param {Op[]} code @param {number[]} variables @param {Stack} stack */
function execute(code, variables, stack) {
  let at = 0;
  while (at < code.length) {
    const op = code[at++];
    switch (op.kind) {
      case PUSH: stack.push(op.value); break;
      case LOAD: stack.push(variables[op.value]); break;
      case ADD: stack.push((stack.pop() + stack.pop()) % 10007); break;
      case MULTIPLY: stack.push(stack.pop() * stack.pop() % 10007); break;
      case JUMP_IF_ODD: if (stack.pop() % 2 !== 0) at = op.value; break;
      default: at = op.value;
    }
  }
  return stack.pop();
}

/** @param {number} rounds */
function run(rounds) {
  const expr = grow(9, 1), code = /** @type {Op[]} */ ([]), stack = /** @type {Stack} */ (/** @type {number[]} */ ([]));
  compile(expr, code);
  let walked = 0, executed = 0;
  for (let round = 0; round < rounds; round++) {
    const variables = [round % 101, round % 37, (round >> 4) % 1009];
    walked += evaluate(expr, variables);
    executed += execute(code, variables, stack);
  }
  console.log(`${code.length} ${walked} ${executed}`);
}

run(40000);
