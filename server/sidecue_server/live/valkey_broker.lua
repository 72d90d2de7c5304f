-- Each call is one atomic step. ARGV[1] names it, and ARGV[2] is its argument as JSON. ARGV[3] is stored as it is.
-- cjson cannot tell an empty list from an empty object, so results hold lists only where they cannot be empty.
local call, null = redis.call, cjson.null
local SHOWS, USES, CODES = 'sidecue:shows', 'sidecue:uses', 'sidecue:codes'
local UIDS, ACTIVE, BEATS = 'sidecue:uids', 'sidecue:active', 'sidecue:beats'
local SESSION_KEYS = {
  'log', 'names', 'order', 'removed', 'scores', 'best', 'histogram', 'asked', 'settled', 'present', 'audience',
  'runner',
}
local QUESTION_KEYS = { 'answers:', 'counts:', 'scorers:' }
local steps = {}

local function key(uid, name) return 'sidecue:' .. uid .. ':' .. name end

local function once(compute)
  local known = {}
  return function(...)
    local name = table.concat({ ... }, ':')
    if known[name] == nil then known[name] = compute(...) end
    return known[name]
  end
end

local exists = once(function(uid) return call('HEXISTS', UIDS, uid) == 1 end)
local asked = once(function(uid) return call('SMEMBERS', key(uid, 'asked')) end)

local function now()
  local time = call('TIME')
  return time[1] * 1000 + time[2] / 1000
end

local function numbers(...)
  local flat, found = call(...), {}
  for i = 1, #flat, 2 do found[flat[i]] = tonumber(flat[i + 1]) end
  return found
end

local function list(parts) return '[' .. table.concat(parts, ',') .. ']' end

local function viewer_record(uid, viewer)
  local name = call('HGET', key(uid, 'names'), viewer)
  if not name then return 'null' end
  local answers = {}
  for _, cue in ipairs(asked(uid)) do
    local answer = call('HGET', key(uid, 'answers:' .. cue), viewer)
    if answer then answers[cue] = cjson.decode(answer) end
  end
  local removed = call('SISMEMBER', key(uid, 'removed'), viewer) == 1
  return cjson.encode({ id = viewer, name = name, removed = removed, answers = answers })
end

local function move_histogram(uid, moves)
  for score, change in pairs(moves) do
    if score > 0 and call('HINCRBY', key(uid, 'histogram'), score, change) == 0 then
      call('HDEL', key(uid, 'histogram'), score)
    end
  end
end

-- `best` is the leaderboard: up to ten {viewer, score}, in order. Scores are a hash and not a sorted set, which makes a
-- close several times cheaper. Only when a score falls can someone unseen move up, and then all of them are read.
local function offer(best, viewer, score)
  if score <= 0 or (best[10] and score <= best[10][2]) then return end
  for i, row in ipairs(best) do
    if row[1] == viewer then
      table.remove(best, i)
      break
    end
  end
  local place = #best + 1
  while place > 1 and best[place - 1][2] < score do place = place - 1 end
  table.insert(best, place, { viewer, score })
  best[11] = nil
end

local function find_best(uid)
  local best, cursor = {}, '0'
  repeat
    local page = call('HSCAN', key(uid, 'scores'), cursor, 'COUNT', 2000)
    for i = 1, #page[2], 2 do offer(best, page[2][i], tonumber(page[2][i + 1])) end
    cursor = page[1]
  until cursor == '0'
  return best
end

local function add_points(uid, cue, sign, best)
  local scores, scorers, removed, moves = key(uid, 'scores'), key(uid, 'scorers:' .. cue), {}, {}
  local as_text = setmetatable({}, { __index = function(known, score)
    known[score] = string.format('%d', score)
    return known[score]
  end })
  for _, viewer in ipairs(call('SMEMBERS', key(uid, 'removed'))) do removed[viewer] = true end
  for start = 0, call('LLEN', scorers) - 1, 4000 do
    local page, viewers = call('LRANGE', scorers, start, start + 3999), {}
    for i = 1, #page / 2 do viewers[i] = page[2 * i - 1] end
    for i, old in ipairs(call('HMGET', scores, unpack(viewers))) do
      local before = tonumber(old) or 0
      local score = removed[viewers[i]] and 0 or before + sign * page[2 * i]
      moves[score] = (moves[score] or 0) + 1
      moves[before] = (moves[before] or 0) - 1
      page[2 * i] = as_text[score]
      offer(best, viewers[i], score)
    end
    call('HSET', scores, unpack(page))
  end
  move_histogram(uid, moves)
  return sign > 0 and best or find_best(uid)
