-- Some fields hold a script's own table, such as a list of planes, so that writing into it works as anyone would
-- expect. Such tables are read again before each render.

local polling = {}

---@type table<string, table<table, fun(subject: table)>>
local byTopic = {}

--- Has `read(subject)` called before each render while the subject lives; nil stops that.
--- The function must not refer to the subject, or it would never be collected.
---@param subject table
---@param topic string a subject has one reader for each
---@param read? fun(subject: table)
function polling.set(subject, topic, read)
  if read and not byTopic[topic] then
    byTopic[topic] = setmetatable({}, { __mode = "k" })
  end
  if byTopic[topic] then
    byTopic[topic][subject] = read
  end
end

--- Calls the readers of one topic.
---@param topic string
function polling.runTopic(topic)
  if byTopic[topic] then
    for subject, read in pairs(byTopic[topic]) do
      read(subject)
    end
  end
end

--- Calls every reader.
function polling.run()
  for topic in pairs(byTopic) do
    polling.runTopic(topic)
  end
end

return polling
