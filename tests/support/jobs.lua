-- What the last render ran.

local renderer = require("moonshade").renderer

local jobs = {}

--- Their names in order, separated by commas.
function jobs.names()
  local names = {}
  for i, job in ipairs(renderer:profile()) do
    names[i] = job.name
  end
  return table.concat(names, ", ")
end

--- The records of those with this name.
function jobs.named(name)
  local found = {}
  for _, job in ipairs(renderer:profile()) do
    found[#found + 1] = job.name == name and job or nil
  end
  return found
end

return jobs
