// World matrices, and the order in which a hierarchy is walked.
#include "scene/outline.h"
#include "scene/transform.h"

#include "support.h"

#include <cglm/cglm.h>

static ARRAY(ms_object *) made;

static ms_object *child_of(ms_object *parent) {
  ms_object *object = ms_object_new();
  ARRAY_PUSH(made, object);
  assert_true(ms_object_set_parent(object, parent));
  return object;
}

static int release_all(void **state) {
  (void)state;
  while (made.count > 0) {
    resource_release(made.items[--made.count]);
  }
  return 0;
}

// Also multiplies `product` by the same placement, as cglm makes it.
static void place(ms_object *object, vec3 position, vec3 angles, vec3 scale, mat4 product) {
  ms_transform *transform = ms_object_transform(object);
  for (int i = 0; i < 3; i++) {
    transform->position[i] = position[i];
    transform->rotation[i] = angles[i];
    transform->scale[i] = scale[i];
  }
  transform->changed = true;
  glm_translate(product, position);
  glm_rotate_x(product, angles[0], product);
  glm_rotate_y(product, angles[1], product);
  glm_rotate_z(product, angles[2], product);
  glm_scale(product, scale);
}

static void assert_world(ms_object *object, mat4 expected) {
  const double *world = ms_object_world(object);
  for (int i = 0; i < 12; i++) {
    assert_float_equal(world[i], expected[i % 4][i / 4], 1e-4);
  }
}

static void a_world_matrix_is_the_product_of_the_placements_above_it(void **state) {
  (void)state;
  mat4 expected = GLM_MAT4_IDENTITY_INIT;
  ms_object *parent = child_of(NULL);
  ms_object *child = child_of(parent);
  place(parent, (vec3){1, 2, 3}, (vec3){0.3F, -1, 2}, (vec3){2, -3, 1}, expected);
  place(child, (vec3){-4, 0, 1}, (vec3){1, 0.5F, 0}, (vec3){1, 1, 5}, expected);
  assert_world(child, expected);
  assert_true(child->mirrored);
  for (int axis = 0; axis < 3; axis++) {
    assert_true(glm_vec3_norm(expected[axis]) <= child->world_scale);
  }

  ms_transform_sync(&child->transform);
  child->transform.orientation = MS_ORIENTATION_QUATERNION;
  child->transform.changed = true;
  assert_world(child, expected);
}

static void only_what_moved_and_what_is_below_it_is_computed_again(void **state) {
  (void)state;
  ms_object *root = child_of(NULL);
  ms_object *moved = child_of(root);
  ms_object *leaf = child_of(moved);
  ms_object_world(leaf);
  uint32_t root_version = root->world_version;
  uint32_t leaf_version = leaf->world_version;
  moved->transform.position[0] = 4;
  moved->transform.changed = true;
  assert_float_equal(ms_object_world(leaf)[3], 4, 0);
  assert_int_not_equal(leaf->world_version, leaf_version);
  leaf_version = leaf->world_version;
  ms_object_world(leaf);
  assert_int_equal(root->world_version, root_version);
  assert_int_equal(leaf->world_version, leaf_version);
}

static void assert_walk(ms_object *root, bool with_hidden, ms_object *const *expected, size_t count) {
  const outline *walked = outline_of(root, with_hidden);
  assert_int_equal(walked->entries.count, count);
  for (size_t i = 0; i < count; i++) {
    assert_ptr_equal(walked->entries.items[i].object, expected[i]);
  }
}

static void an_outline_lists_parents_first_and_follows_changes(void **state) {
  (void)state;
  ms_object *root = child_of(NULL);
  ms_object *first = child_of(root);
  ms_object *second = child_of(root);
  ms_object *leaf = child_of(first);
  assert_walk(root, false, (ms_object *[]){root, first, leaf, second}, 4);
  assert_walk(first, false, (ms_object *[]){first, leaf}, 2);
  ms_object_set_flag(first, MS_OBJECT_HIDDEN, true);
  assert_walk(root, false, (ms_object *[]){root, second}, 2);
  assert_walk(first, false, NULL, 0);
  assert_false(ms_object_set_parent(root, leaf));
  assert_true(ms_object_set_parent(first, second));
  assert_walk(root, true, (ms_object *[]){root, second, first, leaf}, 4);
}

static void ranks_follow_the_nearest_group_and_then_the_object(void **state) {
  (void)state;
  ms_object *root = child_of(NULL);
  ms_object *group = child_of(root);
  ms_object_set_flag(group, MS_OBJECT_ORDERS_CHILDREN, true);
  ms_object_set_render_order(group, 1);
  ms_object_set_render_order(child_of(group), -50);
  ms_object_set_render_order(child_of(root), 99);
  ms_object_set_render_order(child_of(root), -0.5);
  ms_object_set_render_order(child_of(root), 99);
  child_of(root);
  const outline *walked = outline_of(root, false);
  const uint32_t expected[] = {1, 4, 3, 2, 0, 2, 1};
  for (size_t i = 0; i < COUNT_OF(expected); i++) {
    assert_int_equal(walked->entries.items[i].rank, expected[i]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_teardown(a_world_matrix_is_the_product_of_the_placements_above_it, release_all),
      cmocka_unit_test_teardown(only_what_moved_and_what_is_below_it_is_computed_again, release_all),
      cmocka_unit_test_teardown(an_outline_lists_parents_first_and_follows_changes, release_all),
      cmocka_unit_test_teardown(ranks_follow_the_nearest_group_and_then_the_object, release_all),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
