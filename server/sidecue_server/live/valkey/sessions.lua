-- Shows, sessions and nodes.

local function mark_active(uid, time)
  local code = uid ~= null and call('HGET', UIDS, uid)
  if code then call('ZADD', ACTIVE, 'GT', time, code) end
end

-- Nil if there are none.
local function arrivals(uid, most)
  local newest, names = call('LRANGE', key(uid, 'order'), -2 * most, -1), {}
  for i = #newest, 1, -1 do
    if newest[i] ~= '' and #names < most then names[#names + 1] = call('HGET', key(uid, 'names'), newest[i]) end
  end
  return names[1] and names
end

function steps.report(a)
  local time, pulses = math.floor(now()), {}
  local alive = numbers('ZRANGEBYSCORE', BEATS, time - a.dead, '+inf', 'WITHSCORES')
  for i, row in ipairs(a.reports) do
    local uid, here, cues, series = unpack(row)
    local code, pulse = call('HGET', UIDS, uid), { viewers = 0, answered = {} }
    if code then
      local present = key(uid, 'present')
      if here > 0 then call('HSET', present, a.node, here) else call('HDEL', present, a.node) end
      for node, count in pairs(numbers('HGETALL', present)) do
        if node == a.node or alive[node] then pulse.viewers = pulse.viewers + count end
      end
      for _, cue in ipairs(cues) do pulse.answered[cue] = call('HLEN', key(uid, 'answers:' .. cue)) end
      pulse.players, pulse.arrivals = players(uid), arrivals(uid, a.arrivals)
      mark_active(uid, time)
      mark_active(series, time)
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

function steps.put_show_part(a)
  if call('HEXISTS', SHOWS, a.show) == 1 then call('SET', key(a.show, a.part), ARGV[3]) end
end

function steps.delete_show(a)
  if call('HEXISTS', USES, a.show) == 1 then return 0 end
  call('HDEL', SHOWS, a.show)
  call('UNLINK', key(a.show, 'cues'), key(a.show, 'captions'), key(a.show, 'fingerprint'))
  return 1
end

function steps.add_session(a)
  if a.show ~= null and call('HEXISTS', SHOWS, a.show) == 0 then return 0 end
  if a.series ~= null and not exists(a.series) then return 0 end
  if call('HSETNX', CODES, a.code, ARGV[3]) == 0 then return 0 end
  call('HSET', UIDS, a.uid, a.code)
  mark_active(a.uid, a.active)
  mark_active(a.series, a.active)
  for _, name in ipairs(a.groups) do call('SADD', group_key(name), a.code) end
  if a.show ~= null then call('HINCRBY', USES, a.show, 1) end
  return 1
end

function steps.sessions(a)
  local found, flat = {}, {}
  if a.code or a.group then
    for _, code in ipairs(a.code and { a.code } or call('SMEMBERS', group_key(a.group))) do
      local active = call('ZSCORE', ACTIVE, code)
      if active then flat[#flat + 1], flat[#flat + 2] = code, active end
    end
  else
    flat = call('ZREVRANGEBYSCORE', ACTIVE, a.before, '-inf', 'WITHSCORES', 'LIMIT', a.skip, a.limit)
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
  for _, name in ipairs(a.groups) do call('SREM', group_key(name), a.code) end
  for _, team in ipairs(call('HKEYS', key(a.uid, 'teams'))) do call('UNLINK', key(a.uid, 'team:' .. team)) end
  for _, name in ipairs(SESSION_KEYS) do call('UNLINK', key(a.uid, name)) end
  call('PUBLISH', key(a.uid, 'news'), 'gone')
end

function steps.keep_figures(a)
  if exists(a.uid) then call('HSET', key(a.uid, 'figures'), a.episode, ARGV[3]) end
end

function steps.swap_metrics(a)
  local all, others = key(a.server, 'metrics'), {}
  call('HSET', all, a.node, ARGV[3])
  call('PEXPIRE', all, a.dead)
  for _, node in ipairs(call('HKEYS', all)) do
    if now() - (call('ZSCORE', BEATS, node) or 0) > a.dead then
      call('HDEL', all, node)
    elseif node ~= a.node then
      others[#others + 1] = call('HGET', all, node)
    end
  end
  return others
end
