-- Loops over integers, floats and arrays.
local composite, primes = {}, 0
for i = 1, 1000000 do composite[i] = false end
for i = 2, #composite do
  if not composite[i] then
    primes = primes + 1
    for multiple = i * i, #composite, i do composite[multiple] = true end
  end
end

local inside = 0
for row = -100, 100 do
  for column = -200, 50 do
    local x, y, steps = 0.0, 0.0, 0
    while steps < 150 and x * x + y * y <= 4 do
      x, y, steps = x * x - y * y + column / 100, 2 * x * y + row / 100, steps + 1
    end
    inside = inside + steps // 150
  end
end
print(primes, inside)
