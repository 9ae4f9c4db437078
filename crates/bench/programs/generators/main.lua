local wrap, yield = coroutine.wrap, coroutine.yield

local function build(low, high)
  if low >= high then return nil end
  local middle = math.floor((low + high) / 2)
  return { build(low, middle), middle, build(middle + 1, high) }
end

local function walk(tree)
  return wrap(function()
    if tree then
      for x in walk(tree[1]) do yield(x) end
      yield(tree[2])
      for x in walk(tree[3]) do yield(x) end
    end
  end)
end

local function count_from(start, step)
  return wrap(function()
    local n = start
    while true do
      yield(n)
      n = n + step
    end
  end)
end

local function without_multiples(source, prime)
  return wrap(function()
    for n in source do
      if n % prime ~= 0 then yield(n) end
    end
  end)
end

local function nth_prime(count)
  local candidates, prime = count_from(2, 1), 0
  for _ = 1, count do
    prime = candidates()
    candidates = without_multiples(candidates, prime)
  end
  return prime
end

local function round_robin(turns)
  local tasks, total = {}, 0
  for index = 0, 9 do tasks[index + 1] = count_from(index, index + 1) end
  for _ = 1, turns do
    for index = 1, #tasks do total = (total + tasks[index]()) % 1000003 end
  end
  return total
end

local function run(rounds)
  local tree, walked, primes = build(0, 4000), 0, 0
  for round = 0, rounds - 1 do
    for x in walk(tree) do walked = (walked + x * round) % 1000003 end
    primes = primes + nth_prime(40 + round % 50)
  end
  print(walked .. " " .. primes .. " " .. round_robin(rounds * 4000))
end

run(200)