end

local function remove_viewer(uid, viewer, best)
  local score = tonumber(call('HGET', key(uid, 'scores'), viewer)) or 0
  call('SADD', key(uid, 'removed'), viewer)
  call('HDEL', key(uid, 'scores'), viewer)
  move_histogram(uid, { [score] = -1 })
  return best[1] and score >= best[#best][2] and find_best(uid) or best
end

local function rescore(a)
  local best, counts, top = cjson.decode(call('GET', key(a.uid, 'best')) or '{}'), {}, {}
  if a.viewer then
    best = remove_viewer(a.uid, a.viewer, best)
  else
    call('SADD', key(a.uid, 'settled'), a.cue)
    if a.sign ~= 0 then best = add_points(a.uid, a.cue, a.sign, best) end
    counts = numbers('HGETALL', key(a.uid, 'counts:' .. a.cue))
  end
  call('SET', key(a.uid, 'best'), cjson.encode(best))
  -- A scorer has no name if a crash lost the join, and the phone answered on its old connection.
  for _, row in ipairs(best) do top[row[1]] = { call('HGET', key(a.uid, 'names'), row[1]) or '', row[2] } end
  return cjson.encode({ counts = counts, histogram = numbers('HGETALL', key(a.uid, 'histogram')), top = top })
end

-- An entry's id is `0-seq`, and the log is never trimmed, so its length is its last seq.
function steps.append(a)
  local log = key(a.uid, 'log')
  if not exists(a.uid) or call('XLEN', log) ~= a.seq - 1 then return false end
  local after = (a.cue or a.viewer) and rescore(a) or ''
  call('XADD', log, '0-' .. a.seq, 'event', ARGV[3], 'standings', after)
  call('PUBLISH', key(a.uid, 'news'), 'entry\n' .. a.seq .. '\n' .. ARGV[3] .. '\n' .. after)
  return after
end

function steps.add_answers(rows)
  local is_open = once(function(uid, cue)
    if not exists(uid) or call('SISMEMBER', key(uid, 'settled'), cue) == 1 then return false end
    call('SADD', key(uid, 'asked'), cue)
    return true
  end)
  local standing, counts = {}, {}
  for i, row in ipairs(rows) do
    local uid, cue, viewer, choice, points = unpack(row)
    local answers, answer = key(uid, 'answers:' .. cue), '[' .. choice .. ',' .. points .. ']'
    if is_open(uid, cue) and call('HSETNX', answers, viewer, answer) == 1 then
      local hash = key(uid, 'counts:' .. cue)
      counts[hash] = counts[hash] or {}
      counts[hash][choice] = (counts[hash][choice] or 0) + 1
      if points > 0 then call('RPUSH', key(uid, 'scorers:' .. cue), viewer, points) end
      standing[i] = answer
    else
      standing[i] = call('HGET', answers, viewer) or 'null'
    end
  end
  for hash, choices in pairs(counts) do
    for choice, count in pairs(choices) do call('HINCRBY', hash, choice, count) end
  end
  return list(standing)
end

function steps.add_viewers(rows)
  local admitted = {}
  for i, row in ipairs(rows) do
    local uid, viewer, name, capacity = unpack(row)
    admitted[i] = exists(uid) and call('LLEN', key(uid, 'order')) < capacity
    if admitted[i] then
      call('HSET', key(uid, 'names'), viewer, name)
      call('RPUSH', key(uid, 'order'), viewer)
    end
  end
  return cjson.encode(admitted)
end

function steps.find_viewers(rows)
  local found = {}
  for i, row in ipairs(rows) do found[i] = viewer_record(row[1], row[2]) end
  return list(found)
end

function steps.viewers(a)
  local found = {}
  for i, viewer in ipairs(call('LRANGE', key(a.uid, 'order'), a.first, a.last)) do
    found[i] = viewer_record(a.uid, viewer)
  end
  return list(found)
end

function steps.rename(a)
  if call('HEXISTS', key(a.uid, 'names'), a.viewer) == 1 then call('HSET', key(a.uid, 'names'), a.viewer, a.name) end
end

function steps.report(a)
  local time, pulses = math.floor(now()), {}
  local alive = numbers('ZRANGEBYSCORE', BEATS, time - a.dead, '+inf', 'WITHSCORES')
  for i, row in ipairs(a.reports) do
    local uid, here, cues = unpack(row)
    local code, pulse = call('HGET', UIDS, uid), { viewers = 0, answered = {} }
    if code then
      local present = key(uid, 'present')
      if here > 0 then call('HSET', present, a.node, here) else call('HDEL', present, a.node) end
      for node, count in pairs(numbers('HGETALL', present)) do
        if node == a.node or alive[node] then pulse.viewers = pulse.viewers + count end
      end
      for _, cue in ipairs(cues) do pulse.answered[cue] = call('HLEN', key(uid, 'answers:' .. cue)) end
      call('ZADD', ACTIVE, time, code)
      call('HSET', key(uid, 'audience'), time - time % a.step, pulse.viewers)
      call('PUBLISH', key(uid, 'news'), 'pulse\n' .. cjson.encode(pulse))
    end
    pulses[i] = cjson.encode(pulse)
  end
  return list(pulses)
end

function steps.beat(a)
  local time = now()
  call('SETNX', 'sidecue:version', a.version) -- The broker may have come back empty.
  call('ZADD', BEATS, math.floor(time), a.node)
  call('ZREMRANGEBYSCORE', BEATS, '-inf', time - a.forget)
  call('PUBLISH', key(a.node, 'news'), 'beat')
  local seen = numbers('ZRANGEBYSCORE', BEATS, a.since, '+inf', 'WITHSCORES')
  return { string.format('%.3f', time), cjson.encode(seen) }
end

-- False if the asking node is to run the errand itself, and those that follow.
function steps.pass_errand(a)
  local runner = call('GET', key(a.uid, 'runner'))
  if runner == a.node or not exists(a.uid) then return false end
  if runner and now() - (call('ZSCORE', BEATS, runner) or 0) <= a.dead then
    local errand = table.concat({ 'errand', a.node, a.ticket, ARGV[3] }, '\n')
    if call('PUBLISH', key(runner, 'news'), errand) > 0 then return true end
  end
  call('SET', key(a.uid, 'runner'), a.node)
end

function steps.update_show(a)
  if call('HEXISTS', SHOWS, a.show) == 1 then call('HSET', SHOWS, a.show, ARGV[3]) end
end

function steps.delete_show(a)
  if call('HEXISTS', USES, a.show) == 1 then return 0 end
  call('HDEL', SHOWS, a.show)
  call('UNLINK', key(a.show, 'cues'), key(a.show, 'captions'))
  return 1
end

function steps.add_session(a)
  if a.show ~= null and call('HEXISTS', SHOWS, a.show) == 0 then return 0 end
  if call('HSETNX', CODES, a.code, ARGV[3]) == 0 then return 0 end
  call('HSET', UIDS, a.uid, a.code)
  call('ZADD', ACTIVE, a.active, a.code)
  if a.show ~= null then call('HINCRBY', USES, a.show, 1) end
  return 1
end

function steps.sessions(a)
  local found, flat = {}, {}
  if a.code then
    local active = call('ZSCORE', ACTIVE, a.code)
    if active then flat = { a.code, active } end
  else
    flat = call('ZREVRANGEBYSCORE', ACTIVE, a.before - 1, '-inf', 'WITHSCORES', 'LIMIT', a.skip, a.limit)
  end
  for i = 1, #flat, 2 do
    found[#found + 1] = list({ call('HGET', CODES, flat[i]), string.format('%.0f', flat[i + 1]) })
  end
  return list(found)
end

function steps.delete_session(a)
  if call('HDEL', UIDS, a.uid) == 0 then return end
  call('HDEL', CODES, a.code)
  call('ZREM', ACTIVE, a.code)
  if a.show ~= null and call('HINCRBY', USES, a.show, -1) <= 0 then call('HDEL', USES, a.show) end
  for _, cue in ipairs(asked(a.uid)) do
    for _, name in ipairs(QUESTION_KEYS) do call('UNLINK', key(a.uid, name .. cue)) end
  end
  for _, name in ipairs(SESSION_KEYS) do call('UNLINK', key(a.uid, name)) end
  call('PUBLISH', key(a.uid, 'news'), 'gone')
end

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
