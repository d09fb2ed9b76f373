-- The objects that change with where they are seen from. A view lets them, just before it finds what it draws.

local viewDependent = {}

---@type table<ms.Object, fun(object: ms.Object, viewpoint: ms.Viewpoint)>
local adapters = setmetatable({}, { __mode = "k" })

--- Has `adapt` called for each view while the object lives; nil stops that. It must not refer to the object.
---@param object ms.Object
---@param adapt? fun(object: ms.Object, viewpoint: ms.Viewpoint)
function viewDependent.set(object, adapt)
  adapters[object] = adapt
end

---@param root ms.Object
---@param viewpoint ms.Viewpoint
function viewDependent.adapt(root, viewpoint)
  for object, adapt in pairs(adapters) do
    local above = object
    while above and above ~= root do
      above = rawget(above, "_parent")
    end
    if above then
      adapt(object, viewpoint)
    end
  end
end

return viewDependent
