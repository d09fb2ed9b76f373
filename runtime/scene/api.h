// Objects and their hierarchy. Transforms are doubles that Lua writes in place.
#pragma once

#include "gpu/api.h"
#include "material/api.h"

typedef struct ms_object ms_object;

// Which of the two ways of giving an orientation is up to date.
enum { MS_ORIENTATION_EULER = 1, MS_ORIENTATION_QUATERNION = 2 };

// It never moves, and lasts while anything holds a reference to it or its object. Whoever writes it sets `changed`, and
// the flag of its block, and unsettles it.
typedef struct ms_transform {
  double position[3];
  double rotation[3]; // Euler angles, XYZ
  double scale[3];
  bool changed;
  uint8_t orientation;
  uint16_t block;
  uint32_t settled_depth; // 0 unless it may need unsettling
  double quaternion[4];
} ms_transform;

enum { MS_TOUCH_BLOCKS = 65536 };

bool *ms_touch_flags(void);

// Forgets that the world matrices of the object and of all below it are current.
void ms_transform_unsettle(ms_transform *transform);

// Brings both orientations up to date.
void ms_transform_sync(ms_transform *transform);
// A reference to the transform's object, and its finaliser.
void ms_transform_retain(ms_transform *transform);
void ms_transform_drop(void *transform);

typedef enum ms_object_flag {
  MS_OBJECT_HIDDEN = 1,
  MS_OBJECT_NEVER_CULLED = 2,
  MS_OBJECT_CASTS_SHADOW = 4,
  MS_OBJECT_ORDERS_CHILDREN = 8,  // its render order comes before that of its descendants
  MS_OBJECT_KEEPS_TO_BOUNDS = 16, // even if its material could move it anywhere
} ms_object_flag;

ms_object *ms_object_new(void);
// Small, and reused once the object is gone.
uint32_t ms_object_id(const ms_object *object);
ms_transform *ms_object_transform(ms_object *object);
// Leaves its parent and lets go of its children, geometry and materials.
void ms_object_dispose(ms_object *object);

// Appends it to the parent's children, or with NULL detaches it. Fails if it would be its own ancestor.
bool ms_object_set_parent(ms_object *object, ms_object *parent);
// `ids` has room for all of them.
void ms_object_list_children(const ms_object *object, uint32_t *ids);
// Three rows of four, brought up to date.
const double *ms_object_world(ms_object *object);

void ms_object_set_flag(ms_object *object, ms_object_flag flag, bool on);
// Moves it, and all below it, by this much in the world.
void ms_object_set_shift(ms_object *object, float x, float y);
void ms_object_set_render_order(ms_object *object, double order);
void ms_object_set_layers(ms_object *object, uint32_t mask);
void ms_object_set_traits(ms_object *object, uint16_t traits);

// A range of the geometry's indices with its material. The range is cut to the geometry when it is drawn.
typedef struct ms_part {
  ms_material *material;
  uint32_t first_index, index_count;
} ms_part;

// `geometry` may be NULL, and `count` 0.
void ms_object_set_parts(ms_object *object, ms_geometry *geometry, const ms_part *parts, uint32_t count);

// Rows of four words in the table that shaders read objects' data from. Lua lays them out.
typedef struct ms_rows ms_rows;

// They start as a copy of `kept`, which may be NULL, and then as zeros.
ms_rows *ms_rows_new(uint32_t count, const ms_rows *kept);
uint32_t ms_rows_address(const ms_rows *rows);
void ms_rows_set(ms_rows *rows, uint32_t word, float value);
void ms_rows_set_integer(ms_rows *rows, uint32_t word, int32_t value);
// Writes the address of other rows to a word, and holds on to them until that word is linked again.
void ms_rows_link(ms_rows *rows, uint32_t word, ms_rows *target);
// Writes packed vectors of `size` components to every `stride`-th row.
void ms_rows_set_vectors(ms_rows *rows, uint32_t row, uint32_t stride, const float *vectors, uint32_t size,
                         uint32_t count);
// Valid until more rows are made.
const float *ms_rows_read(const ms_rows *rows);

// Lays a geometry out in rows for one of the wide primitives, until it changes. `data` is what it was last given.
bool ms_geometry_add_strokes(ms_geometry *geometry, const ms_geometry_data *data, ms_primitive primitive);
bool ms_geometry_has_strokes(const ms_geometry *geometry, ms_primitive primitive);

// An instance is a matrix. A member of a batch is a matrix, a colour and its own index.
enum { MS_INSTANCE_ROWS = 3, MS_MEMBER_ROWS = 5 };

// The words of a header that link to its instances' colours, its morph weights and its morph targets.
enum { MS_HEADER_COLORS = 1, MS_HEADER_WEIGHTS = 2, MS_HEADER_TARGETS = 4 };

// The rows whose address the object's shaders are given.
void ms_object_set_header(ms_object *object, ms_rows *header);
// Draws the object `count` times, with a matrix each unless `matrices` is NULL.
void ms_object_repeat(ms_object *object, uint32_t count, ms_rows *matrices);
// The first word of the buffer `counter` says how many of those are drawn, and is at most their number. NULL draws all.
void ms_object_set_counter(ms_object *object, ms_texture *counter);
// Makes the object a batch, which draws its members in place of a geometry of its own.
void ms_object_set_member_rows(ms_object *object, ms_rows *rows);
// `index` is at most the number of members. With a NULL geometry the member is not drawn.
void ms_object_set_member(ms_object *object, uint32_t index, ms_geometry *geometry);
// Places an instance or a member, by three rows of four.
void ms_object_place(ms_object *object, uint32_t index, const double *matrix);
void ms_transform_compose(const ms_transform *transform, double *matrix);

// For an object whose shader makes its shape: the `min` and `max` of a box, in place of its geometry's bounds. Call it
// again after any change to the object's rows; NULL keeps the box.
void ms_object_set_bounds(ms_object *object, const ms_bounds *box);
// How far morph targets may move a vertex.
void ms_object_set_reach(ms_object *object, float reach);
// Each bone's `rest` matrix, of three rows, takes a vertex into the bone's space. `rows` receives a matrix a bone,
// within the object's space. With no bones the object is no longer skinned.
void ms_object_set_skin(ms_object *object, ms_object **bones, const double *rest, uint32_t count, ms_rows *rows);
// Brings the bones' rows up to date, as drawing does, and gives the matrix that the posed vertices are drawn through.
// That is its world matrix, unless it is skinned and its own scale flattens it.
const double *ms_object_pose(ms_object *object);

// Makes the object clip all below it, or with NULL stops that. The draw list writes the address of the next such
// object above it to the row's last word, or -1.
void ms_object_set_clipping(ms_object *object, ms_rows *row);

// Where a view is seen from, and what part of its target it covers.
typedef struct ms_viewpoint {
  double world[12];      // three rows, with no scale
  double projection[16]; // column by column
  double near, far;
  int32_t viewport[4]; // x, y, width and height, from the bottom-left
  uint32_t layers;
  bool is_clipped;      // the near plane is turned to lie in `clip_plane`
  double clip_plane[4]; // in the world; the side that its normal points to is kept
} ms_viewpoint;

// Puts it where the camera is.
void ms_viewpoint_place(ms_viewpoint *viewpoint, ms_object *camera);
// Makes it the image of another in the mirror's xy plane, with left and right exchanged, but for its viewport.
// Returns whether the other sees the mirror's front, which +z points out of.
bool ms_viewpoint_reflect(ms_viewpoint *viewpoint, const ms_viewpoint *seen_from, ms_object *mirror);
