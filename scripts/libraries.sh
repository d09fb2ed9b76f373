# Sourced by scripts/build and scripts/lint: finds the system's libraries.

source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# By pkg-config's names. Only the headers of the last three are used.
REQUIRED_MODULES=(sdl2 egl libpng libjpeg zlib cglm libxxhash stb)

pkg_config() {
  "${PKG_CONFIG:-pkg-config}" "$@"
}

require_modules() {
  local module missing=()
  has "${PKG_CONFIG:-pkg-config}" || fail "Building needs pkg-config. scripts/run installs it, on Debian."
  pkg_config --exists "$@" && return
  for module; do
    pkg_config --exists "$module" || missing+=("$module")
  done
  fail "pkg-config does not find: ${missing[*]}. scripts/packages.txt has Debian's names for them."
}

# Warnings about a library's own headers are not ours to mend.
compile_flags() {
  pkg_config --cflags "$@" | sed -E 's/(^| )-I/\1-isystem /g'
}

# A library outside the system's folders has to be found again when it is loaded.
link_flags() {
  pkg_config --libs "$@" | sed -E 's/(^| )-L((\\.|[^ ])+)/& -Wl,-rpath,\2/g'
}

# Prints what premake5.lua needs to build NAME against the modules, or fails where they are missing.
describe_modules() {
  local name=$1
  shift
  pkg_config --exists "$@" || return
  echo "$name version $(pkg_config --modversion "$@" | xargs)"
  echo "$name compile $(compile_flags "$@")"
  echo "$name link $(link_flags "$@")"
}

# The same for a plug-in. meshoptimizer comes with no file for pkg-config, and nor does every Dear ImGui.
describe_plugin() {
  local name=$1 module=$2 header=$3 flags modules
  read -ra modules <<<"$module"
  describe_modules "$name" "${modules[@]}" && return
  ((${#modules[@]} == 1)) || return
  read -ra flags <<<"${MOONSHADE_CFLAGS:-}"
  "${CC:-cc}" "${flags[@]}" -shared -o /dev/null -x c - "-l${module#lib}" 2>/dev/null \
    <<<"#if !__has_include(<$header>)"$'\n#error\n#endif' && echo "$name link -l${module#lib}"
}
