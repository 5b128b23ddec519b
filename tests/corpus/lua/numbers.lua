-- Integer and floating arithmetic, conversions, and the math library.
local values = { 0, 1, -1, 7, -7, 255, math.maxinteger, math.mininteger, 0.5, -2.5, 2.0 ^ 53, 1e308 }
for _, a in ipairs(values) do
  for _, b in ipairs(values) do
    if b ~= 0 then
      -- The sign of a NaN is not specified, so none is printed.
      local remainder = a % b
      print(a + b, a - b, a * b, a / b, a // b, remainder == remainder and remainder, a < b, a == b)
    end
    if math.type(a) == "integer" and math.type(b) == "integer" then
      print(a & b, a | b, a ~ b, a << b, a >> b, math.ult(a, b))
    end
  end
end
for _, text in ipairs { "0x7fffffffffffffff", "9223372036854775808", "0x.8p1", "1e-320", " 12 ", "1e", "2.2250738585072011e-308" } do
  print(text, tonumber(text))
end
print(tonumber("zz", 36), math.tointeger(3.0), math.maxinteger + 0.0 == math.maxinteger, 2 ^ 63 // 1)

-- Two libraries may differ in the last bit of these functions, so twelve digits are compared.
for _, name in ipairs { "sin", "cos", "tan", "asin", "acos", "atan", "exp", "log", "sqrt", "floor", "ceil" } do
  for _, x in ipairs { 1e-9, 0.1, 0.5, 1, 2.5, 100, 12345.678 } do
    local y = math[name](x)
    io.write(y == y and ("%.12g"):format(y) or "undefined", " ")
  end
  print(name)
end
print(math.log(1024, 2), math.log(1000, 10), math.fmod(-7.5, 2), math.modf(-3.25), ("%.12g"):format(2 ^ 0.3))
math.randomseed(2024)
print(math.random(1000), math.random(0), math.random())
