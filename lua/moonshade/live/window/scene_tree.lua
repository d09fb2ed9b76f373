-- The scene's objects in the panel, and the fields of the one that is chosen.

local class = require("moonshade.base.class")
local fieldRows = require("moonshade.live.window.field_rows")
local native = require("moonshade.native")
local sheet = require("moonshade.live.window.sheet")
local UI = native.plugin("overlay")

local sceneTree = {}

local ROW, INDENT, MOST_INDENTS = 20, 12, 10

-- How many of an object's children are listed at first. A click on the rest doubles it.
local PAGE = 20

--- By an object's path of places from the root, which a reload keeps: how many children it lists, if it is open.
---@type table<string, integer>
local listed = { [""] = PAGE }

---@type string?
local chosen

---@param object any
---@param path string
---@param x number
---@param hasChildren boolean
local function layOutRow(object, path, x, hasChildren)
  local area = sheet.add(ROW)
  if chosen == path or area.is_hovered then
    sheet.box(0, 0, area.width, ROW, chosen == path and sheet.LIT_SLATE or sheet.SLATE)
  end
  if hasChildren then
    UI.ms_overlay_draw_arrow(x + 2, 2, listed[path] ~= nil)
  end
  local kind, name = assert(class.of(object)).name, object.name or ""
  local taken =
    sheet.text(x + 18, 2, area.width - x - 20, name ~= "" and name or kind, object.visible and sheet.PLAIN or sheet.DIM)
  if name ~= "" and area.width - x - taken > 70 then
    sheet.text(x + taken + 26, 2, area.width - x - taken - 30, kind, sheet.DIM, sheet.RIGHT)
  end
  if area.is_clicked and hasChildren and area.mouse_x < x + 18 then
    listed[path] = not listed[path] and PAGE or nil
  elseif area.is_clicked then
    chosen = chosen ~= path and path or nil
  end
end

---@param object any
---@param path string
---@param depth integer
local function layOutBranch(object, path, depth)
  local x, children = math.min(depth, MOST_INDENTS) * INDENT, object.children
  layOutRow(object, path, x, children[1] ~= nil)
  if chosen == path then
    sheet.add(6)
    fieldRows.layOut(object)
  end
  for place = 1, math.min(#children, listed[path] or 0) do
    layOutBranch(children[place], path .. "/" .. place, depth + 1)
  end
  if listed[path] and #children > listed[path] then
    local area = sheet.add(ROW)
    local words = ("and %d more"):format(#children - listed[path])
    sheet.text(x + INDENT + 18, 2, area.width, words, area.is_hovered and sheet.ACCENT or sheet.DIM)
    listed[path] = listed[path] * (area.is_clicked and 2 or 1)
  end
end

---@param scene any
function sceneTree.layOut(scene)
  layOutBranch(scene, "", 0)
  sheet.add(5)
end

return sceneTree
