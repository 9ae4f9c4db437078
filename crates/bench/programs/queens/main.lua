local Board = {}
Board.__index = Board

function Board:is_free(row, column)
  return not self.columns[column]
    and not self.rising[row + column]
    and not self.falling[row - column + self.size]
end

function Board:mark(row, column, is_taken)
  self.columns[column] = is_taken
  self.rising[row + column] = is_taken
  self.falling[row - column + self.size] = is_taken
end

function Board:solutions(row)
  if row > self.size then return 1 end
  local count = 0
  for column = 1, self.size do
    if self:is_free(row, column) then
      self:mark(row, column, true)
      count = count + self:solutions(row + 1)
      self:mark(row, column, false)
    end
  end
  return count
end

local function run(size)
  local function line()
    local cells = {}
    for i = 1, 2 * size do cells[i] = false end
    return cells
  end
  local board = { size = size, columns = line(), rising = line(), falling = line() }
  print(setmetatable(board, Board):solutions(1))
end

run(12)
