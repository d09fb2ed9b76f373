#include "asset/api.h"
#include "asset/image.h"
#include "os/file.h"

#include "scratch.h"

#include <math.h>
#include <zlib.h>

// Files are put together here byte by byte, so that no encoder's mistake can hide a decoder's.
typedef struct sample {
  uint8_t bytes[16384];
  size_t size;
} sample;

static void add(sample *file, const void *bytes, size_t size) {
  assert_true(file->size + size <= sizeof file->bytes);
  memcpy(file->bytes + file->size, bytes, size);
  file->size += size;
}

#define ADD(file, ...) add(file, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

static void add_integer(sample *file, uint32_t value, size_t size, bool is_big_endian) {
  for (size_t i = 0; i < size; i++) {
    ADD(file, (uint8_t)(value >> (8 * (is_big_endian ? size - 1 - i : i))));
  }
}

static void add_chunk(sample *file, const char *type, const sample *data) {
  add_integer(file, data->size, 4, true);
  size_t start = file->size;
  add(file, type, 4);
  add(file, data->bytes, data->size);
  add_integer(file, crc32(0, file->bytes + start, 4 + data->size), 4, true);
}

static sample rgb_png(uint32_t width, uint32_t height, uint8_t depth, const uint8_t *rows, size_t size) {
  sample file = {0}, header = {0}, data = {0};
  add_integer(&header, width, 4, true);
  add_integer(&header, height, 4, true);
  ADD(&header, depth, 2, 0, 0, 0);
  uLongf deflated_size = sizeof data.bytes;
  assert_int_equal(compress(data.bytes, &deflated_size, rows, size), Z_OK);
  data.size = deflated_size;
  add(&file, "\x89PNG\r\n\x1A\n", 8);
  add_chunk(&file, "IHDR", &header);
  add_chunk(&file, "IDAT", &data);
  add_chunk(&file, "IEND", &(sample){0});
  return file;
}

// The next three are 1x2: orange above blue.
static sample small_png(void) {
  const uint8_t rows[] = {0, 0xFF, 0x80, 0, 0, 0, 0, 0xFF};
  return rgb_png(1, 2, 8, rows, sizeof rows);
}

static sample small_tga(void) {
  sample file = {0};
  ADD(&file, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 24, 0, 255, 0, 0, 0, 128, 255);
  return file;
}

static sample small_bmp(bool is_top_down) {
  sample file = {0};
  add(&file, "BM", 2);
  const uint32_t fields[] = {62, 0, 54, 40, 1, is_top_down ? -2 : 2, 1 | 32 << 16, 0, 8, 0, 0, 0, 0};
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    add_integer(&file, fields[i], 4, false);
  }
  add_integer(&file, is_top_down ? 0xFFFF8000 : 0xFF0000FF, 4, false);
  add_integer(&file, is_top_down ? 0xFF0000FF : 0xFFFF8000, 4, false);
  return file;
}

// 8x2 and run-length encoded: (4, 2, 1) above (0.5, 0.25, 0.125).
static sample small_hdr(void) {
  sample file = {0};
  const char *header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n";
  add(&file, header, strlen(header));
  ADD(&file, 2, 2, 0, 8, 136, 128, 136, 64, 136, 32, 136, 131);
  ADD(&file, 2, 2, 0, 8, 136, 128, 136, 64, 136, 32, 136, 128);
  return file;
}

// 32x16, in four greys: 0 and 80 above 160 and 240.
static sample quadrant_jpeg(void) {
  uint8_t pixels[16][32][4];
  for (int i = 0; i < 16 * 32; i++) {
    memset(pixels[i / 32][i % 32], (i % 32 >= 16) * 80 + (i / 32 >= 8) * 160, 4);
  }
  assert_true(ms_image_save("quadrants.JPG", &(ms_image){.width = 32, .height = 16, .pixels = pixels}, false));
  sample file = {0};
  size_t size = 0;
  void *bytes = file_read("quadrants.JPG", &size);
  add(&file, bytes, size);
  free(bytes);
  return file;
}

static sample with_segment(const sample *jpeg, uint8_t marker, const sample *segment) {
  sample file = {0};
  ADD(&file, 0xFF, 0xD8, 0xFF, marker);
  add_integer(&file, segment->size + 2, 2, true);
  add(&file, segment->bytes, segment->size);
  add(&file, jpeg->bytes + 2, jpeg->size - 2);
  return file;
}

