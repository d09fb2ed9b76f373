-- The least that ms.load takes.
return { output = require("moonshade.nodes").vec4(1) }
