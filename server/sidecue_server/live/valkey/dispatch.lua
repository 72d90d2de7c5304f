-- The key ARGV[4] counts the steps that a node's clients rely on, and ARGV[5] is the count that the node last saw. A
-- lower one means that a crash or a failover took some of them back, and then the step does not run.
local COUNTED = { append = true, add_answers = true, add_viewers = true, find_viewers = true }
local count = tonumber(call('GET', ARGV[4])) or 0
if count < tonumber(ARGV[5]) then return { count, false } end
if COUNTED[ARGV[1]] then
  count = count + 1
  call('SET', ARGV[4], count, 'EX', 90 * 86400)
end
return { count, steps[ARGV[1]](cjson.decode(ARGV[2])) or false }
