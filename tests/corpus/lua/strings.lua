-- Strings, patterns, formats, UTF-8 and binary packing.
local text = "The quick (brown (fox)) jumps over 13 lazy dogs; key=value, other = 2.5e3"
print(#text, text:upper(), text:reverse(), text:sub(-5), text:byte(1, 3))
print(("ab"):rep(3, "-"), "a\0b" < "a\0c", "Z" < "a", "10" + 5, "0x10" * 1.5, 1 .. 2)
for _, pattern in ipairs { "%b()", "%f[%w]%l+", "(%w+)%s*=%s*(%w+)", "()%d+()", "^(.-)%s", "[^%s%p]+$", "(o).-%1", "%u%u" } do
  print(pattern, text:find(pattern))
end
print(text:gsub("%a+", function(word) return #word > 4 and word:upper() end))
print(text:gsub("(%w+)=(%w+)", "%2=%1"))
for _, class in ipairs { "a", "c", "d", "g", "l", "p", "s", "u", "w", "x" } do
  local count = 0
  for code = 0, 255 do count = count + #(string.char(code):match("%" .. class) or "") end
  io.write(class, count, " ")
end
print()
for _, format in ipairs { "%d", "%5d", "%-5d|", "%+05d", "% d", "%.4d", "%x", "%#X", "%#o" } do
  print(format:format(0), format:format(42), format:format(-42), format:format(math.mininteger))
end
for _, format in ipairs { "%f", "%.0f", "%12.3f", "%e", "%.0E", "%g", "%#g", "%.17g", "%a", "%.2a", "%.40f", "%q" } do
  for _, value in ipairs { 0.0, -0.0, 0.5, 2.5, 1 / 3, 123456789.125, 1e-5, 1e100, 2.3e-308, math.huge } do
    io.write(format:format(value), " ")
  end
  print()
end
print(("%q %10.3s|%-6s|%c%%"):format("line\n\0\"", "abcdef", true, 65))
print(utf8.char(72, 228, 8364, 0x1F600), utf8.len("häß€"), utf8.offset("häß€", 4), utf8.len("a\xff"))
local packed = string.pack("<i3>I8!4dfs2z", -2, 1 << 40, math.pi, 0.1, "hi", "end")
print(packed:byte(1, -1))
print(string.unpack("<i3>I8!4dfs2z", packed))
