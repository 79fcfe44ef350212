# shellcheck shell=bash
# The one file that a script sources. All of scripts/ keeps to bash 3.2, which macOS ships.

ROOT=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd -P)

say() {
  printf 'stackroll: %s\n' "$*" >&2
}

die() {
  say "$@"
  exit 1
}

have() {
  command -v "$1" >/dev/null
}

is_root() {
  [[ $EUID -eq 0 ]]
}

# shellcheck source=scripts/lib/usage.sh
source "$ROOT/scripts/lib/usage.sh"
# shellcheck source=scripts/lib/install.sh
source "$ROOT/scripts/lib/install.sh"
# shellcheck source=scripts/lib/prerequisites.sh
source "$ROOT/scripts/lib/prerequisites.sh"
# shellcheck source=scripts/lib/build.sh
source "$ROOT/scripts/lib/build.sh"
