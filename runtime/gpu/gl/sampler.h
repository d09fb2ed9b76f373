// The driver's sampler objects: one for each way of sampling, made on first use and kept.
#pragma once

#include "gpu/api.h"

uint32_t gl_sampler_for(ms_sampler sampler);
