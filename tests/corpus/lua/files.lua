-- Files and dates, which rest on the C library.
local file = assert(io.open("notes.txt", "w+"))
file:write("first line\n", 42, " ", 2.5, " 0x1p4\n", ("long"):rep(5000), "\nno newline")
print(file:seek("cur"), file:seek("set"))
print(file:read("l", "n", "n", "n", "L"))
print(#file:read("l"), file:read(2), file:read("a"), file:read(0))
file:seek("set", 6)
file:write("LINE")
file:close()
print(io.type(file), pcall(file.read, file))

file = assert(io.open("notes.txt", "a"))
file:setvbuf("no")
file:write(" until now\n"):close()
for line in io.lines("notes.txt") do print(#line, line:sub(1, 24)) end
print(os.rename("notes.txt", "moved.txt"), os.remove("moved.txt"))
print(io.open("moved.txt"))

file = assert(io.tmpfile())
file:write("\0\255binary"):seek("set")
print(file:read("a"):byte(1, -1))

for _, time in ipairs { 0, 951782400, 2147483648 } do
  print(os.date("!%Y-%m-%d %H:%M:%S %a %b %j %U %y %p|%c|%x", time))
end
print(os.time { year = 2001, month = 14, day = 1 } - os.time { year = 2002, month = 1, day = 1 })
