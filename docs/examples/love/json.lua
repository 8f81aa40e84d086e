-- Reads the JSON that Undercroft writes: ASCII, with no spaces between values. LÖVE has no reader of its own.
local utf8 = require("utf8")
local ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }

local function readString(text, at)
  local parts = {}
  while true do
    local plain, mark, after = text:match('^([^"\\]*)(["\\])()', at)
    parts[#parts + 1] = plain
    if mark == '"' then return table.concat(parts), after end
    local letter = text:sub(after, after)
    if letter == "u" then
      local code = tonumber(text:sub(after + 1, after + 4), 16)
      local low = code >= 0xD800 and code < 0xDC00 and text:match("^\\u(d[c-f]%x%x)", after + 5)
      parts[#parts + 1] = utf8.char(low and 0x10000 + (code - 0xD800) * 0x400 + tonumber(low, 16) - 0xDC00 or code)
      at = after + (low and 11 or 5)
    else
      parts[#parts + 1] = ESCAPES[letter] or letter
      at = after + 1
    end
  end
end

local function read(text, at)
  local first = text:sub(at, at)
  if first == '"' then return readString(text, at + 1) end
  if first ~= "{" and first ~= "[" then
    local word, after = text:match("^([%w.+-]+)()", at)
    if word == "true" or word == "false" then return word == "true", after end
    return tonumber(word), after -- null is nil
  end
  local result, key = {}, 0
  if text:find("^[%]}]", at + 1) then return result, at + 2 end
  repeat
    if first == "{" then key, at = readString(text, at + 2) else key = key + 1 end
    result[key], at = read(text, at + 1)
  until text:sub(at, at) ~= ","
  return result, at + 1
end

return function(text) return (read(text, 1)) end
