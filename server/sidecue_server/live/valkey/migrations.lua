-- From version 1 to 2, a session at a time. Several nodes may try at once, and one that is cut short can be repeated.
local MIGRATED = 'sidecue:migrated'

-- The log stops naming viewers. Returns the time of its last event.
local function rewrite_log(log)
  local entries, at = call('XRANGE', log, '-', '+'), 0
  call('DEL', log)
  for _, entry in ipairs(entries) do
    local event, standings = entry[2][2], entry[2][4]
    at = event:match('"at":([^,}]+)')
    if cjson.decode(event).type == 'Removed' then event = '{"type":"Erased","at":' .. at .. ',"hints":[]}' end
    if standings ~= '' then
      local known = cjson.decode(standings)
      standings = cjson.encode({ counts = known.counts, histogram = known.histogram })
    end
    call('XADD', log, entry[1], 'event', event, 'standings', standings)
  end
  return at
end

function steps.migrate_session(a)
  if call('GET', 'sidecue:version') ~= '1' or not exists(a.uid) or call('SADD', MIGRATED, a.uid) == 0 then return end
  for _, name in ipairs(a.groups) do call('SADD', group_key(name), a.code) end
  local log, removed = key(a.uid, 'log'), call('SMEMBERS', key(a.uid, 'removed'))
  local at = rewrite_log(log)
  if removed[1] then
    call('DEL', key(a.uid, 'removed')) -- It could hold viewers who never were.
    local event, standings = '{"type":"Erased","at":' .. at .. ',"hints":[]}', erase(a.uid, removed, true)
    call('XADD', log, '0-' .. (call('XLEN', log) + 1), 'event', event, 'standings', standings)
  end
  for _, name in ipairs(call('HVALS', key(a.uid, 'names'))) do
    if name ~= '' then call('SADD', key(a.uid, 'taken'), name:lower()) end
  end
end

function steps.finish_migration(version)
  call('SET', 'sidecue:version', version)
  call('DEL', MIGRATED)
end
