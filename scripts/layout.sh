# Sourced by scripts/install and scripts/package: what an installed moonshade consists of.

source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# Writes what one of scripts/generators prints.
generate() {
  mkdir -p "$(dirname "$1")"
  "$build/moonshade" exec "$root/scripts/generators/$2.lua" -- "${@:3}" >"$1"
}

# Builds, and fills an empty folder as a prefix. Nothing in it names the folder, so it can be moved.
lay_out() {
  local prefix=$1 zsh_folder=$2 private=$1/lib/moonshade manual=$1/share/doc/moonshade
  require_packages run
  "$root/scripts/build"

  mkdir -p "$prefix/bin" "$private" "$prefix/share/lua/5.1" "$manual"
  # The launcher and the library find the rest beside their real paths.
  cp -RL "$build/moonshade" "$build/moonshade-bundled" "$build"/libmoonshade*.so "$build/lua" "$build/licences" "$private"
  ln -s ../lib/moonshade/moonshade "$prefix/bin/moonshade"
  ln -s ../../../lib/moonshade/lua/moonshade "$prefix/share/lua/5.1/moonshade"

  cp -R "$root/README.md" "$root/docs" "$root/examples" "$manual"
  generate "$prefix/share/man/man1/moonshade.1" man "$root/docs/command-line.md"
  generate "$prefix/share/bash-completion/completions/moonshade" completion bash
  generate "$prefix/share/zsh/$zsh_folder/_moonshade" completion zsh
  generate "$prefix/share/fish/vendor_completions.d/moonshade.fish" completion fish
  chmod -R u=rwX,go=rX "$prefix"
}