static sample exif(uint32_t orientation, bool is_big_endian, uint32_t directory) {
  sample segment = {0};
  add(&segment, is_big_endian ? "Exif\0\0MM" : "Exif\0\0II", 8);
  const uint32_t fields[][2] = {{42, 2}, {directory, 4}, {2, 2}, {0x100, 2}, {4, 2},           {1, 4},
                                {32, 4}, {0x112, 2},     {3, 2}, {1, 4},     {orientation, 2}, {0, 2}};
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    add_integer(&segment, fields[i][0], fields[i][1], is_big_endian);
  }
  return segment;
}

static ms_image decoded(sample file) {
  ms_image image;
  if (!ms_image_decode(file.bytes, file.size, "sample", &image)) {
    fail_msg("%s", ms_error_message());
  }
  return image;
}

static void assert_refused(const sample *file, const char *cause) {
  ms_image image;
  assert_false(ms_image_decode(file->bytes, file->size, "bad.img", &image));
  assert_null(image.pixels);
  assert_message_has("bad.img");
  assert_message_has(cause);
}

static void every_8_bit_format_gives_rgba_from_the_top_down(void **state) {
  (void)state;
  const sample files[] = {small_png(), small_tga(), small_bmp(false), small_bmp(true)};
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    ms_image image = decoded(files[i]);
    assert_true(image.width == 1 && image.height == 2 && !image.is_float);
    assert_memory_equal(image.pixels, ((uint8_t[]){255, 128, 0, 255, 0, 0, 255, 255}), 8);
    ms_image_flip(&image);
    assert_memory_equal(image.pixels, ((uint8_t[]){0, 0, 255, 255, 255, 128, 0, 255}), 8);
    ms_image_free(&image);
  }
}

static void hdr_keeps_values_above_one(void **state) {
  (void)state;
  ms_image image = decoded(small_hdr());
  assert_true(image.width == 8 && image.height == 2 && image.is_float);
  assert_memory_equal(image.pixels, ((float[]){4, 2, 1, 1}), 4 * sizeof(float));
  ms_image_flip(&image);
  assert_memory_equal((float *)image.pixels + 28, ((float[]){0.5F, 0.25F, 0.125F, 1, 4, 2, 1, 1}), 8 * sizeof(float));
  ms_image_free(&image);
}

// Which stored quadrant is in each corner, in reading order.
static void assert_corners(ms_image image, const char *expected) {
  char corners[5] = "";
  for (int i = 0; i < 4; i++) {
    int at = (i / 2) * (image.height - 1) * image.width + (i % 2) * (image.width - 1);
    corners[i] = (char)('a' + (((uint8_t *)image.pixels)[at * 4] + 40) / 80);
  }
  assert_string_equal(corners, expected);
  ms_image_free(&image);
}

static void all_eight_exif_orientations_come_out_upright(void **state) {
  (void)state;
  const char *expected[] = {"abcd", "badc", "dcba", "cdab", "acbd", "cadb", "dbca", "bdac"};
  sample jpeg = quadrant_jpeg();
  for (uint32_t i = 0; i < 16; i++) {
    sample segment = exif(i % 8 + 1, i >= 8, 8);
    ms_image image = decoded(with_segment(&jpeg, 0xE1, &segment));
    assert_int_equal(image.width, i % 8 < 4 ? 32 : 16);
    assert_corners(image, expected[i % 8]);
  }
}

static void bad_exif_is_ignored(void **state) {
  (void)state;
  sample jpeg = quadrant_jpeg();
  const sample segments[] = {exif(9, true, 8), exif(6, true, 0xFFFFFFFF), exif(6, false, 33)};
  for (size_t i = 0; i < COUNT_OF(segments); i++) {
    assert_corners(decoded(with_segment(&jpeg, 0xE1, &segments[i])), "abcd");
  }
}

// The segment comes last, in memory of its exact size, so that a sanitiser sees any read past its end.
static void randomly_changed_exif_is_read_within_its_bounds(void **state) {
  (void)state;
  const uint8_t telling[] = {0, 1, 3, 4, 8, 0x12, 0x7F, 0xFF, 'M', 'I'};
  unsigned seed = 1;
  int turned = 0;
  for (int i = 0; i < 200000; i++) {
    static sample segment;
    segment = exif(6, i % 2, 8);
    size_t size = i % 3 ? segment.size : rand_r(&seed) % segment.size;
    for (int changes = rand_r(&seed) % 4; changes > 0; changes--) {
      segment.bytes[rand_r(&seed) % segment.size] = i % 5 ? telling[rand_r(&seed) % sizeof telling] : rand_r(&seed);
    }
    uint8_t *file = malloc(6 + size);
    memcpy(file, (uint8_t[]){0xFF, 0xD8, 0xFF, 0xE1, 0, size + 2}, 6);
    memcpy(file + 6, segment.bytes, size);
    image_header header = {0};
    assert_false(jpeg_inspect((image_file){.bytes = file, .size = 6 + size}, &header));
    assert_in_range(header.orientation, 0, 8);
    turned += header.orientation == 6;
    free(file);
  }
  assert_in_range(turned, 50000, 150000);
}

