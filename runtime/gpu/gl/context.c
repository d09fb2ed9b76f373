#include "gpu/gl/context.h"

#include "core/error.h"
#include "gpu/gl/quirks.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_LABEL = 255 }; // that every driver takes

_Thread_local ms_gpu_info gpu_info;

static char driver[512];
static ms_gpu_quirks shared_quirks;
static char complaint[1024];
static atomic_bool has_complaint; // whichever thread sets it writes the text

static void GLAD_API_PTR note_complaint(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                        const GLchar *text, const void *user) {
  (void)id, (void)length, (void)user;
  // A shader's faults are reported with their author's line, by whoever compiled it.
  bool is_advice =
      type == GL_DEBUG_TYPE_PERFORMANCE || type == GL_DEBUG_TYPE_OTHER || severity == GL_DEBUG_SEVERITY_NOTIFICATION;
  if (source != GL_DEBUG_SOURCE_SHADER_COMPILER && !is_advice && !atomic_exchange(&has_complaint, true)) {
    snprintf(complaint, sizeof complaint, "%s", text);
  }
}

static GLADapiproc find_function(const char *name) {
  return (GLADapiproc)platform_gl_function(name);
}

static int32_t limit_of(GLenum name, int32_t at_most) {
  GLint64 value = 0;
  glGetInteger64v(name, &value);
  return value < at_most ? (int32_t)value : at_most;
}

static void find_kernel_limits(void) {
  enum { MOST_BUFFERS = 16 };
  int32_t block_words = limit_of(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, INT32_MAX) / 4;
  bool is_by_block = !shared_quirks.has_slow_storage_blocks && block_words < gpu_info.max_table_rows;
  gpu_info.max_buffer_words = is_by_block ? block_words : gpu_info.max_table_rows;
  gpu_info.max_buffers = limit_of(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, MOST_BUFFERS);
  gpu_info.max_workgroup_words = limit_of(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE, UINT16_MAX * 4) / 4;
}

// The first of the threads' calls ends before the second begins.
static bool load_functions(void) {
  if (!driver[0] && gladLoadGL(find_function) && GLAD_GL_VERSION_4_5) {
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    const char *version = (const char *)glGetString(GL_VERSION);
    snprintf(driver, sizeof driver, "%s, OpenGL %s", renderer, version);
    quirks_find(renderer, version, &shared_quirks);
  }
  return driver[0] ||
         error_set("the graphics driver lacks OpenGL 4.5; Mesa's software driver has it (libgl1-mesa-dri)");
}

bool gl_set_up_context(void) {
  if (!load_functions()) {
    return false;
  }
  if (platform_gl_is_debugged()) {
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(note_complaint, NULL);
  }
  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  glDisable(GL_DITHER);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  gpu_info.driver = driver;
  gpu_info.quirks = shared_quirks;
  gpu_info.max_size = limit_of(GL_MAX_TEXTURE_SIZE, limit_of(GL_MAX_RENDERBUFFER_SIZE, INT32_MAX));
  gpu_info.max_volume_size = limit_of(GL_MAX_3D_TEXTURE_SIZE, INT32_MAX);
  gpu_info.max_layers = limit_of(GL_MAX_ARRAY_TEXTURE_LAYERS, INT32_MAX);
  gpu_info.max_table_rows = limit_of(GL_MAX_TEXTURE_BUFFER_SIZE, INT32_MAX);
  gpu_info.max_samples = limit_of(GL_MAX_SAMPLES, 16);
  gpu_info.max_textures = limit_of(GL_MAX_TEXTURE_IMAGE_UNITS, GPU_TEXTURE_UNIT_COUNT) - MS_FIRST_TEXTURE_UNIT;
  find_kernel_limits();
  return true;
}

const char *ms_gpu_take_complaint(void) {
  return atomic_exchange(&has_complaint, false) ? complaint : NULL;
}

// A driver reports a reset only until it has recovered, but all that the context held is gone for good.
static atomic_bool is_lost;

bool gl_is_alive(void) {
  if (glGetGraphicsResetStatus() != GL_NO_ERROR) {
    is_lost = true;
  }
  return !is_lost || error_set("the GPU was reset, and has lost what it held; a shader that runs too long can do that");
}

bool gl_succeeded(const char *what) {
  bool had_memory = true;
  for (GLenum code = glGetError(); code != GL_NO_ERROR && !is_lost; code = glGetError()) {
    had_memory = had_memory && code != GL_OUT_OF_MEMORY;
    if (code == GL_CONTEXT_LOST) {
      is_lost = true;
    }
  }
  if (!had_memory) {
    has_complaint = false;
  }
  return gl_is_alive() && (had_memory || error_set("the GPU has no memory left for %s", what));
}

void gl_label(GLenum kind, GLuint name, const char *label) {
  if (label) {
    glObjectLabel(kind, name, (GLsizei)strnlen(label, LONGEST_LABEL), label);
  }
}
