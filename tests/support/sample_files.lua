-- A sound file of each text format, with the files that it names, by their paths in one folder.

local files = {}

files["picture.tga"] = "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\24\0\255\255\0"
files["picture.tga.meta"] =
  '{ "uuid": "picture-id", "subMetas": { "6c48a": { "userData": { "wrapModeS": "repeat" } } } }'
files["sign.effect.meta"] = '{ "uuid": "effect-id" }'
files["chunks/order.chunk"] = "#pragma define ORDERED(c) c.ORDER\n"

files["look.cube"] = [[
TITLE "Turn" # red becomes green
LUT_3D_SIZE 2
DOMAIN_MIN 0 0 0
DOMAIN_MAX 1 1 1

0 0 0
0 1 0
0 0 1
0 1 1
1 0 0
1 1 0
1 0 1
1.0 1.0 1e0
]]

files["sign.effect"] = [[
// A banner, which is no part of any block.
CCEffect %{
  techniques:
  - name: opaque
    passes:
    - vert: sign-vs:vert
      frag: sign-fs:frag
      properties: &props
        ink: { value: [1, 0, 0, 1], linear: true, editor: { type: color } }
        gain: { value: 1, target: params.y }
        picture: { value: white }
    - vert: shadow-vs:vert
      frag: shadow-fs:frag
      phase: shadow-caster
  - name: layered
    passes:
    - { vert: shadow-vs:vert, frag: shadow-fs:frag, phase: forward-add }
    - vert: legacy/main-functions/general-vs:vert
      frag: sign-fs:frag
      properties: *props
    - vert: sign-vs:vert
      frag: sign-fs:frag
      propertyIndex: 1
      depthStencilState: { depthFunc: always }
      blendState:
        targets:
        - { blend: true, blendSrc: one, blendDst: one }
}%

CCProgram shared %{
  layout(set = 1, binding = 0) uniform Constants {
    vec4 ink;
    #if USE_PICTURE
      vec4 unused;
    #endif
    vec4 params;
  };
}%

CCProgram sign-vs %{
  precision highp float;
  #include <legacy/input-standard>
  #include <builtin/uniforms/cc-global>
  #include <legacy/local-batch>
  out vec2 v_uv;
  vec4 vert () {
    StandardVertInput In;
    CCVertInput(In);
    mat4 world, forNormals;
    CCGetWorldMatrixFull(world, forNormals);
    v_uv = a_texCoord;
    CC_TRANSFER_FOG(world * In.position);
    return cc_matProj * cc_matView * world * In.position;
  }
}%

CCProgram sign-fs %{
  #include <shared>
  #include <shared>
  #include <legacy/output>
  #include "./chunks/order"
  #pragma define-meta ORDER options([rgba, bgra])
  in vec2 v_uv;
  #if USE_PICTURE
    uniform sampler2D picture;
  #endif
  vec4 frag () {
    vec4 color = ORDERED(ink) * params.y;
    #if USE_PICTURE
      color *= texture(picture, v_uv);
    #endif
    color.g += cc_nearFar.y == 10.0 && cc_cameraPos.z == 5.0 && cc_screenSize.x == 64.0 ? 0.0 : 1.0;
    CC_APPLY_FOG(color);
    return CCFragOutput(color);
  }
}%
]]

files["sign.mtl"] = [[{
  "__type__": "cc.Material",
  "_effectAsset": { "__uuid__": "effect-id" },
  "_techIdx": 1,
  "_defines": [{}, { "USE_PICTURE": true, "USE_INSTANCING": true, "GONE": false }],
  "_states": [{}, {}, { "blendState": { "targets": [{ "blendSrc": 6 }] } }],
  "_props": [{}, {
    "ink": { "__type__": "cc.Color", "r": 255, "g": 180, "b": 255, "a": 255 },
    "gain": 0.5,
    "picture": { "__uuid__": "picture-id@6c48a" }
  }]
}]]

