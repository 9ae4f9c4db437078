local min = math.min

local function sequence(length, state)
  local items = {}
  for i = 1, length do
    state = (state * 1021 + 12345) % 1000003
    items[i] = state % 4
  end
  return items
end

local function distance(a, b)
  local rows = {}
  for i = 0, #a do
    local row = {}
    for j = 0, #b do row[j] = 0 end
    rows[i] = row
  end
  for i = 0, #a do rows[i][0] = i end
  for j = 0, #b do rows[0][j] = j end
  for i = 1, #a do
    for j = 1, #b do
      local cost = a[i] == b[j] and 0 or 1
      local gap = min(rows[i - 1][j], rows[i][j - 1]) + 1
      rows[i][j] = min(gap, rows[i - 1][j - 1] + cost)
    end
  end
  return rows[#a][#b]
end

local function run(rounds)
  local total = 0
  for round = 0, rounds - 1 do
    total = total + distance(sequence(400, round), sequence(500, round + 1000))
  end
  print(total)
end

run(300)
