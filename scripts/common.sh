# Sourced by the other scripts: where things are, and which packages they need.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$(readlink -m "${MOONSHADE_BUILD_DIR:-$root/build}")

fail() {
  echo "$*" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

# Whether a program that came some other way does the package's work.
is_stood_in_for() {
  case $1 in
  premake4) has premake5 ;;
  pkgconf) has pkg-config ;;
  nodejs) has node ;;
  npm) has npm ;;
  chromium) has "${MOONSHADE_CHROMIUM:-chromium}" ;;
  *) false ;;
  esac
}

# The names in scripts/packages.txt that belong to the given groups.
packages_in() {
  local group name
  while read -r group name _; do
    if [[ " $* " == *" $group "* ]] && ! is_stood_in_for "$name"; then
      echo "$name"
    fi
  done <"$root/scripts/packages.txt"
}

missing_packages() {
  local name installed
  installed=$(dpkg-query -W -f='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for name; do
    grep -qxF "installed $name" <<<"$installed" || echo "$name"
  done
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_install() {
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >&2 </dev/null
}

# Installs as many of them as it can.
install_packages() {
  local name
  echo "Installing missing packages: $*" >&2
  if ((EUID != 0)) && ! { has sudo && sudo true; }; then
    echo "That needs root. As root, run: apt-get install $*" >&2
    return
  fi
  # One unreachable source fails the update, though the others may have all that is needed.
  as_root apt-get update -qq >&2 || true
  apt_install "$@" || for name; do
    apt_install "$name" || true
  done
}

# Installs what the given groups lack. The answer is kept until the system's packages or the list change.
require_packages() {
  local stamp="$build/stamps/packages $*" wanted optional=() missing
  if [[ $stamp -nt /var/lib/dpkg/status && $stamp -nt $root/scripts/packages.txt ]]; then
    return
  fi
  mapfile -t wanted < <(packages_in "$@")
  [[ " $* " != *" run "* ]] || mapfile -t optional < <(packages_in optional)
  if has dpkg-query && has apt-get; then
    mapfile -t missing < <(missing_packages "${wanted[@]}" "${optional[@]}")
    ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
    mapfile -t missing < <(missing_packages "${wanted[@]}")
    ((${#missing[@]} == 0)) || fail "Could not install: ${missing[*]}"
  else
    echo "moonshade needs this system's equivalents of these Debian packages: ${wanted[*]}" >&2
    ((${#optional[@]} == 0)) || echo "Each of these adds a feature: ${optional[*]}" >&2
    # Say so again next time, until a build has shown that they are there.
    [[ -x $build/moonshade ]] || return 0
  fi
  mkdir -p "$build/stamps"
  touch "$stamp"
}
