-- Allocation, collection and sorting.
local function tree(depth) return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) } end
local function size(node) return node[1] and 1 + size(node[1]) + size(node[2]) or 1 end
local nodes = 0
for _ = 1, 40 do nodes = nodes + size(tree(13)) end

local numbers = {}
for i = 1, 100000 do numbers[i] = i * 7919 % 100003 end
table.sort(numbers, function(a, b) return a > b end)
print(nodes, numbers[1], numbers[50000])
