-- Function calls, closures, methods and coroutine switches.
local function fibonacci(n) return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2) end
print(fibonacci(31))

local Counter = {}
Counter.__index = Counter
function Counter:add(amount) self.total = self.total + amount end
local counter = setmetatable({ total = 0 }, Counter)
for i = 1, 1000000 do counter:add((function() return i % 7 end)()) end
for value in coroutine.wrap(function() for i = 1, 300000 do coroutine.yield(i) end end) do counter:add(value) end
print(counter.total)