files["toy.frag"] = [[
#version 300 es
precision highp float;
#iChannel0 "file://picture.tga"
#iChannel0::WrapMode "Mirror"
#iChannel0::MinFilter "LinearMipMapLinear"
#iChannel1 "file://buffer.glsl"
#iChannel2 "keyboard"
#iKeyboard
#iUniform float speed = 1.0 in { 0.0, 5.0 } step 0.5
#iUniform color3 tint = color3(1.0, 0.5, 0.25)
#include "common.glsl"
struct Ray { vec3 from, to[2]; };
/* Variables
   start at zero. */
void split(in float x, out float whole, inout vec2 buffer) { whole += floor(x); }
void mainImage(out vec4 color, in vec2 pixel) {
  Ray ray;
  float a, b = TWICE(speed), c[2]; // a comment
  for (int i; i < 2; i++) split(b, a, pixel);
  color += texture(iChannel0, pixel) + texture(iChannel1, ray.from.xy) + vec4(tint, isKeyDown(Key_A));
}
]]

files["buffer.glsl"] = [[
#iChannel0 "self"
#iChannel0::MagFilter "Nearest"
uniform float iTime;
void main() { gl_FragColor = texture2D(iChannel0, vec2(iTime)) + 0.25; }
]]

files["common.glsl"] = [[
#ifndef TWICE
#  define TWICE(x) \
     ((x) * 2.0)
#endif
]]

files["shader.frag"] = [[
#extension GL_OES_standard_derivatives : enable
#include "common.glsl"
#define COUNT 2
struct Lamp { vec3 color; float power; };
uniform Lamp lamps[COUNT];
uniform highp float gain, steps[3];
uniform vec2 shift = vec2(0.5, 1.0);
uniform sampler2D picture; /* none is given */
layout(std140) uniform Block { mat3 turn; };
varying vec2 place;
void main() {
#if defined(ON) && COUNT > 1
  gl_FragColor = texture2D(picture, place + shift) * TWICE(gain) + vec4(turn * lamps[1].color, steps[2]);
#else
  discard;
#endif
}
]]

files["shader.vert"] = [[
attribute float lift;
varying vec2 place;
void main() {
  place = uv; // and so on
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position + normal * lift, 1.0);
}
]]

files["function.glsl"] = [[
#define HALF 0.5
const float GAIN = 2.0; // a comment
float helper(float x) { return x * GAIN; }
/* The last is the one that is called. */
highp vec3 shade(const in vec2 place, float gain) {
  return vec3(place, helper(gain) * HALF);
}
]]

files["model.obj"] = [[
# A comment
mtllib paints.mtl
o quad
v -0.5 -0.5 0 1 0 0
v 0.5 -0.5 0 0 1 0
v 0.5 0.5 0 0 0 1
v 0 0.1 0 1 1 1
v -0.5 0.5 1e-3 \
  1 1 0
vt 0 0
vt 1 0,5
vn 0 0 1
usemtl my paint
s 1
f 1/1/1 2/2/1 3/1/1 4/2/1 5/1/1
usemtl plain
s off
f -1//1 -2//1 -3//1
g edges
f 1/1 2/2 3/1
l 1 2 3
p 4
]]

files["paints.mtl"] = [[
newmtl my paint
Kd 1 0.5 0.25
Ks 0.5
Ke 0 0 0
Ns 30
d 0.5
map_Kd -s 2 2 1 -o 0.5 0 -clamp on picture.tga
map_d picture.tga
bump -bm 0.5 "C:\Art\Picture.TGA"
disp -mm 0.1 2 picture.tga

newmtl plain
Tr 0.25
illum 2
]]

files["model.gltf"] = [[{
  "asset": { "version": "2.0" },
  "scenes": [{ "nodes": [0] }],
  "nodes": [{ "name": "red", "mesh": 0, "children": [1] }, { "camera": 0, "translation": [0, 0, 3] }],
  "cameras": [{ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.1 } }],
  "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
  "materials": [{
    "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } },
    "extensions": { "KHR_materials_unlit": {} }
  }],
  "textures": [{ "source": 0 }],
  "images": [{ "uri": "pictur%65.tga" }],
  "animations": [{
    "samplers": [{ "input": 1, "output": 0 }],
    "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }]
  }],
  "accessors": [
    { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" },
    { "bufferView": 0, "byteOffset": 4, "componentType": 5126, "count": 3, "type": "SCALAR" }
  ],
  "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
  "buffers": [{
    "byteLength": 36,
    "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"
  }]
}]]

return files
