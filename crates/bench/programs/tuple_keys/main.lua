-- Tables are not compared by value, so a cell is packed into one number.
local WIDTH = 16384

local function key(x, y)
  return (x + 8192) * WIDTH + y + 8192
end

local function step(alive)
  local neighbours = {}
  for at in pairs(alive) do
    for dx = -1, 1 do
      for dy = -1, 1 do
        if dx ~= 0 or dy ~= 0 then
          local cell = at + dx * WIDTH + dy
          neighbours[cell] = (neighbours[cell] or 0) + 1
        end
      end
    end
  end
  local next, size = {}, 0
  for cell, count in pairs(neighbours) do
    if count == 3 or (count == 2 and alive[cell]) then
      next[cell] = true
      size = size + 1
    end
  end
  return next, size
end

local function run(generations)
  local alive, size, total = {}, 0, 0
  for _, cell in ipairs({ { 1, 0 }, { 3, 1 }, { 0, 2 }, { 1, 2 }, { 4, 2 }, { 5, 2 }, { 6, 2 } }) do
    alive[key(cell[1], cell[2])] = true
  end
  for _ = 1, generations do
    alive, size = step(alive)
    total = total + size
  end
  print(string.format("%d %d", size, total))
end

run(2500)
