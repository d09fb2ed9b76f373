// stb_image, behind guards. By itself it reads zeros past the end of a file: a cut TGA or BMP gets black rows.
// Here, such a read or a failed assertion jumps out, and what was allocated is freed.
#include "asset/image.h"
#include "core/error.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BLOCKS = 32, BASE_ALLOWANCE = 1 << 20, ALLOWANCE_PER_PIXEL = 32 };

typedef struct decoder {
  image_file file;
  size_t position;
  const char *read_ahead; // stb's own buffer: the only one that it expects to be filled in part
  size_t largest_block;   // stops compressed data that inflates to far more than its picture
  void *blocks[MAX_BLOCKS];
  jmp_buf escape;
} decoder;

static _Thread_local decoder current;

static _Noreturn void give_up(const char *cause) {
  error_set("%s", cause);
  longjmp(current.escape, 1);
}

// NULL finds a free place.
static void **place_of(const void *block) {
  for (size_t i = 0; i < MAX_BLOCKS; i++) {
    if (current.blocks[i] == block) {
      return &current.blocks[i];
    }
  }
  give_up("it is damaged");
}

// New blocks are zeroed, because a damaged file can make stb use tables that it never filled.
static void *resize_block(void *block, size_t size) {
  if (size > current.largest_block) {
    give_up("it is damaged: it holds far more data than its size needs");
  }
  void **place = place_of(block);
  void *resized = block ? realloc(block, size + 1) : calloc(size + 1, 1);
  if (!resized) {
    give_up("out of memory");
  }
  *place = resized;
  return resized;
}

static void free_block(void *block) {
  *place_of(block) = NULL;
  free(block);
}

#define STBI_NO_STDIO
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_MALLOC(size) resize_block(NULL, size)
#define STBI_REALLOC(block, size) resize_block(block, size)
#define STBI_FREE(block) free_block(block)
#define STBI_ASSERT(condition) ((condition) ? (void)0 : give_up("it is damaged"))
#define STB_IMAGE_IMPLEMENTATION
#include <stb_image.h>

static int read_bytes(void *user, char *buffer, int wanted) {
  decoder *self = user;
  size_t left = self->file.size - self->position;
  self->read_ahead = self->read_ahead ? self->read_ahead : buffer;
  if ((size_t)wanted > left && (left == 0 || buffer != self->read_ahead)) {
    give_up("it is cut short");
  }
  size_t count = (size_t)wanted < left ? (size_t)wanted : left;
  memcpy(buffer, self->file.bytes + self->position, count);
  self->position += count;
  return (int)count;
}

static void skip_bytes(void *user, int count) {
  decoder *self = user;
  size_t left = self->file.size - self->position;
  self->position += (size_t)count < left ? (size_t)count : left;
}

static int is_at_end(void *user) {
  const decoder *self = user;
  return self->position == self->file.size;
}

static void free_blocks_except(const void *kept) {
  for (size_t i = 0; i < MAX_BLOCKS; i++) {
    if (current.blocks[i] != kept) {
      free(current.blocks[i]);
    }
    current.blocks[i] = NULL;
  }
}

bool decoder_measure(image_file file, image_header *header) {
  current = (decoder){.largest_block = BASE_ALLOWANCE};
  if (setjmp(current.escape)) {
    free_blocks_except(NULL);
    return false;
  }
  int width = 0, height = 0;
  if (!stbi_info_from_memory(file.bytes, (int)file.size, &width, &height, NULL)) {
    return error_set("its header is damaged, or of a variant that is not supported");
  }
  header->width = width;
  // A BMP that is stored from the top down has a negative height.
  header->height = llabs(height);
  return true;
}

static void *load_pixels(const image_header *header) {
  static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
  int width = 0, height = 0, channels = 0;
  void *pixels = header->samples == IMAGE_16_BITS
                     ? (void *)stbi_load_16_from_callbacks(&callbacks, &current, &width, &height, &channels, 4)
                     : (void *)stbi_load_from_callbacks(&callbacks, &current, &width, &height, &channels, 4);
  if (!pixels) {
    const char *reason = stbi_failure_reason();
    error_set("it is damaged, or of a variant that is not supported (%s)", reason ? reason : "no details");
  } else if (width != header->width || height != header->height) {
    give_up("it is damaged: it gives two different sizes");
  }
  return pixels;
}

void *decoder_run(image_file file, const image_header *header) {
  size_t allowance = BASE_ALLOWANCE + 2 * file.size + (size_t)(header->width * header->height) * ALLOWANCE_PER_PIXEL;
  current = (decoder){.file = file, .largest_block = allowance};
  if (setjmp(current.escape)) {
    free_blocks_except(NULL);
    return NULL;
  }
  void *pixels = load_pixels(header);
  free_blocks_except(pixels);
  return pixels;
}
