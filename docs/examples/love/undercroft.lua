-- Levels from a desktop bundle, which is in undercroft/ beside the game.
local decode = require("json")
local files = love.filesystem

local function quoted(text)
  return '"' .. text:gsub('[%c"\\]', function(letter) return ("\\u%04x"):format(letter:byte()) end) .. '"'
end

-- Every depth of a seed. Lua's pipes go one way, so the request goes by a file, and a typed seed never meets the shell.
local function run(recipe, seed)
  files.write("request.json", ('{"recipe":%s,"seed":%s,"run":true}'):format(quoted(recipe), quoted(seed)))
  local folder = files.isFused() and files.getSourceBaseDirectory() or files.getSource()
  local command = ('"%s/undercroft/undercroft-game" pipe --input "%s/request.json"'):format(folder, files.getSaveDirectory())
  local engine = io.popen(love.system.getOS() == "Windows" and '"' .. command .. '"' or command)
  local line = engine:read("*l")
  engine:close()
  local answer = decode(assert(line, "undercroft-game did not start"))
  return answer.levels or error(answer.error)
end

return { run = run }
