// A PNG's chunks. stb_image ignores their checksums, and would show a damaged file as wrong pixels.
#include "asset/image.h"
#include "core/error.h"

#include <string.h>
#include <zlib.h>

// A chunk is its length, its type, its data and a checksum.
enum { SIGNATURE_SIZE = 8, FIELD_SIZE = 4, CHUNK_FRAME_SIZE = 3 * FIELD_SIZE, OPTIONAL_CHUNK_BIT = 0x20 };
// In the header chunk, after the width and the height.
enum { DEPTH_OFFSET = 2 * FIELD_SIZE };

static uint32_t read_field(const uint8_t *bytes) {
  return image_read_integer(bytes, FIELD_SIZE, true);
}

bool png_inspect(image_file file, image_header *header) {
  if (file.size >= SIGNATURE_SIZE && memcmp(file.bytes, "\x89PNG\r\n\x1A\n", SIGNATURE_SIZE) != 0) {
    return error_set("it is damaged: its signature is wrong, as after a transfer that changed line ends");
  }
  for (size_t at = SIGNATURE_SIZE; at + CHUNK_FRAME_SIZE <= file.size;) {
    size_t length = read_field(file.bytes + at);
    const uint8_t *type = file.bytes + at + FIELD_SIZE;
    const uint8_t *data = type + FIELD_SIZE;
    if (length > file.size - at - CHUNK_FRAME_SIZE) {
      break;
    }
    // Like browsers, forgive a bad checksum on a chunk that only describes the picture.
    if (!(type[0] & OPTIONAL_CHUNK_BIT) && crc32_z(0, type, FIELD_SIZE + length) != read_field(data + length)) {
      return error_set("it is damaged: the checksum of the chunk at byte %zu is wrong", at);
    }
    if (memcmp(type, "IHDR", FIELD_SIZE) == 0 && length > DEPTH_OFFSET) {
      header->width = read_field(data);
      header->height = read_field(data + FIELD_SIZE);
      header->samples = data[DEPTH_OFFSET] == 16 ? IMAGE_16_BITS : IMAGE_BYTES;
    } else if (memcmp(type, "IEND", FIELD_SIZE) == 0) {
      return true;
    }
    at += CHUNK_FRAME_SIZE + length;
  }
  return error_set("it is cut short");
}
