-- Coroutines, errors, closures and metamethods: the paths that go through longjmp.
local function permutations(items, count)
  if count <= 1 then return coroutine.yield(table.concat(items)) end
  for i = 1, count do
    items[i], items[count] = items[count], items[i]
    permutations(items, count - 1)
    items[i], items[count] = items[count], items[i]
  end
end
for order in coroutine.wrap(function() permutations({ "a", "b", "c", "d" }, 4) end) do io.write(order, " ") end
print()

local worker = coroutine.create(function(...)
  local guard <close> = setmetatable({}, { __close = function(_, error) print("closed", error) end })
  print(pcall(function(...) error({ code = coroutine.yield(...) }) end, ...) == false)
  error("finished", 0)
end)
print(coroutine.resume(worker, 1, nil, 3))
print(coroutine.resume(worker, 7))
print(coroutine.status(worker), coroutine.close(worker))

for _, source in ipairs {
  "return 1 +", "return nil + 1", "return #5", "return 1 // 0", "return {} < {}", "return 1.5 | 1", "goto nowhere",
  "local t = {} t.a.b = 1", "return ('x'):rep({})", "local function f() return 1 + f() end return f()",
  "return " .. ("("):rep(300) .. "1" .. (")"):rep(300), "return select(-2, 1, 2, 3)",
} do
  local chunk, message = load(source, "=chunk")
  if chunk then print(pcall(chunk)) else print(message) end
end
print(xpcall(error, function(value) return value * 2 end, 21))

local vector = {}
vector.__add = function(a, b) return setmetatable({ a[1] + b[1] }, vector) end
vector.__tostring = function(v) return "<" .. v[1] .. ">" end
vector.__call = function(v, scale) return v[1] * scale end
vector.__index = function(_, key) return key .. "?" end
local one = setmetatable({ 1 }, vector)
print(one + one + one, one(2.5), one.missing)

local counters = {}
for i = 1, 3 do counters[i] = function() i = i * 2 return i end end
print(counters[1](), counters[1](), counters[3]())
print(load(string.dump(function(a, ...) return a * 1.5, select("#", ...), "constant" end, true), "dump", "b")(4, nil, nil))
