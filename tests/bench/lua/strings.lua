-- Building, hashing and matching strings.
local words = {}
for i = 1, 100000 do words[i] = ("%s%d"):format(("abcdefgh"):sub(i % 5 + 1, i % 3 + 6), i * 31 % 1000) end
local text, counts, length = table.concat(words, " "), {}, 0
for _ = 1, 4 do
  for word in text:gmatch("%a+%d+") do counts[word] = (counts[word] or 0) + 1 end
  length = length + #text:gsub("(%a)(%d)", "%2-%1"):upper()
end
print(counts[words[1]], length)
