// Everything that Lua may call. The build preprocesses this file with MS_CDEF defined, and the library carries the
// text as LuaJIT's cdef. So an api.h includes no system header, and its constants are enums, not macros.
#pragma once

#include "animation/api.h"
#include "asset/api.h"
#include "asset/draco/api.h"
#include "asset/meshopt/api.h"
#include "asset/obj/api.h"
#include "core/api.h"
#include "export/api.h"
#include "gpu/api.h"
#include "light/api.h"
#include "material/api.h"
#include "os/api.h"
#include "os/console/api.h"
#include "os/editor/api.h"
#include "overlay/api.h"
#include "platform/api.h"
#include "program/api.h"
#include "render/api.h"
#include "scene/api.h"
#include "shader/api.h"
#include "shadow/api.h"
