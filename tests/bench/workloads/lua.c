// Runs a script of loops, calls, closures, tables, strings and garbage. Floats are few: they would measure the runtime.
#include "lauxlib.h"
#include "lualib.h"
#include "workload.h"

static const char script[] =
    "local composite, primes = {}, 0\n"
    "for i = 1, 8000 do composite[i] = false end\n"
    "for i = 2, #composite do\n"
    "  if not composite[i] then\n"
    "    primes = primes + 1\n"
    "    for multiple = i * i, #composite, i do composite[multiple] = true end\n"
    "  end\n"
    "end\n"
    "local function fibonacci(n) return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2) end\n"
    "local Counter = {}\n"
    "Counter.__index = Counter\n"
    "function Counter:add(amount) self.total = self.total + amount end\n"
    "local counter = setmetatable({ total = 0 }, Counter)\n"
    "for i = 1, 3000 do counter:add((function() return i & 7 end)()) end\n"
    "for i in coroutine.wrap(function() for i = 1, 1000 do coroutine.yield(i) end end) do counter:add(i) end\n"
    "local function tree(depth) return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) } end\n"
    "local function size(node) return node[1] and 1 + size(node[1]) + size(node[2]) or 1 end\n"
    "local nodes, numbers, words, counts = 0, {}, {}, {}\n"
    "for _ = 1, 6 do nodes = nodes + size(tree(8)) end\n"
    "for i = 1, 600 do numbers[i] = i * 7919 & 4095 end\n"
    "table.sort(numbers, function(a, b) return a > b end)\n"
    "for i = 1, 600 do words[i] = ('abcdefgh'):sub(i & 3, (i & 7) + 3) .. string.char(48 + (i >> 3 & 7)) end\n"
    "local text = table.concat(words, ' ')\n"
    "for word in text:gmatch('%a+%d+') do counts[word] = (counts[word] or 0) + 1 end\n"
    "print(primes, fibonacci(18), counter.total, nodes, numbers[300], counts[words[1]])\n"
    "print(text:gsub('(%a)(%d)', '%2-%1'):upper():sub(-60))\n";

int main(void) {
    lua_State *state = luaL_newstate();
    luaL_requiref(state, "_G", luaopen_base, 1);
    luaL_requiref(state, "coroutine", luaopen_coroutine, 1);
    luaL_requiref(state, "string", luaopen_string, 1);
    luaL_requiref(state, "table", luaopen_table, 1);
    REQUIRE(luaL_dostring(state, script) == LUA_OK);
    lua_close(state);
    return 0;
}
