-- Commits transactions, each whole or not at all. For each it returns 1, or 0 if an expectation
-- does not hold, or Redis's error.
--
-- Each argument is a transaction: the count of its keys, which follow those of the one before in
-- KEYS, and then its steps. A step is its verb, its key's place, the count of the other keys that
-- follow that one, and the lengths of a name and a value, followed by those two. Expectations come
-- before writes, so a failed one changes nothing.
local EXPECT, EXPECT_ABSENT, PUT, UNSET, DROP, DROP_IF_UNUSED, ADD, REMOVE, NOTIFY =
  1, 2, 3, 4, 5, 6, 7, 8, 9
local STAMP, UNSTAMP = 10, 11
local call, decode, sub = redis.call, struct.unpack, string.sub

local function commit(steps, at, keys_before)
  local old_member
  while at <= #steps do
    local verb, place, others, name_length, value_length, name_at = decode('>BI4I4I4I4', steps, at)
    local value_at = name_at + name_length
    at = value_at + value_length
    place = keys_before + place
    local key = KEYS[place]
    local name, value = sub(steps, name_at, value_at - 1), sub(steps, value_at, at - 1)

    if verb == PUT then
      call('HSET', key, name, value)
    elseif verb == EXPECT then
      if call('HGET', key, name) ~= value then return 0 end
    elseif verb == EXPECT_ABSENT then
      if call('HEXISTS', key, name) == 1 then return 0 end
    elseif verb == NOTIFY then
      -- An ACL that denies the channel must not stop the commit: watchers also poll.
      redis.pcall('PUBLISH', key, value)
    elseif verb == STAMP then
      local found, position = call('HMGET', key, 'last', name), value
      local last, old = found[1], found[2]
      if not last then
        call('HSET', key, 'epoch', table.concat(call('TIME'), '.'))
      elseif last >= position then
        position = string.format('%017.0f', last + 1)
      end
      call('HSET', key, 'last', position, name, position)
      local member = position .. ':' .. name
      old_member = old and old .. ':' .. name
      for index = place + 1, place + others do
        -- In this order, an index of one member is not deleted and made again.
        call('ZADD', KEYS[index], '0', member)
        if old then call('ZREM', KEYS[index], old_member) end
      end
    elseif verb == ADD then
      call('ZADD', key, '0', name)
    elseif verb == REMOVE then
      call('ZREM', key, name)
    elseif verb == UNSTAMP then
      if old_member then call('ZREM', key, old_member) end
    elseif verb == UNSET then
      call('HDEL', key, name)
    elseif verb == DROP then
      call('UNLINK', key)
    elseif verb == DROP_IF_UNUSED then
      if call('EXISTS', KEYS[place + 1]) == 0 then call('UNLINK', key) end
    end
  end
  return 1
end

local outcomes, keys_before = {}, 0
for number, transaction in ipairs(ARGV) do
  local key_count, at = decode('>I4', transaction)
  local ran, outcome = pcall(commit, transaction, at, keys_before)
  outcomes[number] = (ran or type(outcome) == 'table') and outcome or redis.error_reply(outcome)
  keys_before = keys_before + key_count
end
return outcomes
