// 64-bit hashes. The caches take equal hashes for equal things.
#pragma once

#include "core/api.h"

// Pass an earlier hash as the seed to extend it.
uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);
uint64_t hash_string(const char *text, uint64_t seed);

// Extends a hash by one number, in a few instructions. The constants are SplitMix64's (Steele, Lea and Flood, 2014).
static inline uint64_t hash_mix(uint64_t hash, uint64_t number) {
  hash = (hash ^ hash >> 30U) * 0xBF58476D1CE4E5B9U + number + 0x9E3779B97F4A7C15U;
  hash = (hash ^ hash >> 27U) * 0x94D049BB133111EBU;
  return hash ^ hash >> 31U;
}
