#include "render/past_detail.h"

#include "render/delay.h"
#include "scene/detail.h"

// Follows the rows that one word of a header links to.
typedef struct past_link {
  delay rows;
  uint64_t signature; // of those that it took last
  bool is_settled;    // it shows them too
} past_link;

struct past_detail {
  const ms_geometry *geometry; // only compared: another one gives the weights other meanings
  ms_rows *header;             // the object's own, but for the links that are followed
  ARRAY(past_link) links;      // in the header's order, which only grows
  delay members;
};

static bool feed_link(past_link *link, const ms_rows *rows, uint32_t used, bool begins_frame) {
  uint64_t signature = rows_signature(rows, UINT32_MAX);
  bool is_same = signature == link->signature && used == link->rows.latest.count;
  if (is_same && link->is_settled) {
    return true;
  }
  if (!delay_reserve(&link->rows, &object_table, rows->count)) {
    return false;
  }
  delay_feed(&link->rows, ms_rows_read(rows), used, begins_frame);
  link->signature = signature;
  link->is_settled = is_same && begins_frame;
  return true;
}

static bool feed_header(past_detail *self, const object_detail *detail, bool begins_frame) {
  const ms_rows *header = detail->header;
  self->header = self->header ? self->header : ms_rows_new(header->count, NULL);
  if (!self->header) {
    return false;
  }
  for (uint32_t word = 0; word < header->count * 4; word++) {
    ms_rows_set_integer(self->header, word, object_table.words[(size_t)header->address * 4 + word].integer);
  }
  for (size_t i = 0; i < header->links.count; i++) {
    const rows_link *link = &header->links.items[i];
    if (i == self->links.count) {
      ARRAY_PUSH(self->links, (past_link){0});
    }
    // Colours move nothing, and morph targets never change.
    if (!link->target || link->word == MS_HEADER_COLORS || link->word == MS_HEADER_TARGETS) {
      continue;
    }
    uint32_t used = link->target == detail->matrices ? detail->count * MS_INSTANCE_ROWS : link->target->count;
    if (!feed_link(&self->links.items[i], link->target, used, begins_frame)) {
      return false;
    }
    ms_rows_set_integer(self->header, link->word, (int32_t)self->links.items[i].rows.address);
  }
  return true;
}

static bool feed_members(past_detail *self, const object_detail *detail, bool begins_frame) {
  uint32_t count = (uint32_t)detail->members.count;
  if (!delay_reserve(&self->members, &object_table, detail->matrices->count)) {
    return false;
  }
  delay_feed(&self->members, ms_rows_read(detail->matrices), count * MS_MEMBER_ROWS, begins_frame);
  for (uint32_t i = 0; i < count; i++) {
    if (!detail->members.items[i]) {
      delay_forget(&self->members, i * MS_MEMBER_ROWS, MS_MEMBER_ROWS);
    }
  }
  return true;
}

static void forget_weights(past_detail *self, const object_detail *detail) {
  for (size_t i = 0; i < self->links.count; i++) {
    if (detail->header->links.items[i].word == MS_HEADER_WEIGHTS) {
      delay_free(&self->links.items[i].rows);
      self->links.items[i].is_settled = false;
    }
  }
}

bool past_detail_feed(past_detail **self, const ms_object *object, bool begins_frame) {
  const object_detail *detail = object->detail;
  past_detail *past = *self = *self ? *self : memory_zeroed(1, sizeof *past);
  if (detail->is_batch) {
    return !detail->matrices || feed_members(past, detail, begins_frame);
  }
  if (past->geometry != object->geometry) {
    past->geometry = object->geometry;
    forget_weights(past, detail);
  }
  return !detail->header || feed_header(past, detail, begins_frame);
}

uint32_t past_detail_address(const past_detail *self, const ms_object *object, uint32_t data) {
  if (object->detail->is_batch) {
    return self->members.address + (data - object->detail->matrices->address);
  }
  return self->header ? self->header->address : data;
}

void past_detail_free(past_detail *self) {
  if (!self) {
    return;
  }
  for (size_t i = 0; i < self->links.count; i++) {
    delay_free(&self->links.items[i].rows);
  }
  ARRAY_FREE(self->links);
  delay_free(&self->members);
  resource_release(self->header);
  free(self);
}
