-- The tables of the two public modules, which init.lua and nodes.lua fill. Scripts can write into them too, and a
-- reload undoes that.
return { ms = {}, N = {} }
