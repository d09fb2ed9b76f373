// The live loop's sleep.
#pragma once

#include "os/api.h"

// From now on ms_wait also ends when this descriptor can be read.
void platform_wait_also_for(int descriptor);