static void a_file_cut_anywhere_is_refused(void **state) {
  (void)state;
  sample files[] = {small_png(), small_tga(), small_bmp(false), small_hdr(), quadrant_jpeg()};
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    files[i].size--;
    assert_refused(&files[i], "cut short");
    while (files[i].size > 0) {
      files[i].size--;
      assert_refused(&files[i], "");
    }
  }
}

static void damage_is_named(void **state) {
  (void)state;
  sample png = small_png();
  png.bytes[45] ^= 1U;
  assert_refused(&png, "checksum");

  sample jpeg = quadrant_jpeg(), table = {.size = 17 + 16 * 255};
  memset(table.bytes + 1, 255, 16);
  jpeg = with_segment(&jpeg, 0xC4, &table);
  assert_refused(&jpeg, "malformed");

  sample text = {0};
  add(&text, "<html>Not found</html>", 22);
  assert_refused(&text, "not a PNG, JPEG, WebP, HDR, TGA or BMP");
}

static void absurd_sizes_are_refused_before_decoding(void **state) {
  (void)state;
  static uint8_t zeros[4 << 20];
  sample png = rgb_png(4000000000, 4000000000, 8, zeros, 4);
  assert_refused(&png, "4000000000x4000000000 is too large");
  png = rgb_png(16000, 16000, 8, zeros, 4);
  assert_refused(&png, "cannot hold 16000x16000");
  png = rgb_png(0, 1, 8, zeros, 4);
  assert_refused(&png, "0x1");
  png = rgb_png(1, 1, 8, zeros, sizeof zeros);
  assert_refused(&png, "far more data");
}

static void a_saved_png_loads_back_whatever_its_name(void **state) {
  (void)state;
  uint8_t pixels[] = {1, 2, 3, 4, 250, 251, 252, 253};
  ms_image image;
  assert_true(ms_image_save("out.PNG", &(ms_image){.width = 2, .height = 1, .pixels = pixels}, true));
  assert_int_equal(rename("out.PNG", "misnamed.jpg"), 0);
  assert_true(ms_image_load("misnamed.jpg", &image));
  assert_memory_equal(image.pixels, pixels, sizeof pixels);
  ms_image_free(&image);
  assert_false(ms_image_load("out.PNG", &image));
  assert_message_has("out.PNG: No such file");
}

static void saving_clamps_floats_and_can_drop_alpha(void **state) {
  (void)state;
  float pixels[] = {7, NAN, 0.2F, 0};
  ms_image image;
  assert_true(ms_image_save("out.png", &(ms_image){1, 1, true, pixels, false}, false));
  assert_true(ms_image_load("out.png", &image));
  assert_memory_equal(image.pixels, ((uint8_t[]){255, 0, 51, 255}), 4);
  ms_image_free(&image);
}

static void a_refused_save_writes_nothing(void **state) {
  (void)state;
  ms_image image = {.width = 1, .height = 1, .pixels = (uint8_t[4]){0}};
  assert_false(ms_image_save("out.tiff", &image, false));
  assert_message_has(".tiff files are not supported");
  assert_false(ms_image_save("folder.png/out", &image, false));
  assert_message_has("must end in .png");
  assert_false(ms_image_save("out.png", &(ms_image){0}, false));
  assert_message_has("0x0");
  assert_int_equal(scratch_count_files(), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      scratch_test(every_8_bit_format_gives_rgba_from_the_top_down),
      scratch_test(hdr_keeps_values_above_one),
      scratch_test(all_eight_exif_orientations_come_out_upright),
      scratch_test(bad_exif_is_ignored),
      scratch_test(randomly_changed_exif_is_read_within_its_bounds),
      scratch_test(a_file_cut_anywhere_is_refused),
      scratch_test(damage_is_named),
      scratch_test(absurd_sizes_are_refused_before_decoding),
      scratch_test(a_saved_png_loads_back_whatever_its_name),
      scratch_test(saving_clamps_floats_and_can_drop_alpha),
      scratch_test(a_refused_save_writes_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
