-- Viewers, their answers and their teams. A viewer who was removed has an empty name.

local function viewer_record(uid, viewer)
  local name = call('HGET', key(uid, 'names'), viewer)
  if not name then return 'null' end
  local answers = {}
  for _, cue in ipairs(asked(uid)) do
    local answer = call('HGET', key(uid, 'answers:' .. cue), viewer)
    if answer then answers[cue] = cjson.decode(answer) end
  end
  local record = cjson.encode({
    id = viewer, name = name, removed = name == '', answers = answers,
    score = tonumber(call('HGET', key(uid, 'scores'), viewer)), team = call('HGET', key(uid, 'team-of'), viewer) or nil,
  })
  return '{"lag":' .. (call('HGET', key(uid, 'lags'), viewer) or '[]') .. ',' .. record:sub(2)
end

local function players(uid) return call('HLEN', key(uid, 'names')) - call('SCARD', key(uid, 'removed')) end

local function leader(uid, viewer)
  local score = tonumber(call('HGET', key(uid, 'scores'), viewer)) or 0
  return cjson.encode({ viewer, call('HGET', key(uid, 'names'), viewer) or '', score })
end

-- Each group is of viewers who gave the same answer. Returns for each those for whom it does not stand, and what does.
function steps.add_answers(groups)
  local is_open = once(function(uid, cue)
    if not exists(uid) or call('SISMEMBER', key(uid, 'settled'), cue) == 1 then return false end
    call('SADD', key(uid, 'asked'), cue)
    return true
  end)
  local exceptions = {}
  for number, group in ipairs(groups) do
    local uid, cue, choice, points, viewers, seq = unpack(group)
    local answers, answer, worth = key(uid, 'answers:' .. cue), '[' .. choice .. ',' .. points .. ']', tostring(points)
    local open, all_play = is_open(uid, cue), call('XLEN', key(uid, 'log')) == seq
    local names = all_play or call('HMGET', key(uid, 'names'), unpack(viewers))
    local given, scorers, others, size = {}, {}, {}, 0
    for i, earlier in ipairs(call('HMGET', answers, unpack(viewers))) do
      if open and not earlier and (all_play or names[i] and names[i] ~= '') then
        size = size + 2
        given[size - 1], given[size], scorers[size - 1], scorers[size] = viewers[i], answer, viewers[i], worth
      else
        others[#others + 1] = cjson.encode(viewers[i]) .. ':' .. (earlier or 'null')
      end
    end
    exceptions[number] = '{' .. table.concat(others, ',') .. '}'
    if size > 0 then
      call('HSET', answers, unpack(given))
      call('HINCRBY', key(uid, 'counts:' .. cue), choice % TALLIES, size / 2)
      if points > 0 then call('RPUSH', key(uid, 'scorers:' .. cue), unpack(scorers)) end
    end
  end
  return list(exceptions)
end

local function push(items, first, second)
  items[#items + 1] = first
  items[#items + 1] = second
end

-- A call costs more than what it stores, so each session's newcomers are stored together.
function steps.add_viewers(rows)
  local sessions, admissions = {}, {}
  for i, row in ipairs(rows) do
    local uid, capacity, viewer, name, lag, known, returning = unpack(row)
    local new = sessions[uid] or {
      players = exists(uid) and players(uid) or math.huge, taken = key(uid, 'taken'),
      has = {}, names = {}, order = {}, lags = {}, returning = {},
    }
    sessions[uid] = new
    if known and (new.has[viewer] or call('HEXISTS', key(uid, 'names'), viewer) == 1) then
      admissions[i] = 'joined'
    elseif new.players >= capacity then
      admissions[i] = 'full'
    elseif not known and call('SADD', new.taken, name:lower()) == 0 then
      admissions[i] = 'taken'
    else
      admissions[i], new.players, new.has[viewer] = 'joined', new.players + 1, true
      push(new.names, viewer, name)
      push(new.order, viewer)
      if lag[1] > 0 then push(new.lags, viewer, '[' .. lag[1] .. ']') end
      if returning then push(new.returning, viewer) end
    end
  end
  for uid, new in pairs(sessions) do
    for name, command in pairs({ names = 'HSET', order = 'RPUSH', lags = 'HSET', returning = 'SADD' }) do
      if new[name][1] then call(command, key(uid, name), unpack(new[name])) end
    end
  end
  return cjson.encode(admissions)
end

function steps.find_viewers(rows)
  local found = {}
  for i, row in ipairs(rows) do found[i] = viewer_record(row[1], row[2]) end
  return list(found)
end

function steps.viewers(a)
  local page, found = call('LRANGE', key(a.uid, 'order'), a.first, a.last), {}
  for _, viewer in ipairs(page) do
    if viewer ~= '' then found[#found + 1] = viewer_record(a.uid, viewer) end
  end
  return list({ #page, list(found) })
end

function steps.leaders(uid)
  local top = {}
  for i, row in ipairs(read_best(uid)) do top[i] = leader(uid, row[1]) end
  return '{"top":' .. list(top) .. ',"players":' .. players(uid) .. '}'
end

function steps.set_lags(rows)
  for _, row in ipairs(rows) do
    local uid, viewer, lag = unpack(row)
    if (call('HGET', key(uid, 'names'), viewer) or '') ~= '' then call('HSET', key(uid, 'lags'), viewer, lag) end
  end
end

function steps.rename(a)
  for i, uid in ipairs(a.uids) do
    local old = call('HGET', key(uid, 'names'), a.viewer) or ''
    if i == 1 and old ~= '' and old:lower() ~= a.name:lower() then
      if call('SADD', key(uid, 'taken'), a.name:lower()) == 0 then return 0 end
      call('SREM', key(uid, 'taken'), old:lower())
    end
    if old ~= '' then
      call('HSET', key(uid, 'names'), a.viewer, a.name)
      call('PUBLISH', key(uid, 'news'), 'renamed\n' .. a.viewer)
    end
  end
  return 1
end

function steps.set_team(a)
  if (call('HGET', key(a.uid, 'names'), a.viewer) or '') == '' then return false end
  if a.team == call('HGET', key(a.uid, 'team-of'), a.viewer) then return 'joined' end
  if a.name ~= null then
    call('HSET', key(a.uid, 'founded'), a.viewer, table.concat(founded(a.uid, a.viewer), ' ') .. ' ' .. a.team)
    call('HSET', key(a.uid, 'teams'), a.team, a.name)
  end
  if a.team ~= null then
    if call('HEXISTS', key(a.uid, 'teams'), a.team) == 0 then return false end
    if call('SCARD', key(a.uid, 'team:' .. a.team)) >= a.most then return 'full' end
  end
  leave_team(a.uid, a.viewer)
  if a.team ~= null then
    call('HSET', key(a.uid, 'team-of'), a.viewer, a.team)
    call('SADD', key(a.uid, 'team:' .. a.team), a.viewer)
  end
  return 'joined'
end

function steps.team(a)
  local name, members = call('HGET', key(a.uid, 'teams'), a.team), {}
  if not name then return false end
  for i, viewer in ipairs(call('SMEMBERS', key(a.uid, 'team:' .. a.team))) do members[i] = leader(a.uid, viewer) end
  return '{"members":' .. list(members) .. ',' .. cjson.encode({ id = a.team, name = name }):sub(2)
end
