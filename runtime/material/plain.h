// Feeds hand-written GLSL, which reads plain uniforms and uniform blocks where a graph reads the table of values.
// `camera_uniforms` is the view block, and the binding's program is in use.
#pragma once

#include "material/material.h"

// Whether its program reads an object's matrices from uniforms, so that each object needs a draw call.
bool binding_draws_singly(const binding *self);
// Once a draw call: the plain uniforms and shared blocks that changed. A graph's variant has none.
// Returns how many bytes of material values it sent.
size_t binding_send_plain(const binding *self, const ms_pass *pass, const float *camera_uniforms);
// Before each object of a binding that draws singly.
void binding_send_object(const binding *self, const double world[12], const float *camera_uniforms);
// Extends a hash by all that binding_send_plain would send.
uint64_t binding_hash_plain(const binding *self, const ms_pass *pass, const float *camera_uniforms, uint64_t hash);
