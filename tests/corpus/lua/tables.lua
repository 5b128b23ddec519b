-- Sorting, growing and shrinking tables, and both garbage collectors.
local state, numbers = 1, {}
for i = 1, 20000 do
  state = state * 6364136223846793005 + 1442695040888963407
  numbers[i] = state >> 44
end
table.sort(numbers, function(a, b) return a > b end)
print(numbers[1], numbers[10000], numbers[20000], table.unpack(table.move(numbers, 5, 8, 1, {})))

local set, words = {}, {}
for _, number in ipairs(numbers) do set[("%x"):format(number % 5000)] = true end
for word in pairs(set) do words[#words + 1] = word end
table.sort(words)
table.insert(words, 2, "inserted")
print(#words, table.remove(words, 1), table.concat(words, ",", 1, 12))

for _, mode in ipairs { "incremental", "generational" } do
  collectgarbage(mode)
  local finalized, kept = 0, {}
  local weak = setmetatable({}, { __mode = "k" })
  local counted = { __gc = function() finalized = finalized + 1 end }
  for i = 1, 30000 do
    local object = setmetatable({ ("x"):rep(i % 200) }, counted)
    weak[object] = { object }
    if i % 100 == 0 then kept[#kept + 1] = object end
  end
  collectgarbage()
  collectgarbage()
  local alive = 0
  for _ in pairs(weak) do alive = alive + 1 end
  print(mode, finalized, alive, #kept)
end
